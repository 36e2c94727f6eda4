"""Gives a task its verdict: `undone` if the code contradicts it, `shown` if work matches, or `unverified`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product, starmap

from lld_guard.lld.design import Design
from lld_guard.lld.read.symbols import is_compound
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.resolver import why_unchecked
from lld_guard.lld.resolve.target import Target
from lld_guard.names import fold, is_typo, words_in
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.tree import name_in
from lld_guard.results import SourceLine
from lld_guard.source.lookup import defined_on, has_name, line_defining, names_defined
from lld_guard.source.tests import declares_a_test, forms_of
from lld_guard.wording import listing, show
from lld_guard.work.change import changes_in
from lld_guard.work.code import Lines, code_of
from lld_guard.work.evidence import Evidence
from lld_guard.work.matching import Matcher
from lld_guard.work.near_paths import MAX_PATHS, pair_up
from lld_guard.work.promises import Promise

_MAX_LINES = 3
_OWN_RUNNER = regex(r"[a-z](?:Spec|Tester|Tests?)[.(]")
"""As Kotest's `StringSpec(` and ESLint's `ruleTester.run(`, which declare tests in a way of their own."""


class TaskWeigher:
    """Weighs the tasks of one design. `weighing` reads what they need beforehand."""

    def __init__(self, design: Design) -> None:
        self._design, self._repository = design, design.repository
        self._code, self._changes = code_of(design.repository), changes_in(design.repository)
        self._matcher = Matcher(design)
        self._listed = {row.path for row in design.rows}
        self._unlisted = [p for p in self._code.added if p not in self._listed and self._is_at_head(p)]
        self._taken_away = {row.subject for row in design.rows if _takes_away(row)}
        self._unfinished = {box.parent for box in design.progress.boxes if not box.has_tick}
        self._names_of_tasks = {
            word for box in design.progress.boxes for word in re.findall(r"\w+", box.text)
        }

    def weigh(self, promise: Promise) -> Evidence:
        if not promise.is_work:
            return Evidence("unverified", "not a change to code")
        matched = self._matcher.lines_for(promise)
        remarks = [
            *self._check_files(promise),
            *self._check_stubs(promise, matched),
            *self._check_names(promise),
        ]
        if promise.task in self._unfinished:
            remarks.append(Evidence("unverified", "it has open subtasks"))
        for verdict, remark in product(("undone", "unverified"), remarks):
            if remark.verdict == verdict:
                return remark
        explained = {remark.name for remark in remarks}
        for name in self.names_in_doubt(promise):
            if self._repository.names.get(name) is False and name not in explained:
                return Evidence("unverified", f"{show(name)} is nowhere in the code")
        lines = [*(line for each in remarks for line in each.lines), *matched]
        if lines := list(dict.fromkeys(lines or self._lines_not_added(promise))):
            return next(iter(remarks), Evidence("shown"))._replace(lines=lines[:_MAX_LINES])
        return self._check_code_blocks(promise) or Evidence("unverified", "no changed file matches")

    def is_plainly_done(self, promise: Promise) -> bool:
        """Whether the change makes the files and names that the task creates, where the task says."""
        new = [self._changes.kinds.get(each.path) == "add" for each in promise.files if each.creates]
        if not (promise.added or any(new)) or not any(map(self._changes.named_by, promise.places)):
            return False
        evidence = self.weigh(promise)
        is_certain = evidence.verdict == "shown" and not evidence.reason and not self.names_in_doubt(promise)
        return is_certain and bool(self._matcher.lines_for(promise))

    def file_left_alone(self, promise: Promise) -> Target | None:
        """The file that the task was to change, if the change touches none of its files."""
        file = next((each for each in promise.places if _is_to_change(each, promise)), None)
        if not file or any(map(self._changes.named_by, promise.places)):
            return None
        # If they have had all its words all along, the work may be older than the plan.
        lines = (line for path in self.real_paths(promise.places) for line in self._code.whole(path) or ())
        return None if self._matcher.is_spelt_out(promise, Lines(dict(enumerate(lines)))) else file

    def files_to_read(self, promise: Promise) -> list[str]:
        with_stubs = (path for name in promise.mentions for path in self._code.files_by_stub.get(name, ()))
        return list(dict.fromkeys([*self.real_paths(promise.places), *islice(with_stubs, MAX_PATHS)]))

    def real_paths(self, targets: Iterable[Target]) -> list[str]:
        """Those that the head has. A plan that writes a path short means any file that ends so."""
        found: list[str] = []
        for target in targets:
            written = target.named.written.lstrip("./@") if target.named else ""
            others = [*target.could_be, written, *self._design.tree.endings.ending_in(written)]
            # It may also start with the repository's own name.
            top, _, rest = written.partition("/")
            others += [rest] if "/" in rest and not self._design.tree.exists(top) else []
            found += [target.path] if self._is_at_head(target.path) else filter(self._is_at_head, others)
        return list(dict.fromkeys(found))

    def names_in_doubt(self, promise: Promise) -> list[str]:
        """Those that neither the change nor the task's own files have."""
        lines = [line for path in self.real_paths(promise.places) for line in self._code.whole(path) or ()]
        names = (n for n in promise.names if n not in promise.removed and n not in self._code.files_by_name)
        return [name for name in names if not any(name in line for line in lines)]

    def _is_at_head(self, path: str) -> bool:
        return self._design.tree.is_file(path) and self._changes.kinds.get(path) != "delete"

    def _check_files(self, promise: Promise) -> Iterator[Evidence]:
        for target in promise.files:
            real = next(iter(self.real_paths([target])), "")
            if _takes_away(target):
                if self._is_still_there(target):
                    yield Evidence("undone", f"{show(target.subject)} is still there", file=target)
            elif not real and target.path not in self._taken_away:
                yield self._explain_absent_file(promise, target)
            elif promise.is_about_tests and not promise.allows_a_stub and self._lacks_tests(real):
                yield Evidence("undone", f"{show(real)} has no test", file=target)

    def _is_still_there(self, target: Target) -> bool:
        old, tree = target.subject, self._design.tree
        is_one_file = "/" in target.mention.cell or not {*tree.endings.ending_in(name_in(old))} - {old}
        is_kept = tree.exists(old) and not self._changes.touches(old)
        return is_one_file and (is_kept or self._changes.kinds.get(old) == "modify")

    def _lacks_tests(self, path: str) -> bool:
        """A file of fixtures needs none. In some languages, a comment can make a function a test."""
        is_for_tests = is_source(path) and bool({"test", "spec"} & {*words_in(name_in(path))})
        if not is_for_tests or (lines := self._code.whole(path)) is None:
            return False
        code, is_known = "\n".join(lines).strip(), forms_of(path) is not forms_of("")
        return not code or (is_known and not declares_a_test(path, code) and not _OWN_RUNNER.search(code))

    def _explain_absent_file(self, promise: Promise, target: Target) -> Evidence:
        path, design, absent = target.path, self._design, f"{show(target.path)} does not exist"
        near = list(pair_up([path], self._unlisted).values())
        others = near or [each for each in self._matcher.files_like(promise) if each not in self._listed]
        lines = self._matcher.lines_in(others, promise, is_pointed=bool(near))
        if lines := lines or ([] if promise.added else list(self._first_lines(near))):
            return Evidence("shown", f"its work is in {show(lines[0].path)}, and {absent}", lines[:1], target)
        if why := why_unchecked(target.mention, design.profile.paths, self._repository):
            return Evidence("unverified", f"{show(path)} cannot be checked: {why}")
        if self._repository.removals.get(path, design.progress.is_finished) or path in self._changes.kinds:
            return Evidence("unverified", f"{show(path)} is gone")
        # In a new plan, a file that should have been there all along is a wrong path, and has its finding.
        is_wrong_path = design.progress.is_new and target.is_missing and target.is_sure
        return Evidence("unverified" if is_wrong_path else "undone", absent, file=target)

    def _check_stubs(self, promise: Promise, matched: Sequence[SourceLine]) -> Iterator[Evidence]:
        """A stub that the task names, or that is all that its file has gained."""
        own = self.real_paths(promise.places)
        for path in self.files_to_read(promise):
            gains_nothing_else = path in own and path in self._code.added and not self._code.added[path].text
            for name, is_unwritten in self._code.stubs_in(path).items():
                # Some other file may have a `close()` of its own.
                is_named = name in promise.mentions and (path in own or is_compound(name))
                is_promised = is_named and name in promise.added
                is_new = path in self._code.files_by_stub.get(name, ())
                is_its_work = is_promised or (is_new and (is_named or gains_nothing_else))
                if is_its_work and not self._code.gains_definition_of(name):
                    is_false = is_unwritten and not promise.allows_a_stub and (is_promised or not matched)
                    fault = "is only a stub" if is_unwritten else "does nothing of its own"
                    reason = f"{show(name)} in {show(path)} {fault}"
                    yield Evidence("undone" if is_false else "unverified", reason, name=name, path=path)

    def _check_names(self, promise: Promise) -> Iterator[Evidence]:
        paths = list(filter(is_source, self.real_paths(promise.places)))
        read = {path: code for path in paths if (code := self._code.whole(path)) is not None}
        for name, path in product(promise.removed, read):
            is_defined = line_defining(read[path], name) is not None or name in self._code.stubs_in(path)
            # Another class may have a method of that name.
            is_kept = is_defined and not self._where_removed(path, name, must_define=True)
            if is_kept or path in self._code.files_by_name.get(name, ()):
                reason = f"{show(path)} still has {show(name)}"
                yield Evidence("undone" if is_kept else "unverified", reason, name=name, path=path)
        for name in promise.added:
            texts = {path: "\n".join([*code, *self._code.stubs_in(path)]) for path, code in read.items()}
            if paths and len(read) == len(paths) and not any(has_name(*each, name) for each in texts.items()):
                yield self._explain_absent_name(promise, name, paths)._replace(name=name, path=paths[0])

    def _explain_absent_name(self, promise: Promise, name: str, paths: Sequence[str]) -> Evidence:
        lacks = f"{listing(paths, 'or', limit=2)} has no {show(name)}"
        elsewhere = self._code.files_by_name.get(name, ())[:MAX_PATHS]
        for path in elsewhere:
            if number := self._code.added[path].defining(name):
                return Evidence(
                    "shown", f"its work is in {show(path)}, and {lacks}", [SourceLine(path, number)]
                )
        for path in paths:
            code, added = self._code.whole(path) or [], self._code.added.get(path)
            # A name that the plan itself has is another task's work.
            for other in added.by_name if added else names_defined("\n".join(code)):
                is_near = other not in self._names_of_tasks and _is_near(name, other)
                if is_near and (at := line_defining(code, other)) is not None:
                    reason = f"its work is called {show(other)}, and {lacks}"
                    return Evidence("shown", reason, [SourceLine(path, at + 1)])
        # A heading's files are those of all its steps, so they say less about where one name goes.
        is_named = all(
            p.line in promise.lines or p.mention.task is promise.task.parent for p in promise.places
        )
        # "Implement ActivityPub in `activitypub.rs`" names a subject.
        is_absent = not elsewhere and not any(fold(name) in fold(path) for path in paths)
        return Evidence("undone" if is_named and is_absent else "unverified", lacks)

    def _check_code_blocks(self, promise: Promise) -> Evidence | None:
        """Code is seldom copied as the plan has it, but one of the names that it defines would be there."""
        planned, paths = (
            list(filter(is_compound, names_defined(promise.code))),
            self.real_paths(promise.places),
        )
        if not (planned and paths and all(map(self._code.whole, paths))):
            return None
        reason = f"{listing(paths, 'or', limit=2)} has no {listing(planned, 'or', limit=2)}"
        is_absent = self.names_in_doubt(promise._replace(names=planned)) == planned
        return Evidence("undone", reason, name=planned[0], path=paths[0]) if is_absent else None

    def _lines_not_added(self, promise: Promise) -> Iterator[SourceLine]:
        """What no added line shows: a removal, or the work of a late tick."""
        paths = self.real_paths(promise.places)
        if promise.added:
            defined = {
                name: SourceLine(path, at + 1)
                for name, path in product(promise.added, paths)
                if (at := line_defining(self._code.whole(path) or (), name)) is not None
            }
            yield from defined.values() if defined.keys() == {*promise.added} else ()
            return
        yield from filter(None, starmap(self._where_removed, product(paths, promise.removed)))
        for target in promise.files:
            if _takes_away(target):
                yield from (SourceLine(path, 1) for path in self._changes.named_by(target)[:1])
            elif target.change is ChangeType.ADD:
                yield from self._first_lines(self.real_paths([target])[:1])

    def _where_removed(self, path: str, name: str, *, must_define: bool = False) -> SourceLine | None:
        """None if the change writes the name again."""
        lines = (each for each in self._code.removed.get(path, ()) if has_name(path, each.text, name))
        line = next((each for each in lines if not must_define or name in defined_on(each.text)), None)
        if not line or name in self._code.added[path].by_name:
            return None
        return SourceLine(path, max(line.number, 1))

    def _first_lines(self, paths: Iterable[str]) -> Iterator[SourceLine]:
        for path in paths:
            added = self._code.added.get(path)
            lines = added.text if added else dict(enumerate(self._code.whole(path) or (), 1))
            if number := next((number for number, line in lines.items() if line.strip()), None):
                yield SourceLine(path, number)


def _is_to_change(place: Target, promise: Promise) -> bool:
    is_listed = place.mention.is_listed and not place.mention.hedge and place.change is not ChangeType.ADD
    is_stated = place in promise.files and place.change in (ChangeType.MODIFY, ChangeType.EITHER)
    return place.is_on_base and not place.is_directory and (is_listed or is_stated)


def _takes_away(target: Target) -> bool:
    return target.change in (ChangeType.DELETE, ChangeType.RENAME)


def _is_near(name: str, other: str) -> bool:
    fewer, more = sorted(({*words_in(name)}, {*words_in(other)}), key=len)
    # The first word tells `BackendRule` from its siblings, so their base class `Rule` is not near.
    has_its_start = {*words_in(name)[:1]} <= {*words_in(other)}
    differs_by_a_word = has_its_start and len(fewer) > 1 and fewer <= more and len(more - fewer) < 2
    return differs_by_a_word or fold(name) == fold(other) or is_typo(fold(name), fold(other))
