"""The events of go test -json and go build -json."""

from collections import defaultdict, deque
from collections.abc import Iterator

from lld_guard.logs.input.cleaning import cut_line
from lld_guard.logs.parsers.native import go, go_test
from lld_guard.logs.parsers.shared.json_stream import events, text
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser

_EVENT_STARTS = ('{"Time":', '{"ImportPath":', '{"Action":')
_MOST_WAITING = 500
_LONGEST = 200


def read(cursor: Cursor) -> Iterator[Failure]:
    running: dict[tuple[str, str], deque[str]] = defaultdict(lambda: deque(maxlen=_LONGEST))
    failed: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for event in events(cursor, _EVENT_STARTS):
        action, package, test, output = (text(event, key) for key in ("Action", "Package", "Test", "Output"))
        if action == "build-output":
            yield from go.read(Cursor([output + "\n"]))
        elif action == "output" and not go_test.SWITCH.match(output) and len(running) < _MOST_WAITING:
            running[package, test].append(cut_line(output))
        elif action in ("pass", "skip", "fail"):
            # A test that was running when its package crashed or timed out gets no verdict of its own.
            ended = [test] if test else [name for owner, name in running if owner == package]
            for name in ended:
                lines = list(running.pop((package, name), ()))
                if action == "fail" and (test or _panicked(lines)):
                    failed[package][_at_fault(failed[package], name, lines)] = lines
            if not test or len(failed[package]) > _MOST_WAITING:
                yield from go_test.failures(failed.pop(package, {}), package)
    for package, outputs in failed.items():
        yield from go_test.failures(outputs, package)


def _panicked(lines: list[str]) -> bool:
    return any(map(go_test.PANIC.match, lines))


def _at_fault(failed: dict[str, list[str]], test: str, lines: list[str]) -> str:
    """A subtest's panic is printed as its parent's output. It is the last subtest to fail, at each level."""
    if _panicked(lines):
        for name in reversed(failed):
            if name.startswith(f"{test}/"):
                test = name
    return test


PARSER = Parser(("go-test", "go"), read, starts=r'\{"(?:Time|ImportPath)":"[^"]*","Action"')
