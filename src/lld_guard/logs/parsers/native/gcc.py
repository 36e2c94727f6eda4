"""GCC, Clang, their linkers, and other compilers that write `file:line:column: error: message`."""

import re
from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import (
    LOCATION,
    NUMBER,
    Failure,
    Parser,
    Place,
    Standing,
    after_file,
    severity,
)
from lld_guard.patterns import regex

_FILE = r"(?P<file>(?:[A-Za-z]:)?[^\s:][^:]{0,400}\.[A-Za-z][\w+]*)"
_PLACE = rf"{_FILE}:(?P<line>{NUMBER})(?::(?P<column>{NUMBER}))?"
_PROGRAM = r"(?:\S*[/-])?(?:gcc|g\+\+|cc|c\+\+|cc1|cc1plus|clang|clang\+\+|ld|ld\.\w+|lld)(?:-\d+|\.exe)?"
_HEAD = regex(
    rf"(?:{_PLACE}|{_PROGRAM}): (?:fatal )?(?P<severity>error|warning): "
    r"(?!linker command failed|too many errors)(?P<message>.*?)(?: \[(?P<code>-[Wf][^\]]*)\])?$"
)
_LINKER = regex(
    rf"(?:{_PROGRAM}: )?(?:(?:[^:]+\.o:)?{_FILE}(?::(?P<line>{NUMBER}))?(?::\([^)]*\))?: |\([^)]*\): )?"
    r"(?P<message>(?:undefined reference to|multiple definition of|cannot find -l)[^;]*)"
)
_NOTE = regex(rf"{_PLACE}: note: (?P<message>.*)")
_FRAME = regex(r" *\d* \|| *\+\+\+ \|")
_CARET = regex(r"[ ~]*\^[ ~^]*$")
_EXCERPT = regex(r" *\d* \||.*\n[ ~]*\^")
_REQUIRED = regex(rf"{LOCATION}: +required from here")
_BOILERPLATE = ("each undeclared identifier",)
_C_FILE = regex(r"\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|mm?|cu|tcc|inl)$")
_MOST_NOTES = 2


def read(cursor: Cursor) -> Iterator[Failure]:
    if link := cursor.take_if(_LINKER):
        yield Failure("gcc", link["message"], "link-error", places=[Place.of(link)] if link["file"] else [])
        return
    # A fault inside a library's template is the fault of the line that used it.
    required = _REQUIRED.match(cursor.behind(1)[0])
    if not (head := cursor.take_if(_HEAD)):
        return
    quoted = cursor.sees(_EXCERPT)
    notes = list(_notes(cursor))
    used = [note for note in notes if "requested here" in note["message"]]
    places = [Place.of(match) for match in (head, required, *used) if match and match["file"]]
    detail = [
        f"{note['file']}:{note['line']}: {note['message'].strip()}"
        for note in notes
        if not note["message"].startswith(_BOILERPLATE)
    ]
    code = (head["code"] or "").removeprefix("-Werror,")
    tool = "compiler" if head["file"] and not _C_FILE.search(head["file"]) else "gcc"
    if "clang" in cursor.hint or head[0].startswith("clang") or "-Werror," in head[0]:
        tool = "clang"
    failure = Failure(tool, head["message"], code, severity(head["severity"]), places, detail[:_MOST_NOTES])
    # GCC and Clang quote the source, and a test that prints such a line does not.
    if not quoted and _C_FILE.search(head["file"] or ""):
        failure.standing = Standing.DOUBTFUL
    yield failure


def _notes(cursor: Cursor) -> Iterator[re.Match[str]]:
    for _ in range(50):
        if not cursor.take_while(_FRAME.match) and _CARET.match(cursor.ahead(2)[1]):
            cursor.skip()
            cursor.skip()
        if not (note := cursor.take_if(_NOTE)):
            return
        yield note


PARSER = Parser(
    ("gcc", "clang", "compiler"),
    read,
    starts=r"cc1: |gcc-\d|clang-\d",
    after_colon=after_file("[A-Za-z+]") + "(?:fatal error|error|warning): "
    r"| (?<=cc: |\+\+: |c1: |us: |ng: |ld: |xe: )(?:fatal )?error: "
    r"| undefined reference to | multiple definition of | cannot find -l"
    r"|\d++: (?:undefined reference to|multiple definition of) ",
)
