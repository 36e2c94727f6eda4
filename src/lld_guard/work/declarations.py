"""The Python functions that a design says it will write."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lld_guard.lld.markdown.blocks import Block
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.markdown.inline import MAX_PHRASE
from lld_guard.lld.markdown.sections import COMMENTARY, SIGNATURES
from lld_guard.lld.read.hedges import is_left_to_other_work
from lld_guard.patterns import regex
from lld_guard.source.lookup import outline
from lld_guard.source.outline import Definition

_PYTHON = ("python", "python3", "py", "pyi", "")
_DEF = regex(r"\s*(?:async\s+)?def\s+\w")
_CLASS = regex(r"\s*class\s+(\w+)")
_SUPERSEDED = regex(
    r"#\W*(?:before|old|current|previous|was)(?: signature| version| code)?\s*(?:[:(-]|$)", re.IGNORECASE
)
# "Pattern matching" and "Usage tracking" name what the code does.
_ILLUSTRATION = regex(
    r"^[\W\d]*(?:examples?(?: usage)?|usage(?: examples?)?|patterns?)\s*(?:[*:(—–-]|$|for\b|of\b)"
    r"|\b(?:this|same|following|common|general) pattern\b|\bpattern[*\s]*(?::|\(|$)|\bpattern to follow\b"
    r"|\bfor (?:reference|illustration)\b|\b(?:for example|e\.g\.|like (?:this|so))\W*$|\billustrative\b"
    r"|\((?:an )?(?:example|pattern)\)",
    re.IGNORECASE,
)
_PYTHON_FILE = regex(r"(?<![\w./-])[\w./-]+\.py\b")


class Declaration(NamedTuple):
    definition: Definition
    file: str
    """As the nearest comment, lead-in or heading above it names it; empty if none does."""


@dataclass(slots=True)
class Declared:
    functions: list[Declaration] = field(default_factory=list)
    passed_over: int = 0


def declared_in(document: Document) -> Declared:
    declared = Declared()
    title = document.title
    for section in document.sections:
        if not section.within(SIGNATURES) or section.within(COMMENTARY):
            continue
        if _declares_nothing(section.title, title):
            continue
        lead = ""
        for block in section.blocks:
            is_python = block.kind == "fence" and block.info.partition(" ")[0].lower() in _PYTHON
            if is_python and not _declares_nothing(lead, title):
                _read_fence(block, _file_in(lead) or _file_in(section.title), title, declared)
            lead = block.lines[-1] if block.kind in ("text", "item") else ""
    return declared


def _declares_nothing(label: str, title: str) -> bool:
    return bool(_ILLUSTRATION.search(label[:MAX_PHRASE])) or is_left_to_other_work(label, title)


def _file_in(label: str) -> str:
    return next(iter(_PYTHON_FILE.findall(label[:MAX_PHRASE])), "")


def _read_fence(block: Block, file: str, title: str, declared: Declared) -> None:
    """Each `def` is read by itself, since the bodies around it are often pseudocode."""
    lines = textwrap.dedent("\n".join(block.lines)).split("\n")
    found = outline("python", "\n".join(lines))
    by_index = {each.line - 1: each for each in found.definitions if each.kind == "function"}
    for index, owner, own_file in _starts(lines, title):
        if function := by_index.get(index):
            placed = function._replace(owner=owner, line=block.line + 1 + index)
            declared.functions.append(Declaration(placed, own_file or file))
        declared.passed_over += function is None
    declared.passed_over += not found.is_whole and not any(map(_DEF.match, lines))


def _starts(lines: list[str], title: str) -> Iterator[tuple[int, str, str]]:
    """The index, class and file of each `def`, but for those in a function or under words like "Before"."""
    # The indent and name of the module and of each open class. A function's name is None.
    scopes: list[tuple[int, str | None]] = [(-1, "")]
    in_string = is_shown_only = follows_comment = False
    file = ""
    for index, line in enumerate(lines):
        text = line.lstrip()
        indent = len(line) - len(text)
        is_comment = not in_string and text.startswith("#")
        if is_comment and not (scopes[-1][1] is None and scopes[-1][0] < indent):
            says_so = bool(_SUPERSEDED.match(text)) or _declares_nothing(text, title)
            is_shown_only = says_so or (is_shown_only and follows_comment)
            file = _file_in(text) or file
        elif not in_string and text[:1].isidentifier():
            while scopes[-1][0] >= indent:
                scopes.pop()
            owner = scopes[-1][1]
            if owner is not None and (opened := _CLASS.match(line)):
                scopes.append((indent, opened[1]))
            elif owner is not None and _DEF.match(line):
                scopes.append((indent, None))
                if not is_shown_only:
                    yield index, owner, file
        follows_comment = is_comment
        in_string ^= line.count('"""') % 2 == 1
