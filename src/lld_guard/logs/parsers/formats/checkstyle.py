"""Checkstyle XML, which many linters can write."""

from collections.abc import Iterator

from lld_guard.logs.parsers.shared import xml_stream
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, Place, number, severity


def read(cursor: Cursor) -> Iterator[Failure]:
    for error in xml_stream.elements(cursor, "checkstyle", ("error",), "Checkstyle"):
        said = error.attributes
        file = error.parent.attributes.get("name", "") if error.parent else ""
        place = Place(file, number(said.get("line")), number(said.get("column")))
        rule = said.get("source", "").rpartition(".")[2]
        yield Failure("checkstyle", said.get("message", ""), rule, severity(said.get("severity")), [place])


PARSER = Parser(("checkstyle",), read, starts=xml_stream.root_trigger("checkstyle"))
