"""Maven's test runner, and the Java stack traces that it and JUnit reports hold."""

import re
from collections.abc import Iterator, Sequence

from lld_guard.logs.parsers.shared import rerun, retries
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Target
from lld_guard.patterns import regex

_HEAD = regex(
    r"(?:\[ERROR\] )?(?!Tests run|\[ERROR)(?P<test>\S.*?)(?:\((?P<owner>[\w$]+(?:\.[\w$]+)+)\))?"
    r"(?: --| ) Time elapsed: .*<<< (?:FAILURE|ERROR)!"
)
_END = regex(r"\[(?:INFO|ERROR|WARNING)\]|Results ?:|Running |Tests run: |.*<<< (?:FAILURE|ERROR)!")
FRAME = regex(
    rf"\s+at (?:[\w.@-]*/)*(?P<package>(?:[\w$]+\.)*?)(?P<owner>[\w$]+)\.[^.(]+"
    rf"\((?P<file>\w+\.(?:java|kt|scala|groovy)):(?P<line>{NUMBER})\)"
)
_LIBRARY = regex(
    r"(?:javax?|jdk|sun|com\.sun|junit|kotlin|org\.(?:junit|opentest4j|apache|assertj|hamcrest|mockito|gradle|testng|springframework))\."
)
EXCEPTION = regex(r"(?:[\w$]+\.)+(?P<code>[\w$]+)(?::\s*(?P<message>.*))?$")
_TEST_CLASS = regex(r"(?:Tests?|IT|Spec)\.\w+$|^Test")
_FLAKE = regex(r"\[WARNING\] (?P<test>[^\s(]+)(?P<parameters>\((?![\w$]+\.[\w$.]+\)$).*)?")
_TOTALS = regex(r"\[\w+\] Tests run: ")


def read(cursor: Cursor) -> Iterator[Failure]:
    if head := cursor.take_if(_HEAD):
        test = f"{head['owner']}.{head['test']}" if head["owner"] else head["test"]
        yield failure("surefire", cursor.take_until(_END), test)
    elif cursor.take_line("[WARNING] Flakes:"):
        flakes = filter(None, map(_FLAKE.match, cursor.take_until(_TOTALS)))
        yield from (retries.passed(flake["test"] + (flake["parameters"] or "")) for flake in flakes)


def failure(tool: str, lines: Sequence[str], test: str) -> Failure:
    stack = next((index for index, line in enumerate(lines) if line.lstrip().startswith("at ")), len(lines))
    words = [line for line in lines[:stack] if line.strip()] or [""]
    typed = EXCEPTION.match(words[0])
    first = (typed["message"] or "") if typed else words[0]
    message, *detail = [*filter(None, [first]), *words[1:]] or [typed["code"] if typed else ""]
    causes = [line for line in lines if line.startswith("Caused by: ")][-1:]
    frames = [frame for frame in map(FRAME.match, lines[stack:]) if frame]
    # The project's own frames share the start of the test's package.
    home = ".".join(test.split(".")[:2]) + "."
    own = [f for f in frames if f["package"].startswith(home)] or [
        f for f in frames if not _LIBRARY.match(f["package"])
    ]
    code, places = typed["code"] if typed else "", list(map(_place, own))
    return Failure(tool, message, code, places=places, detail=detail + causes, test=test)


def _place(frame: re.Match[str]) -> Place:
    folder = "test" if _TEST_CLASS.search(frame["file"]) else "main"
    return Place(
        frame["package"].replace(".", "/") + frame["file"], int(frame["line"]), None, f"src/{folder}/java"
    )


def command(targets: Sequence[Target]) -> str:
    names = [
        re.fullmatch(r"(?:[\w$]+\.)*([A-Z][\w$]*)\.(\w+)(?:\W.*)?", name) for name in rerun.names(targets)
    ]
    chosen = ",".join(dict.fromkeys(f"{name[1]}#{name[2]}" for name in names if name))
    return rerun.command("mvn test", *([f"-Dtest={chosen}"] if names and all(names) else []))


PARSER = Parser(
    ("surefire", "maven"),
    read,
    starts=r"\[WARNING\] Flakes:",
    after_colon=r" (?<=Time elapsed: )[^\n]{0,40}<<< ",
    closes=r"\[\w++\] Tests run: ",
    rerun=command,
)
