"""Vitest's default, verbose and dot reporters."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lld_guard.logs.parsers.shared import js_errors, rerun
from lld_guard.logs.parsers.shared.namesakes import Namesakes
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, Target
from lld_guard.patterns import regex

_BANNER = regex(r"\s*RUN +v\d\S* (?P<directory>.+)")
_HEAD = regex(r" ?FAIL +(?:\|[^|]+\| +|\S.{0,80}?  )?(?P<suite>\S.*?)(?: > (?P<test>.+)| \[ .+ \])$")
_UNHANDLED = regex(r"⎯+ (?:Unhandled (?:Rejection|Error)|Uncaught Exception|Startup Error) ⎯+$")
_END = regex(r"⎯+(?:\[\d+/\d+\]| \w.* )⎯+$| ?FAIL  | *Test Files  |This error originated in ")
_TESTS = regex(r"⎯+ Failed Tests \d+ ⎯+$")
_TOTAL = regex(r" *Tests  (?P<failed>\d{1,9}) failed")
_MOST_HEADS = 10_000


@dataclass
class _VitestRun:
    directory: str = ""
    namesakes: Namesakes = field(default_factory=Namesakes)


def read(cursor: Cursor) -> Iterator[Failure]:
    run = cursor.state(_VitestRun)
    if banner := cursor.take_if(_BANNER):
        run.directory = banner["directory"]
        return
    if cursor.take_if(_TESTS):
        run.namesakes = Namesakes()
        return
    if total := cursor.take_if(_TOTAL):
        yield from run.namesakes.settle(int(total["failed"]))
        return
    # Tests that fail with the same error share one report.
    targets: list[Target] = []
    while len(targets) < _MOST_HEADS and (head := cursor.take_if(_HEAD)):
        targets.append(Target(head["suite"], head["test"]))
    if not targets and not cursor.take_if(_UNHANDLED):
        return
    body = cursor.take_until(_END)
    for suite, test in targets or [Target("", None)]:
        failure = js_errors.failure("vitest", body, test, suite)
        failure.places = [place._replace(within=run.directory) for place in failure.places]
        if test:
            run.namesakes.identify(failure, f"{run.directory}\n{suite}\n{test}", body)
        yield failure


PARSER = Parser(
    ("vitest",),
    read,
    starts=r"RUN +v\d|FAIL [^\n]*(?: > | \[ )|⎯⎯++ (?:Un|Startup|Failed Tests)|Tests  \d++ failed",
    opens=r"RUN +v\d",
    closes=r"Test Files  ",
    rerun=rerun.with_suites("npx vitest run", "-t", " > "),
)
