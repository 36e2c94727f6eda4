"""What a task promises, as far as its words tell: files, names, and whether it is about tests."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from lld_guard.lld.design import Design
from lld_guard.lld.markdown.languages import in_english, is_foreign
from lld_guard.lld.read.entries import without_lead
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.read.passages import Passage, Task
from lld_guard.lld.read.paths import has_extension, is_glob, paths_in
from lld_guard.lld.read.symbols import is_compound, symbols_in
from lld_guard.lld.read.vocabulary import VERBS, ChangeType
from lld_guard.lld.resolve.target import Target
from lld_guard.names import words_in
from lld_guard.patterns import regex, words_of
from lld_guard.repo.file_kinds import is_documentation, is_source, is_test
from lld_guard.source.lookup import names_defined

Placed = TypeVar("Placed", bound=Passage | Target)
_MAX_TEXT = 4000
# The task was not needed, or something else was done in its place.
_SET_ASIDE = regex(
    r"(?i)~~|\b(?:instead\W*$|n/a|skipped|deferred|superseded|obsolete|not (?:needed|required|created)"
    r"|merged into|(?:as|if) needed|(?:in|by) (?:plan \d+|\d+-\d+))\b"
)
_COMMAND = regex(r"\s*`[a-z]+ ")
_CONDITIONS = words_of("if when on no")
_NO_CODE = words_of("run read inspect verify confirm check ensure validate review commit ask manual")
# A code span's first name, any other span, or a bare word that joins others, as `get_total` does.
_NAME = regex(
    r"(?a)`(?:[\w$]+(?:\.|::|#))*(?P<span>[A-Za-z_$][\w$]*)(?:(?P<call>\()| ?[{<:=]|(?=`))[^`]*`|`[^`]*`"
    r"|\b(?P<bare>\w*(?:[A-Za-z]_[A-Za-z]|[a-z][A-Z][a-z])\w*|\w{3,}(?=\(\)))"
)
_KINDS = words_of(
    "class classes function functions method methods struct structs enum interface trait type types "
    "component hook constant constants field fields helper"
)
_FILLERS = _KINDS | words_of("a an the new async and failing test , : ( ) - —")
# As in "Add `Cart` import", the name itself is not what is made.
_ONLY_USED = words_of("import imports call calls test tests for support handling logic usage check")
_STUB = regex(r"(?i)\b(?:stub|skeleton|placeholder|scaffold|signature|empty|no-?op|abstract)")


class Promise(NamedTuple):
    task: Task
    lines: range
    """Those of the task, with what is written under it."""
    is_work: bool = False
    """False if it only runs or checks something, or was set aside."""
    files: Sequence[Target] = ()
    """Those that must bear it out."""
    places: Sequence[Target] = ()
    """Where its work should lie: what it names, or else what its parent or its heading names."""
    names: Sequence[str] = ()
    """The names of code in its own words."""
    mentions: Sequence[str] = ()
    """Those, and the names in the text and code under it."""
    added: Sequence[str] = ()
    removed: Sequence[str] = ()
    words: frozenset[str] = frozenset()
    code: str = ""
    """That of the code blocks under it."""
    is_about_tests: bool = False
    allows_a_stub: bool = False


def read_promises(design: Design, tasks: Sequence[Task]) -> Iterator[Promise]:
    progress, document = design.progress, design.document
    targets = sorted((each for each in design.targets if each.path), key=lambda each: each.line)
    starts = sorted([box.line for box in progress.boxes] + [each.line for each in document.sections[1:]])
    starts.append(len(document.lines) + 1)
    rows: defaultdict[Task | None, list[Target]] = defaultdict(list)
    due: defaultdict[Task | None, list[Target]] = defaultdict(list)
    for target in targets:
        if (task := target.mention.task) and target.is_row:
            for box in task.boxes:
                rows[box].append(target)
            # A heading's files are due once all its steps are ticked. The first new tick answers for them.
            if target.mention.is_listed and task.is_ticked:
                due[next(filter(progress.is_ticked_now, task.steps), None)].append(target)
    for task in tasks:
        below = _between(design.passages, task.line + 1, starts[bisect_right(starts, task.line)])
        # A bold step leads the text below it. What follows any other list, as a checkpoint, is no task's.
        under = [each for each in below if each.task is task or task.text.startswith("**")]
        last = under[-1] if under else task
        lines = range(task.line, last.line + last.text.count("\n") + 1)
        own = _between(targets, lines.start, lines.stop)
        places = [each for each in own if each.is_row or each.mention.strength is Strength.NAMED]
        places = places or rows[task] + rows[task.parent]
        # No step can be done while none of its heading's files exists.
        first = [] if any(each.is_there for each in places) else [each for each in places if each.creates][:1]
        files = [each for each in dict.fromkeys([*own, *due[task], *first]) if _is_promised(each, task)]
        yield _with_its_words(Promise(task, lines, True, files, places), under)


def _between(ordered: Sequence[Placed], start: int, end: int) -> Sequence[Placed]:
    first, last = (bisect_left(ordered, line, key=lambda each: each.line) for line in (start, end))
    return ordered[first:last]


def _is_promised(target: Target, task: Task) -> bool:
    mention, named = target.mention, target.named
    if not named or mention.scope.set_aside_by or mention.scope.is_reference or mention.is_in_passing:
        return False
    if named.slot or named.is_doubtful or is_glob(named.path) or mention.hedge or mention.is_alternative:
        return False
    if target.change is ChangeType.DELETE:
        return target.line == task.line or mention.strength is Strength.DECLARED
    if target.change is ChangeType.KEEP or target.is_directory or not has_extension(named.path):
        return False
    if target.change:
        # "Write `index.json`" is what the program does. "Create `index.json`" is what its author does.
        return target.change is not ChangeType.EITHER or is_source(named.path) or is_documentation(named.path)
    # A bare `commander.js` may be a product.
    is_a_file = "/" in named.written or f"`{named.written}`" in task.text
    return is_source(named.path) and is_a_file and (target.is_row or target.line == task.line)


def _with_its_words(promise: Promise, under: Sequence[Passage]) -> Promise:
    title = _without_paths(without_lead(without_lead(promise.task.text).replace("**", "")))
    names, said = _names_and_words(title)
    # Japanese and Korean put the verb last.
    start = said if is_foreign(title) else said[:3]
    at = next((index for index, word in enumerate(start) if word in VERBS or word in _NO_CODE), 0)
    is_a_check = said[0] in _CONDITIONS or (said[at] in _NO_CODE and said[0] != "test")
    if is_a_check or _SET_ASIDE.search(title) or _COMMAND.match(title):
        return Promise(promise.task, promise.lines)
    change = VERBS[said[at]].on_object if said[at] in VERBS else None
    objects = list(_objects(iter(names), said[:at] if "§name" in said[:at] else said[at + 1 :]))
    prose = " ".join([title, *(_without_paths(each.text) for each in under if each.kind != "fence")])
    code = "\n".join(each.text for each in under if each.kind == "fence" and not each.is_shell)
    if promise.places and promise.places[0].line in promise.lines:
        # Rust keeps its tests in the file that they test.
        adds_tests = "tests" in said[at + 1 : at + 3]
        is_about_tests = adds_tests or all(is_test(each.path) for each in promise.places)
    else:
        is_about_tests = bool({"test", "tests"} & {*said[:6]}) or "".join(names[:1]).endswith("Test")
    return promise._replace(
        files=() if ("§", "or") in pairwise(said) else promise.files,
        names=list(dict.fromkeys(names)),
        added=objects if change in (ChangeType.ADD, ChangeType.EITHER) else [],
        # "Remove `total()` from `checkout()`" removes only a call.
        removed=objects if (change is ChangeType.DELETE and names == objects) or said[at] == "rename" else [],
        words=frozenset(words_in(prose[:_MAX_TEXT])),
        code=code,
        mentions=list(dict.fromkeys([*names, *symbols_in(prose[:_MAX_TEXT]), *names_defined(code)])),
        is_about_tests=is_about_tests,
        allows_a_stub=bool(_STUB.search(title)),
    )


def _without_paths(text: str) -> str:
    text = text[:_MAX_TEXT]
    for found in reversed(paths_in(text)):
        if not found.named.is_doubtful:
            text = f"{text[: found.start]} § {text[found.end :]}"
    return text


def _names_and_words(title: str) -> tuple[list[str], list[str]]:
    """Its names of code, and its words in English, with `§name` for each name and `§` for each path."""
    names = []

    def mark(match: re.Match[str]) -> str:
        name = match["bare"] or match["span"] or ""
        if not (match["bare"] or match["call"] or is_compound(name) or name.istitle()):
            return " §code "
        names.append(name)
        return " §name "

    words = re.findall(r"§\w*|[^\W\d_]+|[(),:—.;]|(?<= )-(?= )", in_english(_NAME.sub(mark, title)))
    return names, words or [""]


def _objects(names: Iterator[str], said: list[str]) -> Iterator[str]:
    """The names that a verb acts on, as in "Add `Basket` to PATH with `add()` and `clear()` methods"."""
    is_direct = True
    for index, (word, following) in enumerate(zip(said, [*said[1:], ""], strict=False)):
        if word == "§name":
            kind = next((each for each in said[index:] if each not in ("§name", "and", ",")), "")
            if following in _ONLY_USED or not (is_direct or kind in _KINDS):
                return
            yield next(names, "")
        elif word in ("with", "§"):
            is_direct = False
        elif word not in _FILLERS and following != "§":
            return
