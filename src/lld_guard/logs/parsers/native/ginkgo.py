"""Ginkgo 1 and 2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from lld_guard.logs.parsers.shared import rerun, retries
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Target
from lld_guard.patterns import regex

_STATE = r"\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)!?\]"
_NEW = regex(rf"(?:[•+]|\[\w+\]) {_STATE}.* seconds\]$")
_OLD = regex(r"(?:•[!.]* )?(?:Failure|Panic|Timeout).* seconds\]$")
_FLAKY = regex(r"[↺R] \[FLAKEY TEST")
_END = regex(r"-{30}$|Summarizing \d|Ran \d+ of \d")
_PLACE = regex(rf"\s*(?:In \[.*\] at: )?(?P<file>\S+\.go):(?P<line>{NUMBER})(?: @ .*| \+0x\w+)?$")
_MESSAGE = regex(rf"  {_STATE} (?!in \[\w+\] - )")
_NODE = regex(r"\[(?:It|(?:Just)?(?:Before|After)(?:Each|All)|DeferCleanup.*?)\] ?")
_LABELS = regex(r" \[[^\]]*\]$")
_LIBRARY = regex(r"/src/(?:runtime|internal|testing)/|/onsi/")


@dataclass(slots=True)
class _Suite:
    has_failures: bool = False


def read(cursor: Cursor) -> Iterator[Failure]:
    suite, line = cursor.state(_Suite), cursor.peek() or ""
    if line.startswith("FAIL! -"):
        # Go then fails the one test that ran all the specs.
        if suite.has_failures and cursor.ahead(2)[1].startswith("--- FAIL: "):
            cursor.skip()
            cursor.skip()
        suite.has_failures = False
    elif head := cursor.take_if(_NEW, _OLD, _FLAKY):
        failure = _failure(cursor.take_until(_END))
        is_flaky = head.re.pattern == _FLAKY.pattern
        suite.has_failures |= not is_flaky
        yield retries.flaky(failure) if is_flaky else failure


def _failure(lines: Sequence[str]) -> Failure:
    heading = list(takewhile(bool, lines))
    titles = [_NODE.sub("", line).strip() for line in heading if not _PLACE.match(line)]
    # Version 2 marks the message, and may print a timeline ahead of it.
    start = next((index for index, line in enumerate(lines) if _MESSAGE.match(line)), len(heading))
    body = [_MESSAGE.sub("  ", line) for line in lines[start:] if line]
    said = list(takewhile(lambda line: "Full Stack Trace" not in line, body))
    words = [line for line in said if not _PLACE.match(line) and line.strip() != "Test Panicked"] or [""]
    # Gomega spreads one sentence over several lines.
    count = 4 if words[0].strip().endswith(("Expected", ":")) else 1
    frames = (frame for frame in map(_PLACE.match, [*body, *heading[::-1]]) if frame)
    return Failure(
        "ginkgo",
        " ".join(line.strip() for line in words[:count]),
        places=[Place.of(frame) for frame in frames if not _LIBRARY.search(frame["file"])],
        detail=words[count:],
        test=" ".join(filter(None, titles)) or None,
    )


def command(targets: Sequence[Target]) -> str:
    names = [_LABELS.sub("", name) for name in rerun.names(targets)]
    is_spec = all(name and not name.startswith("[") for name in names)
    return rerun.command("ginkgo -r", *rerun.name_filter("--focus", names if is_spec else []))


PARSER = Parser(
    ("ginkgo",),
    read,
    starts=r"•[!.]* (?:\[[FPTIA]|Failure|Panic|Timeout)|\+ \[[FPTIA]|Failure \[\d|Panic \[\d"
    r"|↺ \[FLAKEY|FAIL! -"
    r"|\[(?:Synchronized)?(?:Before|After)Suite\] \[",
    rerun=command,
)
