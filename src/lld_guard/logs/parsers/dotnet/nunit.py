"""The XML results of NUnit 2 and 3, which Unity and Pester write too."""

from collections.abc import Iterator

from lld_guard.logs.parsers.dotnet import errors
from lld_guard.logs.parsers.shared import xml_stream
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, unlisted_failures

_FAILED = ("Failed", "Failure", "Error", "Cancelled", "NotRunnable")
_COUNTS = ("failed", "failures", "errors")


def read(cursor: Cursor) -> Iterator[Failure]:
    explained = set[xml_stream.Element]()
    tags, root = ("test-case", "test-suite", "test-run", "test-results"), "test-(?:run|results|suite)"
    for record in xml_stream.records(cursor, root, tags, ("failure", "message", "stack-trace"), "NUnit"):
        said = record.attributes
        # A suite fails with its tests. It is reported only for a fault of its own, as in a tear-down.
        is_echo = record in explained and said.get("site") != "TearDown"
        explained.discard(record)
        if is_echo:
            continue
        if record.parent is None and (unlisted := list(unlisted_failures("nunit", map(said.get, _COUNTS)))):
            yield from unlisted
        elif _has_failed(record):
            explained.update(record.ancestors())
            # When a set-up fails, every test gets its message, but only the suite has the stack.
            stacks = (xml_stream.lines(each, "stack-trace") for each in (record, *record.ancestors()))
            name, message = said.get("fullname") or said.get("name", ""), xml_stream.lines(record, "message")
            yield errors.failure("nunit", name, message, next(filter(None, stacks), []))


def _has_failed(record: xml_stream.Element) -> bool:
    said = record.attributes
    if "failure" in record.fields and said.get("result", "Passed") in ("Passed", "Success"):
        return True
    if "result" in said:
        return said["result"].startswith(_FAILED)
    return said.get("success", "").lower() == "false" and said.get("executed", "").lower() != "false"


PARSER = Parser(
    ("nunit",), read, starts=xml_stream.root_trigger("test-(?:run|results|suite type=)"), rerun=errors.command
)
