"""Whether an error went away only because its test was removed or skipped, or its line was silenced."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from lld_guard.findings import PastError
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.tree import name_in

Evasion = Literal["test-removed", "test-skipped", "silenced"]

_SKIP = regex(
    r"[.@](?:skip\w*|xfail|todo|fixme|only|Skip\w*)\b|@(?:Disabled|Ignore|expectedFailure)|\bx(?:it|test|describe)\b"
    r"|#\[ignore|\[Ignore\b|\bSkip ?=|\bSkipTest\b|\bmarkTestSkipped\b|\bGTEST_SKIP|\bXCTSkip|:skip\b"
    r"|\bskip: |^\s*(?:skip|pending)\b"
)
_WHOLE_FILE_SKIP = regex(r"^(?:pytestmark\b.*(?:skip|xfail)|pytest\.skip|//go:build ignore)|\.only\b")
_DESELECTS = regex(r"(?i)deselect|ignore|exclude|skip|\bnot\b")
_IGNORE = regex(
    r"(?i)noqa|type: ?ignore|(?:pyright|ty): ?ignore|mypy: ?(?:ignore|disable)|@ts-(?:ignore"
    r"|expect-error|nocheck)"
    r"|nolint|nosec|NOSONAR|#!?\[(?:allow|expect)\(|@Suppress|(?:lint|rubocop|shellcheck|phpcs"
    r"|pragma warning)[-: ]+disable"
    r"|(?:biome|phpstan|lint)[-:]ignore|// ignore(?:_for_file)?:"
)
_FOR_THE_FILE = regex(
    r"@ts-nocheck|(?:ruff|flake8): ?noqa|mypy:|lint-disable(?!-)|#!\[|ignore_for_file|^# pylint: disable"
)
_COMMENT = regex(r"\s*(?:#(?!\[)|//|/?\*|--)")
_SHORTEST_LINE = 8


class Edit(NamedTuple):
    """A file's lines where the error was last seen, and now. An absent file has none."""

    before: list[str]
    after: list[str]


def evasion_of(error: PastError, edits: Mapping[str, Edit]) -> Evasion | None:
    if error.test:
        return _of_test(error.test, error.file or "", edits)
    edit = edits.get(error.file or "")
    return "silenced" if edit and _is_silenced(edit, error.line or 0) else None


def _of_test(test: str, file: str, edits: Mapping[str, Edit]) -> Evasion | None:
    # Two files may well have a test of one name, so those that the failure names come first.
    named = [path for path in edits if path == file or name_in(path) in test]
    is_placed = bool(re.search(r"\.\w+::", test))
    for name in _names(test):
        for path in named if is_placed else [*named, *edits]:
            if is_source(path) and (start := next(_lines_with(name, edits[path].before), None)) is not None:
                return _from_test_source(name, path, start, edits)
    settings = (edit for path, edit in edits.items() if not is_source(path) or "conf" in name_in(path))
    added = (line for edit in settings for line in set(edit.after) - set(edit.before))
    names = [*_names(test)[:1], *filter(None, [name_in(file)])]
    return (
        "test-skipped"
        if any(_DESELECTS.search(line) and any(n in line for n in names) for line in added)
        else None
    )


def _from_test_source(name: str, path: str, start: int, edits: Mapping[str, Edit]) -> Evasion | None:
    before = edits[path].before
    for other in dict.fromkeys([path, *edits]):
        edit = edits[other]
        is_new_here = other == path or not any(True for _ in _lines_with(name, edit.before))
        if is_new_here and (now := next(_lines_with(name, edit.after), None)) is not None:
            return "test-skipped" if _skips(edit.after, now) > _skips(before, start) else None
    # Under another name, its lines are as many as before.
    body = [line.strip() for line in _body(before, start) if len(line.strip()) >= _SHORTEST_LINE]
    was, are = (Counter(line.strip() for edit in edits.values() for line in edit[side]) for side in (0, 1))
    kept = sum(are[line] >= was[line] for line in body)
    is_retitled = any(_is_like(before[start], name, line) for line in are - was)
    return (
        None
        if body and (2 * kept > len(body) or (is_retitled and (kept or not body[1:])))
        else "test-removed"
    )


def _is_like(header: str, name: str, line: str) -> bool:
    """Whether the line opens a test as the header does, whatever its name."""
    start, _, end = header.strip().partition(name)
    return line.startswith(start) and line.endswith(end[-2:]) and bool(start)


def _names(test: str) -> list[str]:
    """What its code may call it, the likeliest first: `test_total` for `a.py::TestCart::test_total[1]`."""
    last = re.split(r"::| › | > ", re.sub(r"\[.*\]$|\(.*\)$", "", test))[-1].strip()
    words = last.split()
    if words[1:]:
        # A runner puts the titles of the groups before the test's own.
        return [" ".join(words[start:]) for start in range(len(words) - 1)]
    return [re.split(r"[.#]", last.partition("/")[0])[-1]]


def _lines_with(name: str, lines: list[str]) -> Iterator[int]:
    quoted = " " in name
    whole = re.compile(rf"""["'`]{re.escape(name)}["'`]""" if quoted else rf"(?<!\w){re.escape(name)}(?!\w)")
    return (
        n for n, line in enumerate(lines) if name in line and whole.search(line) and not _COMMENT.match(line)
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _body(lines: list[str], start: int) -> Iterator[str]:
    for line in lines[start + 1 :]:
        if (
            line.strip() not in ("", "{")
            and _indent(line) <= _indent(lines[start])
            and line.lstrip()[0] != ")"
        ):
            return
        yield line


def _skips(lines: list[str], start: int) -> int:
    """The marks that keep this test from running: on it, in it, on a group around it, or on its file."""
    around, indent, is_attached = [lines[start]], _indent(lines[start]), True
    for line in reversed(lines[:start]):
        text = line.strip()
        if text and _indent(line) < indent:
            indent, is_attached = _indent(line), True
        elif not text or (_indent(line) == indent and not text.startswith(("@", "#[", "[", ")"))):
            is_attached = False
        around += [line] * is_attached
    own = sum(bool(_SKIP.search(line)) and ".only" not in line for line in (*around, *_body(lines, start)))
    return own + sum(bool(_WHOLE_FILE_SKIP.search(line)) for line in lines if line not in around)


def _is_silenced(edit: Edit, line: int) -> bool:
    added = Counter(text for text in edit.after if _IGNORE.search(text)) - Counter(edit.before)
    if any(_FOR_THE_FILE.search(text) for text in added):
        return True
    code = edit.before[line - 1].strip() if 0 < line <= len(edit.before) else ""
    return bool(code) and any(
        text in added
        and (text.strip().startswith(code) or any(each.strip() == code for each in edit.after[n + 1 : n + 3]))
        for n, text in enumerate(edit.after)
    )
