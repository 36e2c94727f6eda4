"""Reads untrusted YAML as mappings, lists and words, and remembers the line of each.

No scalar is converted, so `off`, `no` and `1.10` reach the models as they were written.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from lld_guard.findings import quote

MAX_DEPTH = 20
MAX_VALUES = 20_000
_NULLS = ("", "~", "null", "Null", "NULL")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_HINTS = (
    (r"^```", "Remove the Markdown fence around the settings."),
    (r"^(<{7}|={7}|>{7})", "Resolve the merge conflict."),
    (r"^ *\t", "Indent with spaces, not tabs."),
    (r"(^|[\s\[,])[*@!`%]", "Put quotes around a value that starts with one of * @ ! ` %."),
    (r'".*\\', "Use single quotes around a value that holds a backslash."),
    (r": .*: ", "Put quotes around a value that holds a colon."),
)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_PASTED_INDENT = re.compile(r"^[ \xa0-]+|(?<=:)\xa0|\xa0+$", re.MULTILINE)


class YamlError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True, slots=True)
class Node:
    value: "dict[str, Node] | list[Node] | str | None"
    line: int
    """For the value of a key, the key's line."""
    size: int = 1
    """How many values it stands for once aliases are expanded."""
    depth: int = 0

    def child(self, key: str | int) -> "Node | None":
        if isinstance(self.value, list):
            return self.value[key] if isinstance(key, int) else None
        return self.value.get(str(key)) if isinstance(self.value, dict) else None

    def line_of(self, text: str) -> int:
        """The line of the innermost key in a text that starts like `outer.inner: `."""
        for key, node in self.value.items() if isinstance(self.value, dict) else ():
            if text.startswith((f"{key}.", f"{key}:")):
                return node.line_of(text[len(key) + 1 :])
        return self.line


def read(content: bytes) -> Node:
    text = _decode(content)
    try:
        return _Reader(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))).document()
    except yaml.MarkedYAMLError as error:
        lines = text.split("\n")
        # An unclosed quote or bracket is noticed only further down, so the place where it began counts too.
        marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
        numbers = [min(mark.line + 1, len(lines)) for mark in marks] or [1]
        began = f" {error.context} from line {numbers[-1]}" if numbers[-1] != numbers[0] else ""
        suspects = [lines[number - 1][:500] for number in numbers]
        hint = next((f" {hint}" for line in suspects for sign, hint in _HINTS if re.search(sign, line)), "")
        raise YamlError(numbers[0], f"not valid YAML: {error.problem}{began}.{hint}") from error


def _decode(content: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), "utf-8-sig")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise YamlError(line, "the text is not valid Unicode. Save the file as UTF-8.") from error
    text = re.sub("\r\n?", "\n", text)
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise YamlError(line, f"control character U+{ord(control[0]):04X}. Save the file as UTF-8 text.")
    # Text copied from a web page is often spaced with no-break spaces, which YAML takes for letters.
    return _PASTED_INDENT.sub(lambda match: match[0].replace("\xa0", " "), text)


class _Reader:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, Node] = {}

    def document(self) -> Node:
        nodes = [self._node(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        filled = [node for node in nodes if node.value is not None]
        if len(filled) > 1:
            raise YamlError(filled[1].line, "a second YAML document starts here. Remove the `---` above it.")
        return filled[0] if filled else Node(None, 1)

    def _node(self, event: yaml.NodeEvent, level: int) -> Node:
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise YamlError(line, "a value that starts with `*` is an alias. Put quotes around a glob.")
            return self._anchors[event.anchor]
        if getattr(event, "tag", None):
            raise YamlError(
                line, "YAML tags are not supported. Put quotes around a value that starts with `!`."
            )
        if isinstance(event, yaml.ScalarEvent):
            node = Node(None if not event.style and event.value in _NULLS else event.value, line)
        else:
            node = self._collection(event, line, level)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _collection(self, start: yaml.Event, line: int, level: int) -> Node:
        items: list[Node] = []
        while level < MAX_DEPTH and isinstance(event := next(self._events), yaml.NodeEvent):
            items.append(self._node(event, level + 1))
        size, depth = 1 + sum(item.size for item in items), 1 + max((item.depth for item in items), default=0)
        if level + depth > MAX_DEPTH:
            raise YamlError(line, f"values are nested more than {MAX_DEPTH} deep.")
        if size > MAX_VALUES:
            raise YamlError(
                line, f"this holds more than {MAX_VALUES:,} values, counting what aliases repeat."
            )
        return Node(
            _mapping(items) if isinstance(start, yaml.MappingStartEvent) else items, line, size, depth
        )


def _mapping(items: list[Node]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str):
            raise YamlError(key.line, "a key must be a word. Put quotes around a value that holds `{`.")
        if key.value in own:
            raise YamlError(key.line, f"{quote(key.value)} is already set on line {own[key.value].line}.")
        own[key.value] = Node(value.value, key.line, value.size, value.depth)
    if merged := own.pop("<<", None):
        for source in merged.value if isinstance(merged.value, list) else [merged]:
            if not isinstance(source.value, dict):
                raise YamlError(merged.line, "`<<` takes an alias of a mapping.")
            own = source.value | own
    return own
