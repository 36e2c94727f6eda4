"""The XML results of xUnit.net, from version 1 on."""

from collections.abc import Iterator

from lld_guard.logs.parsers.dotnet import errors
from lld_guard.logs.parsers.shared import xml_stream
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser


def read(cursor: Cursor) -> Iterator[Failure]:
    # An `error` is a failure outside any test, as in a fixture's clean-up.
    tags, fields = ("test", "error"), ("message", "stack-trace")
    for record in xml_stream.records(cursor, "assembl(?:ies|y)", tags, fields, "xUnit"):
        if record.tag == "error" or record.attributes.get("result", "").lower().startswith("fail"):
            message, stack = (xml_stream.lines(record, tag) for tag in fields)
            yield errors.failure("xunit", record.attributes.get("name", ""), message, stack)


PARSER = Parser(
    ("xunit",),
    read,
    # Maven's descriptors and Windows's manifests are also named `assembly`.
    starts=xml_stream.root_trigger(
        r"assembl(?:ies[\s>]|y\s[^>]{0,2000}?\b(?:run-date|test-framework|total)=)"
    ),
    rerun=errors.command,
)
