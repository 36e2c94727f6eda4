"""Cuts a document into the passages that forms read, each with what it sits under."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.blocks import Block, split_cells
from lld_guard.lld.markdown.document import Document, Section
from lld_guard.lld.markdown.inline import Inline, read_inline
from lld_guard.lld.markdown.languages import with_ascii_punctuation
from lld_guard.lld.read.paths import PathInText, may_hold_path, paths_in
from lld_guard.lld.read.scope import Scope, under
from lld_guard.lld.read.vocabulary import VERBS
from lld_guard.patterns import regex

IN_CODE = "```"
"""Stands in place of a heading for the entries that a code block sets aside."""
_MAX_LABEL = 120
_LEAD_IN = regex(r"\*\*[^*]+\*\*(?: ?\(.*\))?:?|__.+__:?|.+:[*_]*|#+\S.*|.*<summary>.+", re.I | re.DOTALL)
# Such a line starts anew, even with no blank line above it.
_OWN_LINE = regex(
    r"\*\*[^*]{1,80}(?::\*\*|\*\* ?:|\*\*$)|_?[^\W\d][\w ]{0,24}:|\[[A-Z]+\]|[•✅☐]|\||\*\*`|@\S+$"
)
_PATH_ALONE = regex(r"`?[\w./-]+\.\w+`?(?:$| [-–—(])")
_ALL_PATHS_FROM = regex(r"(?i:paths\b.{0,40}\brelative to|working directory\W)[^`\n]{0,30}`([\w./-]+)`")
CHECKBOX = r"\\?\[(?:[ xX✓✔✅☑~/>!?-]\ufe0f?)?\\?\](?![(\[])"
_BOX = regex(rf"{CHECKBOX}|[✅☑✓✔☐]\ufe0f?")
_TODO_FIELD = regex(r"\s*(- )?\s*(\w+): *(?:[>|][+-]?$)?[\"']?(.*?)[\"']?$")
_BULLET = regex(r"(?:[-*+]|\d+[.)])\s+")
# Prompts for agents wrap their tasks in tags of their own, such as `<task>`.
_OWN_TAG = regex(r"\s*<(?!table|pre|script|style)/?[a-z]")
_QUOTED_ENTRY = regex(r"[\s>]*(?:(?:[-*+]|\d+[.)]) )?((?:\[.\] )?\**(?:Modify|Delete|Rename)\**:.*)")
_FILES_KEY = regex(r"files[-_]\w+:\s*\[?")
_LOOKAHEAD = 4
_MAX_CONTEXT = 300
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", "fish", "powershell", "pwsh", "ps1", "cmd")


@dataclass(eq=False, slots=True)
class Task:
    """A checkbox, or a heading whose files are followed by checkboxes for its steps."""

    line: int
    text: str
    section: Section
    has_tick: bool = False
    parent: "Task | None" = None
    """The checkbox that it is nested in."""
    steps: list["Task"] = field(default_factory=list)

    @property
    def boxes(self) -> list["Task"]:
        return self.steps or [self]

    @property
    def is_ticked(self) -> bool:
        return all(box.has_tick for box in self.boxes)


@dataclass(eq=False)
class Passage:
    kind: Literal["heading", "text", "item", "table", "fence"]
    line: int
    text: str
    """With its line breaks. A table's lines that are no rows, such as its dashes, are empty."""
    section: Section
    scope: Scope
    language: str = ""
    """A fence's."""
    task: Task | None = None
    following: tuple["Passage", ...] = ()
    """The next few in its section."""
    row_tasks: dict[int, Task] = field(default_factory=dict)
    """The rows of a table that have a checkbox, by their line."""

    @cached_property
    def inline(self) -> Inline:
        return read_inline(self.text, is_table=self.kind == "table")

    @cached_property
    def paths(self) -> list[PathInText]:
        return paths_in(self.text, self.inline) if self.kind != "fence" and may_hold_path(self.text) else []

    @property
    def is_shell(self) -> bool:
        return self.kind == "fence" and self.language.lower() in _SHELLS

    @property
    def is_in_checkbox(self) -> bool:
        return self.task is not None and not self.task.steps

    def around(self, start: int, end: int, text: str = "") -> tuple[str, str]:
        """Its sentence on each side of this stretch. `text` may be a masked copy with the same offsets."""
        first, last = self.inline.sentence_at(start)
        text = text or self.text
        return text[max(first, start - _MAX_CONTEXT) : start], text[end : min(last, end + _MAX_CONTEXT)]

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, max(offset, 0))

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n"), self.line)


def read_passages(document: Document) -> tuple[list[Passage], list[Task]]:
    """The passages in order, and the checkboxes that stand for work."""
    scopes: dict[Section | None, Scope] = {None: Scope()}
    passages = [*_front_matter(document), *_todos(document)]
    everywhere: tuple[str, ...] = ()
    for section in document.sections:
        outer = scopes[section.parent]
        is_title = not section.parent or section.names == section.parent.names
        scopes[section] = outer if is_title else under(section.heading, outer, is_heading=True)
        own = outer._replace(set_aside_by=scopes[section].set_aside_by)
        heading = [Passage("heading", section.line, section.heading, section, own)] if section.level else []
        found = heading + _SectionWalk(section, scopes[section]).passages()
        if task := _task(section.line, section.heading, section):
            for passage in found:
                if passage.task and not passage.task.parent:
                    passage.task.parent = task
                passage.task = passage.task or task
        for index, passage in enumerate(found, 1):
            has_code = passage.kind != "fence" and "`" in passage.text
            if has_code and (folder := _ALL_PATHS_FROM.search(passage.text)):
                everywhere = (folder[1].strip("/"),)
            if everywhere:
                passage.scope = passage.scope._replace(folders=passage.scope.folders + everywhere)
            passage.following = tuple(found[index : index + _LOOKAHEAD])
        passages += found
    boxes = [
        task
        for passage in filter(_is_work, passages)
        for task in (passage.task, *passage.row_tasks.values())
        if task and (task.line == passage.line or task is not passage.task)
    ]
    _give_headings_their_steps(passages, boxes)
    return passages, boxes


def _is_work(passage: Passage) -> bool:
    """A numbered task is work under any heading, such as "Constitution Compliance"."""
    is_numbered = bool(passage.task and re.match(r"\s*T\d+ ", passage.task.text))
    return not passage.scope.set_aside_by and (is_numbered or not passage.section.within(sections.OWN_CHECKS))


def _task(line: int, text: str, section: Section, parent: Task | None = None) -> Task | None:
    """A bare ✅ also leads a list of benefits, so it makes a task only before an instruction."""
    if not (box := _BOX.match(text)):
        return None
    words = text[box.end() :].strip()
    if "[" not in box[0] and words.strip("*_").partition(" ")[0].lower().rstrip(":*_") not in VERBS:
        return None
    return Task(line, words, section, any(sign in box[0] for sign in "xX✓✔✅☑"), parent)


def _todos(document: Document) -> Iterator[Passage]:
    """Cursor keeps a plan's tasks in its front matter, which is often no valid YAML."""
    todos: list[dict[str, tuple[int, str]]] = []
    is_inside, key = False, ""
    for line, text in enumerate(document.front_matter, 1):
        is_inside = text.rstrip() == "todos:" or (is_inside and text[:1] in " -")
        if is_inside and (entry := _TODO_FIELD.match(text.rstrip())) and (entry[1] or todos):
            todos += [{}] if entry[1] else []
            todos[-1][key := entry[2]] = line, entry[3]
        elif is_inside and todos:
            todos[-1][key] = todos[-1][key][0], f"{todos[-1][key][1]} {text.strip()}".strip()
    for todo in todos:
        if "content" in todo:
            is_done = todo.get("status", (0, ""))[1].lower() in ("completed", "done")
            task = Task(*todo["content"], document.sections[0], is_done)
            yield Passage("item", task.line, task.text, task.section, Scope(), task=task)


def _give_headings_their_steps(passages: list[Passage], boxes: list[Task]) -> None:
    """What stands under no checkbox belongs to the nearest heading that has checkboxes further down."""
    lines = [box.line for box in boxes]
    tasks: dict[Section, Task] = {}
    for passage in passages if boxes else ():
        section: Section | None = passage.section
        while not passage.task and section and section.parent and section.names != section.parent.names:
            if section not in tasks:
                *_, last = section.walk()
                end = max((block.line + len(block.lines) for block in last.blocks), default=last.line)
                steps = boxes[bisect_left(lines, section.line) : bisect_left(lines, end)]
                tasks[section] = Task(section.line, section.heading, section, steps=steps)
            if tasks[section].steps and tasks[section].steps[-1].line > passage.line:
                passage.task = tasks[section]
            section = None if tasks[section].steps else section.parent


def _front_matter(document: Document) -> Iterator[Passage]:
    """A list such as `files_modified:` names new files as well as old ones, so it gives no type."""
    is_inside = False
    for line, text in enumerate(document.front_matter, 1):
        key = _FILES_KEY.match(text)
        is_inside = bool(key) or (is_inside and text.lstrip().startswith("- "))
        if is_inside and (entry := text[key.end() if key else 0 :].strip(" -]").replace('"', "")):
            yield Passage("item", line, entry, document.sections[0], Scope(is_list=True))


class _SectionWalk:
    def __init__(self, section: Section, scope: Scope) -> None:
        self._section = section
        self._of_section = self._scope = scope
        self._is_lead_in_used = False
        self._outer_items: list[tuple[int, Passage]] = []
        """The bullets that are still open, each with its level."""
        self._nested: dict[Passage, Scope] = {}
        self._found: list[Passage] = []
        self._table: tuple[Passage, list[str]] | None = None
        """The table that stray rows belong to, with its lines."""

    def passages(self) -> list[Passage]:
        for block in self._section.blocks:
            self._leave_items(block.level + (block.kind != "item"))
            if block.kind == "table":
                self._start_table(block.line, [block.lines[0], "", *block.lines[2:]])
            elif block.kind in ("item", "text"):
                self._prose(block)
            elif block.kind == "html" and _OWN_TAG.match(block.lines[0]):
                self._tagged(block)
            elif block.kind != "html" and not (
                block.kind == "indented" and all(self._add_row(*pair) for pair in block.numbered())
            ):
                self._code(block)
        self._end_table()
        return self._found

    def _leave_items(self, level: int) -> None:
        while self._outer_items and self._outer_items[-1][0] >= level:
            self._outer_items.pop()

    def _add(self, kind: Literal["text", "item", "table", "fence"], line: int, text: str) -> Passage:
        outer = self._outer_items[-1][1] if self._outer_items else None
        if outer and outer not in self._nested:
            self._nested[outer] = _under_item(outer.text, outer.scope)
        scope = self._nested[outer] if outer else self._scope
        passage = Passage(kind, line, text, self._section, scope, task=outer.task if outer else None)
        self._found.append(passage)
        return passage

    def _code(self, block: Block) -> None:
        self._add("fence", block.line + (block.kind == "fence"), "\n".join(block.lines)).language = block.info
        self._is_lead_in_used |= block.kind == "fence"
        # A pair of stray fences makes code of what lies between them, and looks just like an example.
        for line, text in block.numbered():
            if ":" in text and (entry := _QUOTED_ENTRY.match(text)):
                self._add("item", line, entry[1]).scope = Scope(set_aside_by=IN_CODE)

    def _tagged(self, block: Block) -> None:
        """`<files>a.py</files>` reads as "files: a.py"."""
        for line, written in block.numbered():
            text = re.sub(r"^<(\w+)>", lambda tag: f"{tag[1].replace('_', ' ')}: ", written.strip())
            text = re.sub(r"</\w+>", "", text).strip()
            if bullet := _BULLET.match(text):
                self._leave_items(block.level + 1)
                self._item(block.level + 1, line, text[bullet.end() :])
            elif text:
                self._leave_items(block.level + 1)
                self._paragraph(line, text)
            if "</" in written:
                self._scope = self._of_section

    def _prose(self, block: Block) -> None:
        for line, text in _parts(block):
            if block.kind == "item" and line == block.line:
                self._item(block.level, line, text)
            elif self._add_row(line, text):
                continue
            elif _is_row(text) and self._scope.is_list:
                self._start_table(line, [text])  # Its line of dashes is missing, or has too few cells.
            elif block.level:
                self._add("text", line, text)
            else:
                self._paragraph(line, text)

    def _item(self, level: int, line: int, text: str) -> None:
        box = _BOX.match(text)
        # A task's steps follow its files.
        if level == 1 and self._is_lead_in_used and box and "step" in text[:12].lower():
            self._scope = self._of_section
        item = self._add("item", line, text)
        item.task = _task(line, text, self._section, item.task) or item.task
        self._outer_items.append((level, item))
        self._is_lead_in_used = True

    def _paragraph(self, line: int, text: str) -> None:
        """A bold line, or one that ends in a colon, acts as a small heading."""
        last_sentence = with_ascii_punctuation(text[-2 * _MAX_LABEL :]).rpartition(". ")[2]
        is_lead_in = len(last_sentence) <= _MAX_LABEL and _LEAD_IN.fullmatch(last_sentence)
        passage = self._add("text", line, text)
        is_entry = not self._is_lead_in_used and any(found.start <= 2 for found in passage.paths[:1])
        if not is_entry and (is_lead_in or self._is_lead_in_used):
            # "**Backend:**" right under "Modified files:" narrows it.
            is_narrowing = self._scope.is_list and not self._is_lead_in_used
            self._scope = self._scope if is_narrowing else self._of_section
            passage.scope = self._scope
        if is_lead_in:
            self._scope, self._is_lead_in_used = under(last_sentence, self._scope), False

    def _start_table(self, line: int, lines: list[str]) -> None:
        self._end_table()
        self._table = self._add("table", line, ""), lines
        self._is_lead_in_used = True

    def _add_row(self, line: int, text: str) -> bool:
        """Take in a row that a blank line or a comment has cut off from its table."""
        if not self._table or not _is_row(text.strip()):
            return False
        table, lines = self._table
        is_dashes = len(lines) == 1 and not text.strip("|-: ")
        lines += [""] * (line - table.line - len(lines)) + ["" if is_dashes else text.strip()]
        return True

    def _end_table(self) -> None:
        if self._table:
            table, lines = self._table
            table.text = "\n".join(lines)
            for line, row in enumerate(lines, table.line) if "[" in table.text else ():
                cells = sorted(split_cells(row), key=lambda cell: not cell.startswith(("[", "\\[")))
                if "[" in row and (task := _task(line, " ".join(cells), self._section, table.task)):
                    table.row_tasks[line] = task


def _is_row(text: str) -> bool:
    return "\n" not in text and (text.startswith("|") or (text.count(" | ") > 1 and "**" not in text[:2]))


def _parts(block: Block) -> Iterator[tuple[int, str]]:
    """A paragraph stays whole across its line breaks, except where a line plainly stands by itself."""
    lines = [line.strip() for line in block.lines]
    start = 0
    for index, line in enumerate(lines[1:], 1):
        above = with_ascii_punctuation(lines[index - 1])
        is_entry = _PATH_ALONE.match(line) and (above.endswith((":", "**")) or _PATH_ALONE.match(above))
        if is_entry or _OWN_LINE.match(with_ascii_punctuation(line)) or _is_row(line) or _is_row(above):
            yield block.line + start, "\n".join(lines[start:index])
            start = index
    yield block.line + start, "\n".join(lines[start:])


def _under_item(text: str, scope: Scope) -> Scope:
    """What is nested under "Create:" is a file. What is nested under a sentence describes it."""
    inner = under(text, scope)
    if len(text) <= _MAX_LABEL and not (text[:1] in "[\\" and _BOX.match(text)):
        return inner
    return scope.as_notes()._replace(folders=inner.folders)
