"""The XML results of xUnit.net, from version 1 on."""

from collections.abc import Iterator

from lld_guard.logs.parsers.dotnet import errors
from lld_guard.logs.parsers.shared import xml_stream
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, unlisted_failures


def read(cursor: Cursor) -> Iterator[Failure]:
    # An `error` is a failure outside any test, as in a fixture's clean-up.
    tags, fields = ("test", "error", "assembly"), ("failure", "message", "stack-trace")
    has_failures = False
    for record in xml_stream.records(cursor, "assembl(?:ies|y)", tags, fields, "xUnit"):
        said, result = record.attributes, record.attributes.get("result", "").lower()
        if record.tag == "assembly":
            yield from () if has_failures else unlisted_failures("xunit", map(said.get, ("failed", "errors")))
            has_failures = False
        elif record.tag == "error" or "failure" in record.fields or result.startswith("fail"):
            has_failures = True
            message, stack = (xml_stream.lines(record, tag) for tag in fields[1:])
            yield errors.failure("xunit", said.get("name", ""), message, stack)


PARSER = Parser(
    ("xunit",),
    read,
    # Maven's descriptors and Windows's manifests are also named `assembly`.
    starts=xml_stream.root_trigger(
        r"assembl(?:ies[\s>]|y\s[^>]{0,2000}?\b(?:run-date|test-framework|total)=)"
    ),
    rerun=errors.command,
)
