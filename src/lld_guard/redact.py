"""Removes secrets from text that is about to be shown or published.

A secret is known by its shape, as a token is, or by the name that it stands under, as in `password=abc`.
The less surely a name says so, the more its value must look like a credential. Code
(`password=user.password`), usage text (`--password PASSWORD`) and messages (`password: too short`) stay.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any, TypeVar, cast

from lld_guard.patterns import regex, words_of

MASK = "[redacted]"
Value = TypeVar("Value")
Span = tuple[int, int]

_TOKEN = (
    r"(?<![A-Za-z0-9])(?P<secret>"
    r"gh[pousr]_[A-Za-z0-9]{30,}"
    r"|ghs_\d+_[\w-]{8,}(?:\.[\w-]+)*"  # An installation token in its long form: an id, then a JWT.
    r"|github_pat_\w{30,}"
    r"|gl(?:pat|rt|dt|cbt|ptt)-[\w-]{20,}(?:\.\w+)*"
    r"|npm_[A-Za-z0-9]{30,}"
    r"|pypi-Ag[\w-]{30,}"
    r"|dckr_(?:pat|oat)_[\w-]{20,}"
    r"|rubygems_[0-9a-f]{40,}"
    r"|hf_[A-Za-z0-9]{30,}"
    r"|do[por]_v1_[0-9a-f]{40,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])"
    r"|AIza[\w-]{35}"
    r"|ya29\.[\w.-]{20,}"
    r"|GOCSPX-[\w-]{20,}"
    r"|xox[abeprs]-\d[\w-]{9,}"
    r"|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"
    r"|sk-(?:(?:ant|proj|svcacct)-[\w-]{30,}|[A-Za-z0-9]{32,})"
    r"|SG\.[\w-]{20,}\.[\w-]{20,}"
    r"|(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
    r")"
)
_TOKEN_CLUES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glcbt- glptt- npm_ pypi-ag dckr_ rubygems_ hf_ "
    "_v1_ akia asia aiza ya29. gocspx- xox k_live_ k_test_ sk- sg. eyj"
)
# The body ends at the footer or, where the log was cut, with the last line that looks like base64.
_PRIVATE_KEY = (
    r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----BEGIN)[\s\S]){0,16000}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"|(?:(?:[\s\"'>|+-]|\\[rn]){0,40}[A-Za-z0-9+/=]{16,})*))"
)
# A password may hold `@` and `/`. It ends at a plain host name if there is one: a path may hold `@` too.
# What follows a drive letter, or starts with a port or a variable and then a `/`, is a path.
_URL = (
    r"://(?![A-Za-z]:/)[^\s/:@\"'<>]{0,200}:(?P<secret>[^\s/\"'<>]{1,2000}(?=@[\w-]+[.:]\w)"
    r"|(?!(?:\d{2,5}|\$\w+|\$?\{[^/]*\}|port)/)[^\s\"'<>]{1,2000})@(?=[\w\[])"
)
_URL_USER = r"://(?P<secret>[\w-]{32,2000})@"
_QUERY = r"(?i)[?&](?:sig|(?:x-amz-|x-goog-)?signature)=(?P<secret>(?![$<{*[])[^\s&\"'<>`)\]]{6,})"
_WEBHOOK = r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,})"
_TELEGRAM_BOT = r"(?:/bot|\b(?=\d+:AA))(?P<secret>\d{5,12}(?::|%3A)[\w-]{20,})"
# After a scheme that is not a usual one, or none, only a value with a digit or in mixed case counts.
_HEADER = (
    r"(?i:authorization)\\?[\"']?[ \t]{0,9}[:=,][ \t]{0,9}\\?[\"']?"
    r"(?:(?i:bearer|basic|token|digest|negotiate|api-?key) {1,9}"
    r"|(?:[A-Z][\w-]{1,20} {1,9}|key )?(?=[\w+/=.~-]{0,40}(?:\d|[a-z][A-Z]{2})))"
    r"(?P<secret>(?![a-z]{1,15}\b(?![+/=.~-]\w))[\w+/=.~-]{8,}(?::[\w+/=.~-]+)?)"
)
_BEARER = r"\bBearer (?P<secret>(?=[\w+/=.~-]{0,60}\d)[\w+/=.~-]{16,})"
_COOKIE = r"(?i)\bcookie[\"']?: {0,9}[\"']?(?P<secret>[\w.-]{1,80}=[^\n\"'`]{8,})"

# A pattern is compiled and run only for text that holds one of its clues, in lower case.
_SHAPES = (
    (("-----begin",), _PRIVATE_KEY),
    (tuple(_TOKEN_CLUES.split()), _TOKEN),
    (("://",), _URL),
    (("://",), _URL_USER),
    (("sig",), _QUERY),
    (("hooks",), _WEBHOOK),
    (("/bot", ":aa"), _TELEGRAM_BOT),
    (("authorization",), _HEADER),
    (("bearer",), _BEARER),
    (("cookie",), _COOKIE),
)

_NAME_CLUES = ("pass", "pwd", "secret", "token", "key", "auth", "credential", "signature")
"""Every name of a secret holds one of these, in some letter case."""

# Under these names any value is a secret. `pass` and `pwd` are also a keyword and a command, so they count
# only as a later part of a name, or in a connection string.
_SECRET_NAME = regex(
    r"(?i)(?:pass(?:word|wd|phrase|code)|(?<=[a-z][_.-])(?:pass|pwd)|(?<=; )pwd|(?<=;)pwd"
    r"|(?:store|key|require)pass|secret(?:_key_base)?|token"
    r"|(?:api|access|account|secret|private|signing|encryption|master)[_-]?key)"
    r"(?:[_.-]?(?:\d+|prod(?:uction)?|stag(?:e|ing)|dev|live|old|new))*$"
)
_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# The next three read a name as its words, in lower case and between spaces.
_HAS_SECRET_WORD = regex(
    r"(?:pass(?:word|wd|phrase|code)|secret|token| pass| pwd|(?:api|access|private) ?key)s? "
)
_HAS_KEY_WORD = regex(r" (?:key|auth|credential|signature)s? ")
_DESCRIBES = regex(
    r" (?:name|file|path|dir|type|version|algorithm|error|exception|warning|tests?) $"
    r"| (?:cache|restore|primary|foreign|sort|partition|public|duplicate) keys? "
)
_IDENTIFIER = regex(r"[A-Za-z]+(?:_[A-Za-z]+\d?)+")
_MIXED = regex(r"\d{4}|[A-Za-z][\d!@#$%^&*+]|[\d!@#$%^&*+][A-Za-z]")
# A number or a date, an amount with its unit, an error's code, an address, or a file.
_ORDINARY = regex(
    r"[\d_.,:TZ+*/-]+|(?:\d+[a-zA-Z]{1,7}){1,2}(?<!.{10})|[A-Z]{1,3}\d{3,5}|0x[0-9a-f]{1,16}"
    r"|\w+://.*|(?:~|\.\.?)?/[\w.-]+/[\w./-]*|[\w./\\-]+\.[a-z]{1,4}(?::\d+)*"
)
_UUID = regex(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LONG_RUN = regex(r"[A-Za-z0-9+]{8,}")
_SYLLABLE = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SHORTEST_PASSWORD = 6

# A name from its first clue to its end. `_is_secret` has the last word on it.
_NAME = rf"(?P<name>(?i:{'|'.join(_NAME_CLUES)})[\w.-]{{0,60}}+)"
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
    rf"(?P<sign>[ \t]{{0,30}}(?:=>|:=|={{1,3}}|:(?![:-])(?:\*\*(?= ))?)[ \t]{{0,30}})(?={_VALUE})"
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
# `getenv("DB_PASSWORD", "x")`. In other calls, the next argument is often another name.
_ACCESSOR = rf"(?i:env|get|set|put|fetch)\w{{0,30}}\(\s{{0,40}}{_QUOTE}[\w.:-]{{0,60}}?"
_BY_ACCESSOR = rf"{_ACCESSOR}{_NAME}{_QUOTE},\s{{0,40}}(?:\w{{1,20}}(?:=|: ))?{_QUOTED}"
_FALLBACK = rf"{_NAME}(?:{_QUOTE}[\])])? ?(?:\|\||\?[?:]|(?<=[\])] )or) ?{_QUOTED}"
_SHELL_FALLBACK = rf"{_NAME}:-(?P<quoted>[^}}\n]{{1,{_JUDGED}}}+)"
_NAME_IN_CELL = rf"\| {{0,60}}[`*]{{0,3}}[\w.-]{{0,60}}?{_NAME}[`*]{{0,3}} {{0,60}}\|"
_NEXT_CELL = rf"{_NAME_IN_CELL} {{0,60}}`?(?P<quoted>[^\s|`]{{1,{_JUDGED}}}+)(?! +[^\s|])"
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


def redact(text: str) -> str:
    """Mask tokens, private keys and credentials. Line breaks stay, so line numbers keep their meaning."""
    if len(text) < 8:
        return text
    lowered, spans = text.lower(), list(_named_secrets(text))
    for clues, pattern in _SHAPES:
        if any(map(lowered.__contains__, clues)):
            spans += (match.span("secret") for match in re.finditer(pattern, text))
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join(pieces) + text[done:]


# Thousands of findings share their code, their tool and their advice.
_redact_field = lru_cache(maxsize=256)(redact)


def redacted(value: Value) -> Value:
    """A copy in which every text is redacted, at any depth, so that no field can be forgotten."""
    if not value:
        return value
    copy: Any = value
    if type(value) is str:
        copy = _redact_field(copy)
    elif isinstance(value, tuple | list):
        copy = getattr(value, "_make", type(value))(map(redacted, value))
    elif isinstance(value, dict):
        copy = dict(map(redacted, value.items()))
    elif is_dataclass(value) and not isinstance(value, type):
        copy = type(value)(**{each.name: redacted(getattr(value, each.name)) for each in fields(value)})
    return cast(Value, copy)


def _named_secrets(text: str) -> Iterator[Span]:
    """Where the secrets are, in no order. They may overlap."""
    lowered = text.lower()
    for clues, pattern, find in _NAMED_FORMS:
        position = 0 if any(map(lowered.__contains__, clues)) else len(text)
        while position < len(text) and (match := re.compile(pattern).search(text, position)):
            span, position = find(match), match.end()
            is_named = match.groupdict().get("name")
            if span and (not is_named or _is_secret(text, _whole_name(match), text[slice(*span)])):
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
        return span if name != "key" and _looks_generated(value) else None
    if match["quoted"] is not None:
        return span
    if sign == ":" and not match["closed"] and (before.endswith("/") or re.match(r"\d+(?::|$)", value)):
        return None  # A place or an image's tag, as in `token.py:12` and `shop/auth:4f9a0c17`.
    words = re.split(r"^[&*]|[.(\[,]", value)
    is_made_up = any(_looks_made_up(word) or _looks_generated(word) for word in words)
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
    return None if is_prose and not _looks_made_up(bare) else _value(match)


def _in_cell(match: re.Match[str]) -> Span | None:
    """The cell beside a name more often holds its type or its file."""
    name, value = match.string[slice(*_whole_name(match))], match["quoted"]
    is_credential = _looks_generated(value) or (name.isupper() and _looks_made_up(value))
    return _value(match) if is_credential and not (_CODE.match(value) or _ORDINARY.fullmatch(value)) else None


def _password_of_user(match: re.Match[str]) -> Span | None:
    """For a container, `--user` takes a user and a group."""
    line = _line_before(match.string, match.start())
    is_group = re.search(r"\b(?:docker|podman|compose)\b(?!.*\b(?:curl|wget)\b)", line)
    return None if is_group or re.search(r"\b\d+:\d+$", match[0]) else _value(match)


_NAMED_FORMS: tuple[tuple[tuple[str, ...], str, Callable[[re.Match[str]], Span | None]], ...] = (
    (_NAME_CLUES, _ASSIGNMENT, _assigned),
    (_NAME_CLUES, _FLAG, _argument),
    (("</",), _ELEMENT, _value),
    (("value",), _NAME_THEN_VALUE, _value),
    (('",', "',"), _BY_ACCESSOR, _value),
    (("||", "??", "?:", ") or ", "] or "), _FALLBACK, _value),
    ((":-",), _SHELL_FALLBACK, _value),
    (("|",), _NEXT_CELL, _in_cell),
    (("identified", "password"), _STATEMENT, _value),
    (("env ", "machine "), _SPACED, _argument),
    ((" -p", " -a "), _SHORT_FLAG, _argument),
    (("-u", "auth", "cred"), _USER_AND_PASSWORD, _password_of_user),
    (("@tcp(", "@unix(", "@//"), _DATA_SOURCE, _value),
)


def _is_secret(text: str, name: tuple[int, int], value: str) -> bool:
    """`name` is where the whole name stands in `text`."""
    if _SECRET_NAME.search(text, *name):
        return True
    words = f" {' '.join(_WORD.findall(text, *name)).lower()} "
    if _DESCRIBES.search(words) or " " in value or (_ORDINARY.fullmatch(value) and not _UUID.match(value)):
        return False
    if _HAS_SECRET_WORD.search(words):
        return _looks_generated(value) or (len(value) >= _SHORTEST_PASSWORD and _looks_made_up(value))
    return bool(_HAS_KEY_WORD.search(words)) and _looks_generated(value)


def _looks_made_up(value: str) -> bool:
    """Whether it is unlike a word, a name in code or a small number, as `hunter2` is."""
    return bool(_MIXED.search(value)) and not _IDENTIFIER.fullmatch(value)


def _looks_generated(value: str) -> bool:
    """Whether it holds a run of characters that no person would choose as a name."""
    return bool(_UUID.search(value)) or any(map(_is_random, _LONG_RUN.findall(value)))


def _is_random(run: str) -> bool:
    # `userProfile2` falls into a few long parts, and `x7Kq2mZp` into many short ones.
    parts = _SYLLABLE.findall(run)
    if any(map(str.isdigit, parts)) and not run.isdigit():
        return len(run) >= 16 or (len(parts) > 2 and len(run) / len(parts) < 4)
    return len(run) >= 16 and (len(run) / max(len(parts), 1) < 3.2 or (len(run) >= 24 and len(parts) == 1))
