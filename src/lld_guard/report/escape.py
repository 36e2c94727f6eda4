"""One escaper for each place where untrusted text is shown."""

import re
import secrets

from lld_guard.findings import quote
from lld_guard.patterns import COLOUR, regex

# Control characters move a cursor or end a line; bidirectional marks reorder what a reader sees.
_UNPRINTABLE = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CODE_SPAN = regex(r"(?<!`)(`{1,20})(?!`)(.{1,4000}?)(?<!`)\1(?!`)")
# GitHub makes links, mentions and emoji of these after it has read the Markdown, so backslashes do not help.
_LINKABLE = regex(r"@|#\d|gh-\d|://|www\.|mailto:|xmpp:|:[\w+-]+:", re.IGNORECASE)
_MARKUP = regex(r"[\\`*_\[\]<>&|~$#!]")
_BLOCK_START = regex(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=:]))(.)")


def printable(value: str) -> str:
    """Keep lines and tabs, and spell out whatever else a display would act on."""
    value = COLOUR.sub("", value).replace("\r\n", "\n")
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), value)


def terminal(value: str) -> str:
    """For a console, which may be a runner's log: it obeys a leading `::`, and `##[` anywhere."""
    value = printable(value).replace("##[", "## [")
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1: :", value)


def code_span(value: object) -> str:
    return quote(printable(str(value)))


def text(value: object) -> str:
    """For running Markdown text. Values marked by `quote` stay code; nothing else has any effect."""
    source = " ".join(printable(str(value)).split("\n"))
    pieces: list[tuple[bool, str]] = []
    position = 0
    for span in _CODE_SPAN.finditer(source):
        pieces += _words(source[position : span.start()])
        padded = span[2].startswith(" ") and span[2].endswith(" ") and span[2].strip()
        pieces.append((True, span[2][1:-1] if padded else span[2]))
        position = span.end()
    pieces += _words(source[position:])

    result, after_code = [], False
    for is_code, piece in pieces:
        # Two spans that touched would read as one run of backticks.
        result.append(" " * after_code + quote(piece) if is_code else _MARKUP.sub(r"\\\g<0>", piece))
        after_code = is_code
    return _BLOCK_START.sub(r"\1\\\2", "".join(result).strip())


def _words(value: str) -> list[tuple[bool, str]]:
    return [(bool(_LINKABLE.search(word)), word) for word in re.findall(r"\S+|\s+", value)]


def cell(markdown: str) -> str:
    """Fit the result of `text` or `code_span` into a table, where a pipe ends the cell even inside code."""
    return markdown.replace("|", "\\|")


def fence(value: object, language: str = "text") -> str:
    return exact_fence(printable(str(value)).strip("\n"), language)


def exact_fence(body: str, language: str) -> str:
    ticks = "`" * max(3, 1 + max(map(len, re.findall("`+", body)), default=0))
    return f"{ticks}{language}\n{body}\n{ticks}"


def quoted_data(value: str) -> str:
    """For an agent's prompt. Every line is marked, so the text cannot end its own quotation."""
    return "\n".join(f"> {line}".rstrip() for line in printable(value).strip("\n").split("\n"))


def workflow_command(name: str, message: str, **properties: object) -> str:
    def data(value: object) -> str:
        return printable(str(value)).replace("##[", "## [").replace("%", "%25").replace("\n", "%0A")

    given = {key: data(value) for key, value in properties.items() if value is not None}
    pairs = ",".join(f"{key}={value.replace(':', '%3A').replace(',', '%2C')}" for key, value in given.items())
    return f"::{name}{' ' if pairs else ''}{pairs}::{data(message)}"


def output_entry(name: str, value: str) -> str:
    """For the file that GITHUB_OUTPUT names. No value can guess the delimiter that ends it."""
    value = printable(value)
    if "\n" not in value and "<<" not in value:
        return f"{name}={value}\n"
    delimiter = f"lld-guard-{secrets.token_hex(16)}"
    return f"{name}<<{delimiter}\n{value}\n{delimiter}\n"
