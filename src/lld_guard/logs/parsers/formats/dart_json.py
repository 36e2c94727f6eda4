"""The JSON reporter of `dart test` and `flutter test`: one event a line."""

from collections.abc import Iterator
from typing import Any

from lld_guard.logs.input.cleaning import lines_of
from lld_guard.logs.parsers.shared import retries
from lld_guard.logs.parsers.shared.json_stream import dig, events, text
from lld_guard.logs.results import UNEXPLAINED
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, BrokenReportError, Failure, Parser, Place, number
from lld_guard.patterns import regex

_FRAME = regex(rf"(?P<file>(?!dart:|package:)\S+\.dart) (?P<line>{NUMBER}):(?P<column>{NUMBER})")
_MOST_OPEN = 1000


def read(cursor: Cursor) -> Iterator[Failure]:
    running: dict[str, Any] = {}
    failed: dict[str, Failure] = {}
    has_failures = False
    for event in events(cursor):
        kind, key = text(event, "type"), str(dig(event, "testID"))
        if kind == "testStart" and len(running) < _MOST_OPEN:
            running[str(dig(event, "test", "id"))] = dig(event, "test")
        elif kind == "error" and key in running:
            failed.setdefault(key, _failure(running[key], event))
        elif kind == "error":  # A test may fail after it has ended.
            has_failures = True
            yield _failure(None, event)
        elif kind == "testDone":
            running.pop(key, None)
            if failure := failed.pop(key, None):
                has_passed = text(event, "result") == "success"
                has_failures |= not has_passed
                yield retries.flaky(failure) if has_passed else failure
        elif kind == "done":
            if dig(event, "success") is not True and not has_failures:
                yield Failure("dart", "the test run did not succeed, but no test failed", UNEXPLAINED)
            return
    yield from failed.values()
    raise BrokenReportError("its events end before the test run does")


def _failure(test: Any, event: Any) -> Failure:
    message, *detail = lines_of(text(event, "error"))
    places = [
        Place.of(frame) for line in lines_of(text(event, "stackTrace")) if (frame := _FRAME.match(line))
    ]
    own = "root_" if text(test, "root_url") else ""
    places.append(Place(text(test, f"{own}url"), number(dig(test, f"{own}line"))))
    return Failure("dart", message, places=places, detail=detail, test=text(test, "name") or None)


PARSER = Parser(("dart",), read, starts=r'\{"protocolVersion": ?"[\d.]++", ?"(?:runnerVersion|type|pid)"')
