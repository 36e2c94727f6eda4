"""A task or a sentence that says what happens to a file.

- [ ] T004 [P] Add the discount to `shop/cart.py`
Extend `shop/cart.py` with a coupon field.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from lld_guard.lld.claims.change_types import ChangeType
from lld_guard.lld.claims.claim import NO_COLUMNS, Claim, Strength
from lld_guard.lld.claims.entries import without_lead
from lld_guard.lld.claims.grammar import PATH, Meaning, meaning_of, words_of
from lld_guard.lld.claims.mentions import PathInText, paths_in
from lld_guard.lld.claims.outline import Passage
from lld_guard.lld.claims.paths import beside
from lld_guard.repo.tree import name_in

_CODE = re.compile(r"`[^`]*`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)[.!?;][*_]*(?:\s|$)|[。；]")
_ONLY_JOINTS = re.compile(r"(?:[\s,、/&+*]|\b(?:and|or|plus|its|und|et|y|e)\b|[和及と]|\([^()]*\))*")
_TO = re.compile(r"[\s*]*(?:to|into|as|→|->|=>)[\s*]*")
_MAX_CONTEXT = 300


def read(passage: Passage) -> Iterator[Claim]:
    if passage.kind not in ("item", "text", "heading"):
        return
    text = without_lead(passage.text)
    found = list(paths_in(text))
    if not found:
        return
    masked = _masked(text, found)
    is_task = passage.kind == "item" and passage.text.startswith("[")
    is_done = passage.text.startswith(("[x]", "[X]", "✅"))
    line, position = passage.line_at(len(passage.text) - len(text)), 0
    meaning: Meaning | None = None
    for index, path in enumerate(found):
        line, position = line + text.count("\n", position, path.start), path.start
        previous = found[index - 1] if index else None
        gap = masked[previous.end : path.start] if previous else ""
        if previous and meaning and meaning.change is ChangeType.RENAME and _TO.fullmatch(gap):
            yield _renamed(_claim(passage, line, path, meaning, is_done=is_done), previous)
            meaning = None
            continue
        before, after = _context(masked, path)
        if previous and len(gap) < _MAX_CONTEXT and _ONLY_JOINTS.fullmatch(gap) and meaning:
            meaning = meaning.continued(before, after)
        else:
            meaning = meaning_of(before, after, path.named.path, is_task=is_task)
        is_file = not (path.named.is_directory or path.named.is_doubtful or passage.scope.is_reference)
        if not meaning and is_file and _is_its_subject(passage, before, after):
            meaning = Meaning(None, must_exist=passage.scope.change is ChangeType.MODIFY)
        is_source = found[index + 1 :][:1] and _TO.fullmatch(masked, path.end, found[index + 1].start)
        if meaning and not (meaning.change is ChangeType.RENAME and is_source):
            yield _claim(passage, line, path, meaning, is_done=is_done)


def _masked(text: str, found: list[PathInText]) -> str:
    """Of the same length, with one sign for each path and no words in code spans."""
    pieces, position = [], 0
    for path in found:
        if path.start >= position:
            pieces += [text[position : path.start], PATH.ljust(path.end - path.start)]
            position = path.end
    masked = "".join([*pieces, text[position:]])
    return _CODE.sub(lambda code: " code".ljust(len(code[0]))[: len(code[0])], masked)


def _context(masked: str, path: PathInText) -> tuple[list[str], list[str]]:
    """The words of its sentence before and after the path."""
    before = _SENTENCE_END.split(masked[max(path.start - _MAX_CONTEXT, 0) : path.start])[-1]
    after = _SENTENCE_END.split(masked[path.end : path.end + _MAX_CONTEXT], maxsplit=1)[0]
    return words_of(before), words_of(after)


def _is_its_subject(passage: Passage, before: list[str], after: list[str]) -> bool:
    """As in the heading "Totals (`shop/cart.py`)", or the task "`shop/cart.py` takes a coupon"."""
    if passage.kind == "heading":
        return "see" not in before
    is_titled = (
        passage.text.startswith("**") and before[-1:] == ["("] and len(before) < 6 and after[:1] == [")"]
    )
    return is_titled or (passage.text.startswith("[") and not before)


def _claim(passage: Passage, line: int, path: PathInText, meaning: Meaning, *, is_done: bool) -> Claim:
    # A ticked task has already taken its file away.
    is_gone = is_done and meaning.change in (ChangeType.DELETE, ChangeType.RENAME)
    named = (
        replace(path.named, is_doubtful=True)
        if passage.scope.is_reference and meaning.must_exist
        else path.named
    )
    return Claim(
        line,
        NO_COLUMNS,
        named.written,
        named,
        meaning.change,
        Strength.STATED,
        passage.scope,
        is_listed=False,
        is_directory=named.is_directory,
        must_exist=meaning.must_exist and not is_gone,
    )


def _renamed(claim: Claim, source: PathInText) -> Claim:
    """Moving a file to a folder keeps its name."""
    target = claim.named and beside(claim.named, source.named)
    if target and target.is_directory and not source.named.is_directory:
        target = replace(
            target, path=f"{target.path}/{name_in(source.named.path)}", is_directory=False, variant=""
        )
    return replace(claim, named=target, renamed_from=source.named, is_directory=source.named.is_directory)
