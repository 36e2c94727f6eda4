"""Finds secrets by the name that they stand under, as in `password=abc`, whatever they look like.

The hard part is what to leave alone: code (`password=user.password`), usage text (`--password PASSWORD`)
and messages (`Invalid password: too short`).
"""

import re
from collections.abc import Callable, Iterator

from lld_guard.patterns import regex, words_of
from lld_guard.secret_names import CLUES, is_secret, looks_generated, looks_made_up

Span = tuple[int, int]

# A name from its first clue to its end. `is_secret` has the last word on it.
_NAME = rf"(?P<name>(?i:{'|'.join(CLUES)})[\w.-]{{0,60}}+)"
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_QUOTE = r"\\?[\"']"
_JUDGED = 200
"""The characters of a value that decide whether it is a secret. If it is, all of it goes."""
# A value in quotes ends with them or with the line. Any other ends at a space, or at the quote around it.
_QUOTED = (
    rf"[bur@]?(?P<quote>\"{{3}}|'{{3}}|{_QUOTE}|`)"
    rf"(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\r\n])){{0,{_JUDGED}}}+)"
)
_BARE = rf"(?P<bare>(?:\\ |[^\s\"'`]|[\"'`](?=[^\s\"'`,;:.)\]}}<>/\\])){{1,{_JUDGED}}}+)"
_VALUE = f"(?:{_QUOTED}|{_BARE})"
_TYPE = r"&?[A-Za-z_][\w.]{0,60}+(?:[\[<][^=\n]{1,80}[\]>])?\??"
_ANNOTATION = rf": ?{_TYPE}(?: ?\| ?{_TYPE}){{0,4}}(?= = |=(?:b?[\"']|(?:[\d._]++|None|True|False)(?!\w)))"

_ASSIGNMENT = (
    rf"{_NAME}(?P<closed>{_QUOTE}\]?)?(?:`|\*\*)?(?:{_ANNOTATION})?"
    rf"(?P<sign>[ \t]{{0,30}}(?:=>|:=|={{1,3}}|:(?!:)(?:\*\*(?= ))?)[ \t]{{0,30}})(?={_VALUE})"
)
_FLAG = rf"(?<![\w-])--?(?:[A-Za-z][\w.-]{{0,40}}?)?{_NAME}(?:[ \t]{{1,9}}|{_QUOTE}, ?){_VALUE}"
_ELEMENT = (
    rf"<[\w:.-]{{0,60}}?{_NAME}(?: [^<>\n]{{0,200}})?>"
    r"(?:<!\[CDATA\[)?(?P<quoted>[^<>\n]+?)(?:\]\]>)?</"
)
# `<add key="DbPassword" value="x"/>`, and the same in JSON and YAML.
_NAME_THEN_VALUE = (
    rf"(?i:name|key)(?:{_QUOTE})?[=:] ?(?:{_QUOTE})?[\w.:-]{{0,60}}?{_NAME}(?:{_QUOTE})?[,\s]{{1,40}}"
    rf"(?:{_QUOTE})?(?i:value)(?:{_QUOTE})?[=:] ?{_VALUE}"
)
_STATEMENT = (
    rf"(?:(?i:identified (?:with \w{{1,40}} )?by|(?:with|encrypted|login) password) | PASSWORD "
    rf"|(?:set|with)_?[Pp]assword\(){_QUOTED}"
)
_SPACED = rf"(?:\bENV \w{{0,60}}?{_NAME}|\bmachine \S{{1,200}} login \S{{1,200}} password) {_VALUE}"
_ON_LINE = r"\b[^\n|;]{0,300}? "
# One letter means a password only to some programs.
_SHORT_FLAG = (
    rf"\b(?:(?:mysql|mariadb)[\w-]{{0,10}}{_ON_LINE}-p|(?:sshpass|mongo(?:sh|dump|restore)?"
    rf"|(?:docker|podman|registry|az|oc|cf) login|twine upload)(?={_ON_LINE}-p ){_ON_LINE}-p "
    rf"|redis-cli{_ON_LINE}-a |sqlcmd{_ON_LINE}-P ){_VALUE}"
)
_USER_AND_PASSWORD = (
    r"(?<![\w-])(?:-u|-U|--(?:proxy-)?user|--(?:basic-)?auth|--(?:\w{1,9}-)?creds|--credentials)"
    rf"(?:[ =]|[\"'], ?)?[\"']?[\w.@\\$-]{{1,100}}:(?!//){_BARE}"
)
_DATA_SOURCE = r"(?:\w:|:thin:\w{1,60}/)(?P<quoted>[^\s:@/]{1,200})@(?:tcp\(|unix\(|//)"

# A variable, a placeholder or a mask that stands in for the whole value.
_STAND_IN = regex(
    r"(?:\$[A-Z_][A-Z\d_]*|(?<!')\$[a-z_]+|[$%]?\{[\w.]*\}|\$?\{\{.{0,200}?\}\}|\$\([A-Za-z].{0,200}?\)"
    r"|%\w+%?|<[\w -]{1,60}>|\[redacted\]|[*.…]+|\W)(?![^\s\"'`,;.)\]}<\\&…])"
)
_HARMLESS = words_of(
    "true false yes no none null nil undefined empty unset required optional missing invalid incorrect "
    "expired hidden masked redacted read write str string text int bool boolean bytes any unknown value"
)
_IN_SENTENCES = words_of(
    "is are was be has expects must may should can cannot will does not no too please required requires "
    "needs invalid or and to for on in via with when if instead from as option flag argument parameter the a"
)
_MESSAGE = regex(r"(?i)\b(?:required|invalid|missing|incorrect|expired|must|too \w+|not (?:found|set))\b")
_CODE = regex(r"[A-Za-z_]\w*(?:(?:\.|->|::|\?\.)[A-Za-z_]\w*)*[(\[<]|[A-Za-z_]\w*(?:\.[A-Za-z_]+)+$|[(\[{]")
_NEXT_SETTING = regex(r"[;&,](?=[\w ]{1,40}=)")


def named_secrets(text: str) -> Iterator[Span]:
    """Where the secrets are, in no order. They may overlap."""
    lowered = text.lower()
    for clues, pattern, find in _FORMS:
        position = 0 if any(map(lowered.__contains__, clues)) else len(text)
        while position < len(text) and (match := re.compile(pattern).search(text, position)):
            span, position = find(match), match.end()
            is_named = match.groupdict().get("name")
            if span and (not is_named or is_secret(text, _whole_name(match), text[slice(*span)])):
                end = _end_of_long(match) if len(_written(match)) >= _JUDGED else 0
                yield span[0], max(span[1], end)
                position = max(position, span[1], end)


def _whole_name(match: re.Match[str]) -> Span:
    start, end = match.span("name")
    before = match.string[max(0, start - 100) : start]
    return start - len(before) + len(before.rstrip(_NAME_CHARACTERS)), end


def _line_before(text: str, position: int) -> str:
    return text[max(0, position - 500) : position].rpartition("\n")[2]


def _end_of(pattern: str, text: str, position: int) -> int:
    return match.end() if (match := re.compile(pattern).match(text, position)) else position


def _end_of_long(match: re.Match[str]) -> int:
    quote = match.groupdict().get("quote")
    rest = rf"(?:(?!{re.escape(quote)})(?:\\.|[^\r\n]))*+" if quote else r"\S*"
    return _end_of(rest, match.string, match.end(str(match.lastgroup)))


def _written(match: re.Match[str]) -> str:
    return match.groupdict().get("quoted") or match.groupdict().get("bare") or ""


def _value(match: re.Match[str], end: int | None = None) -> Span | None:
    """The value, unless it is a stand-in or a message. `end` overrules where one without quotes ends."""
    text, groups = match.string, match.groupdict()
    is_quoted = groups.get("quoted") is not None
    start = match.start("quoted" if is_quoted else "bare")
    value = _written(match) if end is None else text[start:end]
    quote = groups.get("quote")
    if quote and re.match(r"[\s,;.:)\]}+]", value) and _line_before(text, start).count(quote) % 2 == 0:
        return None  # The quote closes a string, as in `ask("Password: ", "again")`.
    while not is_quoted and value and _is_punctuation(value):
        value = value[:-1]
    stand_in = _STAND_IN.match(text, start)
    if not value.strip() or (stand_in and stand_in.end() >= start + len(value)):
        return None
    is_message = " " in value and _MESSAGE.search(value)
    return None if is_message or value.lower() in _HARMLESS else (start, start + len(value))


def _is_punctuation(value: str) -> bool:
    """Whether the last character belongs to the text around the value. A bracket that it opened does not."""
    opening = dict(zip(")]}>", "([{<", strict=True)).get(value[-1])
    return value.count(opening) < value.count(value[-1]) if opening else value[-1] in ",;.:\\"


def _assigned(match: re.Match[str]) -> Span | None:
    text, (start, end) = match.string, _whole_name(match)
    name, sign, before = text[start:end], match["sign"], _line_before(text, start)
    if re.match(r"test_|Test[A-Z]|key=\S+ value=", text[start : start + 200]):
        return None  # The name of a test, or a key that is a name, as in `<add key="..." value="...">`.
    is_yaml = sign.startswith(": ") and not before.strip(" \t-")
    span = _value(match, None if match["bare"] is None else _end_of_bare(match, before, is_yaml))
    if not span:
        return None
    value = text[slice(*span)]
    # A parser has tokens too, a cluster has secrets with names, and a table has keys.
    in_sentence = ":" in sign and re.search(r"(?i)[a-z](?<!api) $", before)
    if name.lower() in ("token", "secret", "key") and (in_sentence or "==" in sign):
        return span if name != "key" and looks_generated(value) else None
    if match["quoted"] is not None:
        return span
    if sign == ":" and not match["closed"] and (before.endswith("/") or re.match(r"\d+(?::|$)", value)):
        return None  # A place or an image's tag, as in `token.py:12` and `shop/auth:4f9a0c17`.
    words = re.split(r"^[&*]|[.(\[,]", value)
    is_made_up = any(looks_made_up(word) or looks_generated(word) for word in words)
    is_argument = text[span[1] : span[1] + 1] in (",", ")", ";")
    if is_made_up or (name.isupper() and (sign == "=" or is_yaml) and not is_argument):
        return span
    if _CODE.match(value) or not (sign == "=" or is_yaml):
        return None
    if is_yaml:  # Unless it declares a type.
        return None if is_argument or re.match(r"[A-Z][a-z]+[A-Z]|\w+ [|=]", value) else span
    return None if value.isidentifier() and text[span[1] : span[1] + 1] in (",", ")") else span


def _end_of_bare(match: re.Match[str], before: str, is_yaml: bool) -> int:
    """A value in YAML may hold spaces and lines. One in a list of settings ends at the next setting."""
    text, (start, end) = match.string, match.span("bare")
    if is_yaml:
        block = rf"[|>][+-]?(?:\s*\n {{{len(before) + 1},}}+[^\r\n]+)+"
        return _end_of(rf"{block}|\S++(?:[ \t]++[^\s#]\S*+)*+", text, start)
    is_listed = before.rstrip().endswith((";", "&", "?", ",", "("))
    return following.start() if is_listed and (following := _NEXT_SETTING.search(text, start, end)) else end


def _argument(match: re.Match[str]) -> Span | None:
    """Usage text puts a name in capitals after a flag, and a message puts a word of its sentence."""
    bare = match["bare"] or ""
    is_prose = bare.lower().strip(".,:") in _IN_SENTENCES or re.match(r"[-\[(<|]|[A-Z_]+\W*$", bare)
    return None if is_prose and not looks_made_up(bare) else _value(match)


def _password_of_user(match: re.Match[str]) -> Span | None:
    """For a container, `--user` takes a user and a group."""
    line = _line_before(match.string, match.start())
    is_group = re.search(r"\b(?:docker|podman|compose)\b(?!.*\b(?:curl|wget)\b)", line)
    return None if is_group or re.search(r"\b\d+:\d+$", match[0]) else _value(match)


_FORMS: tuple[tuple[tuple[str, ...], str, Callable[[re.Match[str]], Span | None]], ...] = (
    (CLUES, _ASSIGNMENT, _assigned),
    (CLUES, _FLAG, _argument),
    (("</",), _ELEMENT, _value),
    (("value",), _NAME_THEN_VALUE, _value),
    (("identified", "password"), _STATEMENT, _value),
    (("env ", "machine "), _SPACED, _argument),
    ((" -p", " -a "), _SHORT_FLAG, _argument),
    (("-u", "auth", "cred"), _USER_AND_PASSWORD, _password_of_user),
    (("@tcp(", "@unix(", "@//"), _DATA_SOURCE, _value),
)
