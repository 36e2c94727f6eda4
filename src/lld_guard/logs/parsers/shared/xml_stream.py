"""Reads an XML report of any size. Reading starts at the root element, so no entity is ever declared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from lld_guard.logs.input.cleaning import lines_of
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import BrokenReportError
from lld_guard.patterns import regex

# Colour codes are not allowed in XML even as references, but reporters write them.
_FORBIDDEN = regex(r"&#(?:27|x1[bB]);(?:\[[0-9;]*m)?|[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_KEPT_TEXT = 100_000
_LARGEST_TAG = 4_000_000
_DEEPEST = 100


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    parent: "Element | None"
    text: str = ""
    """Of a very long text, only the start and the end."""
    fields: dict[str, str] = field(default_factory=dict)
    """The texts that `records` has found inside it so far, by tag."""

    def ancestors(self) -> Iterator["Element"]:
        element = self
        while element.parent:
            yield (element := element.parent)


def root_trigger(tag: str) -> str:
    return rf"<{tag}|<[?!][^\n]{{0,2000}}?<{tag}"


class _EndOfReportError(Exception):
    pass


class _Tree:
    def __init__(self, wanted: tuple[str, ...]) -> None:
        self.closed: list[Element] = []
        self._wanted = wanted
        self._open: list[Element] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > _DEEPEST:
            raise BrokenReportError("its XML is nested too deeply")
        self._open.append(Element(tag, attributes, self._open[-1] if self._open else None))

    def text(self, text: str) -> None:
        element = self._open[-1]
        if element.tag in self._wanted:
            element.text += text
            if len(element.text) > 2 * _KEPT_TEXT:
                head, tail = element.text[: _KEPT_TEXT // 2], element.text[-_KEPT_TEXT:]
                element.text = head[: head.rfind("\n") + 1] + tail.partition("\n")[2]

    def end(self, tag: str) -> None:
        element = self._open.pop()
        if tag in self._wanted:
            self.closed.append(element)
        if not self._open:
            raise _EndOfReportError


def elements(cursor: Cursor, root: str, wanted: tuple[str, ...], kind: str) -> Iterator[Element]:
    """Each element with a `wanted` tag, as it closes. `root` is a pattern, and `kind` a name for errors."""
    opening = re.search(rf"<{root}\b", cursor.peek() or "")
    if not opening:
        return
    tree, parser = _Tree(wanted), expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.text
    fed, skip = 0, opening.start()
    for text in cursor.stream():
        data, skip = _FORBIDDEN.sub("", text[skip:]).encode(errors="replace"), 0
        try:
            parser.Parse(data, False)
        except (_EndOfReportError, expat.ExpatError) as stop:
            yield from tree.closed
            rest = data[max(0, parser.CurrentByteIndex - fed) :].decode(errors="replace")
            cursor.put_back(rest.partition("\n")[2])
            if isinstance(stop, expat.ExpatError):
                raise BrokenReportError(f"its {kind} XML is malformed ({stop})") from None
            return
        fed += len(data)
        yield from tree.closed
        tree.closed.clear()
        if fed - parser.CurrentByteIndex > _LARGEST_TAG:
            raise BrokenReportError(f"its {kind} XML has a tag of more than 4 MB")
    raise BrokenReportError(f"its {kind} XML is cut off")


def records(
    cursor: Cursor, root: str, tags: tuple[str, ...], fields: tuple[str, ...], kind: str
) -> Iterator[Element]:
    """Each element with one of `tags`, holding the first of each of its `fields`, however deep it lies."""
    for element in elements(cursor, root, (*tags, *fields), kind):
        if element.tag in tags:
            yield element
        elif record := next((each for each in element.ancestors() if each.tag in tags), None):
            record.fields.setdefault(element.tag, element.text)


def lines(record: Element, tag: str) -> list[str]:
    """A field's lines that are not blank, as a cursor would give them."""
    return list(filter(None, lines_of(record.fields.get(tag, ""))))
