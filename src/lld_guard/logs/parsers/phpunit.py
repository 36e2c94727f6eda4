"""PHPUnit's lists of errors and failures."""

import re
from collections.abc import Iterator, Sequence

from lld_guard.logs.parsers.shared import rerun
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Target
from lld_guard.patterns import regex

_TEST = regex(r"\d+\) (?P<test>[\w\\]+(?:::\w+.*)?|\S+\.phpt)$")
_END = regex(rf"{_TEST.pattern}|--$|FAILURES!|ERRORS!|There (?:was|were) \d")
_FRAME = regex(rf"(?P<file>\S.*\.php):(?P<line>{NUMBER})$")
_EXCEPTION = regex(r"(?:\w+\\)*(?P<code>\w*(?:Exception|Error)\w*): (?P<message>.*)")
_ARGUMENTS = regex(r'(with data set (?:#\d+|".*?")) \(.*')
_VENDOR = regex(r"(?:^|[/\\])vendor[/\\]|^phar:")


def read(cursor: Cursor) -> Iterator[Failure]:
    if _TEST.match(cursor.ahead(3)[2]):
        cursor.skip()
        cursor.skip()
        while head := cursor.take_if(_TEST):
            yield _failure(_ARGUMENTS.sub(r"\1", head["test"]), cursor.take_until(_END))


def _failure(test: str, lines: Sequence[str]) -> Failure:
    frames = [Place.of(frame) for frame in map(_FRAME.match, lines) if frame and not _VENDOR.search(frame[0])]
    first, *detail = [line for line in lines if line and line != "@@ @@" and not _FRAME.match(line)] or [""]
    typed = _EXCEPTION.match(first)
    message, code = (typed["message"], typed["code"]) if typed else (first, "")
    return Failure("phpunit", message, code, places=frames, detail=detail, test=test)


def command(targets: Sequence[Target]) -> str:
    names = dict.fromkeys(re.split(r"[ @#]", name)[0] for name in rerun.names(targets, "\\"))
    return rerun.command("vendor/bin/phpunit", *rerun.name_filter("--filter", list(names)))


PARSER = Parser(("phpunit",), read, starts=r"There (?:was|were) \d++ (?:failure|error)s?:\n\n", rerun=command)
