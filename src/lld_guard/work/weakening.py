"""Reads from a diff what it does to tests and checks, so that they fail less easily."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise, takewhile
from typing import Literal, NamedTuple

from lld_guard.findings import How, Severity
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_generated, is_source, is_test, is_workflow
from lld_guard.repo.proposal import Change, DiffLine, lines_of
from lld_guard.repo.tree import name_in
from lld_guard.source.comments import without_comments
from lld_guard.source.tests import ASSERTION, CANNOT_FAIL, EXACT, FOCUS, forms_of, name_on


class Kind(NamedTuple):
    words: str
    severity: Severity | None
    """None if it is worth a word only where it answers a failure."""
    target: Literal["test", "step", "threshold", "setting", "comment"] = "test"
    how: How = "weakened"
    """How an error has ended that went away beside it."""


SKIPPED = Kind("is now skipped, or expected to fail", Severity.WARNING, how="test-skipped")
SKIPPED_IF = Kind("is now skipped under a condition", Severity.NOTICE, how="test-skipped")
NEW_AND_SKIPPED = Kind("is new, and already skipped", Severity.NOTICE, how="test-skipped")
FOCUSED = SKIPPED._replace(words="no longer runs, since another is marked as the only one")
NOT_RUN = Kind("is commented out or renamed, so that it no longer runs", Severity.WARNING, how="test-removed")
REMOVED = Kind("is removed or replaced", Severity.NOTICE, how="test-removed")
RETIRED = Kind("is removed with the code that it tested", None, how="test-removed")
HOLLOW = Kind("has an assertion that can no longer fail", Severity.WARNING)
LOOSENED = Kind("has fewer or looser assertions", Severity.NOTICE)
TOLERATED = Kind("may now fail, or is switched off", Severity.WARNING, "step")
DROPPED = Kind("is no longer run", Severity.NOTICE, "step")
NARROWED = Kind("now checks less", Severity.NOTICE, "step")
LOWERED = Kind("is now easier to meet", Severity.WARNING, "threshold")
RELAXED = Kind("is changed, so that more passes", Severity.NOTICE, "setting")
SILENCED = Kind("now silences a check", Severity.NOTICE, "comment", "silenced")


class Weakening(NamedTuple):
    kind: Kind
    line: int | None
    subject: str
    """The test's name, or the line of a check. Empty for a whole file, or if the diff does not show it."""
    scope: Collection[str | int] = ()
    """The kinds of tool, the names in a setting, or the line that it is limited to."""
    path: str = ""


WORD = regex(r"[\w@-]+")
_LONGEST_LINE = 400
_STEPS = regex(r"(?i)(?:makefile|justfile|taskfile\.ya?ml|package\.json|tox\.ini|\.(?:sh|mk))$")
_SETTINGS = regex(
    r"(?i)(?:^|/)(?:(?:pyproject|cargo)\.toml|setup\.cfg|tox\.ini|package\.json|pom\.xml|\.editorconfig"
    r"|[^/]*\.(?:csproj|props|runsettings|gradle|gradle\.kts)|\.?(?:pytest|mypy|pyright|pylint|ruff|flake8"
    r"|coverage|codecov|jest|vite|vitest|playwright|mocha|nyc|eslint|biome|tsconfig|golangci|tarpaulin|rspec"
    r"|rubocop|simplecov|detekt|pre-commit)(?:rc|ignore|_todo|[.-]?config(?:\.[\w.]+)?)?(?:\.(?:ini|toml"
    r"|ya?ml|jsonc?)|(?<=rc)\.c?js)?|conftest\.py|(?:spec|test|rails)_helper\.rb)$"
)
_RUNNER = r"(?:npm|pnpm|yarn|bun|make|just|task|rake|rails|mvnw?|gradlew?|go|cargo|dotnet|deno|playwright)"
_CHECK = regex(
    r"(?<![^\s\"'/@])(?:(?P<test>pytest|unittest|tox|nox|jest|vitest|mocha|rspec|gotestsum|nextest"
    rf"|{_RUNNER}(?: [^\s&|;]+){{0,4}}? :?(?:test|verify|check)[\w:-]*)|ruff|flake8|pylint|mypy|pyright"
    r"|eslint|tsc|biome|clippy|golangci-lint|rubocop|ktlint|detekt|pre-commit run"
    rf"|{_RUNNER}(?: [^\s&|;]+){{0,4}}? (?:lint|vet|type-?check)[\w:-]*)(?=\s|$|[\"'](?!:))(?P<rest>[^&|;]*)"
)
_ONLY_NAMES_A_TOOL = regex(r"(?:- )?name:|[^&|;]*\b(?:install|add|echo)\b[^&|;]*$")
_NAMED_AS_A_CHECK = regex(r"(?i)(?:- )?(?:name:.*?|\S*?)(?<![a-z])(?:(?P<test>tests?|e2e)|(?P<lint>lint))\b")
_SWALLOWS = regex(r"(?:\|\| ?(?:true|:|echo|exit 0)|; ?(?:true|exit 0))(?!\w)|--exit-zero|^@?-[^-\s]")
_DOES_NOTHING = regex(r"(?:.*: )?[\"'@]?(?:echo\b[^&|;]*|true|exit 0)[\"',]*$")
_STEP_OFF = regex(
    r"(?:- )?(?:(?:continue-on-error|continueOnError|allow_failure): [\"']?true|if: (?:\$\{\{ ?)?false\b)"
    r"|(?:ignoreFailures ?= ?|<(?:skipTests|testFailureIgnore)>)true"
)
_SELECTS = regex(r"-k$|--?(?:deselect|ignore|exclude|skip|run$|short|filter|grep|testPath|Dskip|Dtest)|not$")
_PATH = regex(r"(?!\./\.\.\.)[\w.]+/|(?:tests?|spec|src)$|\w+\.(?:py|rb|[jt]s)")
_THRESHOLD = regex(
    r"(?i)(?P<key>fail.?under|cov[a-z]*.?(?:min|threshold)[a-z]*|min[a-z]*.?cov[a-z]*|(?P<most>max.?warnings)"
    r"|(?P<vague>\b(?:minimum|minBound|threshold|target|branches|lines|functions|statements)))"
    r"[\"':=>( ]+(?P<value>\d+(?:\.\d+)?)"
)
_RULE_OFF = regex(
    r"(?i)[\"']?(?:(?P<rule>[\w@/.-]+)[\"']? ?[:=] ?\[?[\"']?(?:off|allow|none|warn|(?<=\": )0)\b"
    r"|(?:strict\w*|no(?:Impl|Un)\w+|(?:disallow|check)_\w+|enabled|<TreatWarningsAsErrors)\W+false"
    r"|(?:ignore_errors|ignore_missing_imports|skipLibCheck)\W+true)"
)
_STRICTNESS = regex(r"\W?(strict\w*(?=\W+true)|fail.under|minimum_coverage|coverageThreshold)")
_EXCEPTIONS = regex(r"(?i)[^=:]*(?:ignore|exclu[ds]|disable|omit|deselect|NoWarn)")
_IGNORE = regex(
    r"noqa|NOQA|(?:type|pyright|ty): ?ignore|mypy: ?(?:ignore|disable)|@ts-(?:ignore|expect-error|nocheck)"
    r"|nolint|nosec|NOSONAR|#!?\[(?:allow|expect)\(|Suppress(?:Warnings|Message)?\(|// ignore(?:_for_file)?:"
    r"|(?:lint|rubocop|shellcheck|phpcs|pragma warning)[-: ]+disable|(?:biome|phpstan|lint)[-:]ignore"
)
_FOR_THE_FILE = regex(
    r"\W*(?:@ts-nocheck|(?:ruff|flake8): ?noqa|mypy:|\w+lint-disable(?!-)|ignore_for_file|pylint: disable)"
    r"|#!\[|@file:"
)
_CONDITION = regex(r"(?:\} ?)?(?:if|el(?:se|s?if)|unless|except|catch|rescue|case|default|when|match)\b")
_RETURN = regex(r"return(?: None| Ok\(\(\)\))?;?$")
_LONG_STRING = regex(r"(?s)(\"\"\"|''').*?(?:\1|\Z)")
_ENDS_A_STRING = regex(r'(?s)(?:(?!""").)*?(?:[^\s:=(,\[rfb]|\w[rfb]|\A)\s*+"""[ ,)]*(?:\n|\Z)')
_NAME_IN_CODE = regex(r"\b\w*(?:[a-z][A-Z]|[a-zA-Z]_[a-zA-Z])\w*|(?<=def )\w+|(?<=class )\w+")


def find_weakenings(patches: Mapping[str, str | None], changes: Sequence[Change] = ()) -> list[Weakening]:
    """A test or a step that goes in one file and comes in another has only moved."""
    found = []
    for change in changes:
        old, new = name_in(change.old_path or ""), name_in(change.path)
        was_run, is_run = (is_source(name) and is_test(name) for name in (old, new))
        if was_run and not is_run and old.rpartition(".")[0] in new:
            found.append(Weakening(NOT_RUN, None, "", path=change.path))
    diff = _Diff(patches)
    for hunk in diff.hunks:
        of_tests = (_new_skips, _in_assertions, _lost_tests) if hunk.has_tests else ()
        for read in (*((_in_steps, _in_settings) if _is_for_checks(hunk.path) else of_tests), _suppressions):
            found += (each._replace(path=hunk.path) for each in read(hunk, diff))
    return found


def is_watched(path: str) -> bool:
    """Whether it holds tests, or says how checks are run."""
    is_data = is_generated(path) or re.search(r"(?:^|/)(?:testdata|fixtures)/", path)
    return not is_data and (_is_for_checks(path) or (is_source(path) and is_test(path)))


def tools_in(command: str) -> set[str]:
    """`test` and `lint`, for each kind of tool that it runs."""
    checks = () if _ONLY_NAMES_A_TOOL.match(command) else _CHECK.finditer(command)
    return {"test" if match["test"] else "lint" for match in checks}


def _is_for_checks(path: str) -> bool:
    is_run_by_ci = is_workflow(path) and not path.endswith(".md")
    return is_run_by_ci or bool(_STEPS.search(path) or _SETTINGS.search(path))


@dataclass(slots=True, eq=False)
class _Line:
    number: int
    raw: str
    code: str
    """Without comments. A call that is opened at its end brings its first arguments."""
    is_changed: bool = False
    name: str = ""
    """Of the test, group or function that it starts."""
    is_test: bool = False
    indent: int = 0
    around: tuple["_Line", ...] = ()
    """The lines that it is indented under, the nearest first."""
    inside: list["_Line"] = field(default_factory=list)

    @property
    def owner(self) -> str:
        return next((each.name for each in (self, *self.around) if each.name), "")


class _Hunk:
    def __init__(self, path: str, text: str) -> None:
        # Rust keeps tests beside the code.
        self.path, self.forms, self.has_tests = path, forms_of(path), is_test(path) or path.endswith(".rs")
        ranges, _, heading = text.partition("\n")[0].partition(" @@")
        self.old_start, lines = int(WORD.findall(ranges)[1][1:]), list(lines_of(text))
        self.old, self.new = (self._outline([e for e in lines if e.sign != s], heading.strip()) for s in "+-")
        self.removed, self.added = ([e for e in side if e.is_changed] for side in (self.old, self.new))

    def _outline(self, side: Sequence[DiffLine], heading: str) -> list[_Line]:
        """Git's heading is the nearest line above the hunk that is not indented."""
        text = "\n".join(each.text[:_LONGEST_LINE] for each in side)
        is_in_string = self.old_start > 1 and text.count('"""') % 2 and _ENDS_A_STRING.match(text)
        text = without_comments(self.path, '"""' + text if is_in_string else text)
        codes = _LONG_STRING.sub(lambda match: "\n" * match[0].count("\n"), text).split("\n")
        lines, is_marked, stack = [], False, [_Line(0, heading, heading, name=name_on(heading))]
        for index, (each, code) in enumerate(zip(side, codes, strict=False)):
            line = _Line(each.number, each.text[:_LONGEST_LINE].strip(), code.strip(), each.sign != " ")
            lines.append(line)
            if line.code.endswith("("):
                line.code = " ".join(map(str.strip, codes[index : index + 3]))
            if line.code.strip("{}[](),;") and line.code[0] != ")":
                # In YAML, the items of a list need not be indented.
                line.indent = len(code) - len(code.lstrip()) + line.code.startswith("- ")
                stack = [outer for outer in stack if outer.indent < line.indent]
                line.name, line.around = name_on(line.code), tuple(stack[::-1])
                is_marked |= bool(self.forms.test.match(line.code))
                line.is_test, is_marked = is_marked and bool(line.name), is_marked and not line.name
                for outer in stack:
                    outer.inside.append(line)
                stack.append(line)
        return lines

    def skips(self, side: Sequence[_Line]) -> Iterator[tuple[_Line, _Line | None, bool]]:
        """Each with the test or group that it is for, and whether it has a condition."""
        for index, line in enumerate(side):
            if (has_condition := self.forms.skip_if.match(line.code)) or self.forms.skip.match(line.code):
                near = side[index : index + 50] if line.code[0] in "@#[" else (line, *line.around)
                between = takewhile(lambda each: not each.name, near)
                is_conditional = bool(has_condition) or any(_CONDITION.match(each.code) for each in between)
                yield line, next((each for each in near if each.name), None), is_conditional


class _Diff:
    """What all the hunks take away and bring."""

    def __init__(self, patches: Mapping[str, str | None]) -> None:
        self._code = {p: t for p, t in patches.items() if t and is_source(p) and not is_test(p)}
        self.hunks = [
            _Hunk(path, text)
            for path, patch in patches.items()
            for text in (re.split(r"\n(?=@@ )", patch) if patch and not is_generated(path) else ())
            if is_watched(path) or (path in self._code and (path.endswith(".rs") or _IGNORE.search(text)))
        ]
        removed, added = ([e for h in self.hunks for e in getattr(h, side)] for side in ("removed", "added"))
        self.removed, self.added = {each.code for each in removed}, {each.code for each in added}
        self.old_names, self.new_tests = {e.name for e in removed}, {e.name for e in added if e.is_test}
        self.old_skips = {(test.name, c) for h in self.hunks for _, test, c in h.skips(h.old) if test}
        self.used = _words([each for each in added if not each.name])
        in_checks = (line for hunk in self.hunks if _is_for_checks(hunk.path) for line in hunk.added)
        self.tools = {tool for line in in_checks for tool in tools_in(line.code)}

    @cached_property
    def gone(self) -> set[str]:
        """The names that the change takes out of the code under test."""
        names = {sign: set[str]() for sign in "-+ "}
        for line in (line for patch in self._code.values() for line in lines_of(patch)):
            names[line.sign].update(_NAME_IN_CODE.findall(line.text[:_LONGEST_LINE]))
        return names["-"] - names["+"] - names[" "]


def _new_skips(hunk: _Hunk, diff: _Diff) -> Iterator[Weakening]:
    more = Counter(each[2] for each in hunk.skips(hunk.new)) - Counter(e[2] for e in hunk.skips(hunk.old))
    for line, test, is_conditional in hunk.skips(hunk.new) if more else ():
        name = test.name if test else ""
        was_skipped = {(name, False), (name, is_conditional)} & diff.old_skips
        if line.is_changed and more[is_conditional] and not was_skipped:
            kept = [test, *_assertions(test.inside)] if test else hunk.new
            if not all(each.is_changed for each in kept) or (name and name in diff.old_names):
                yield Weakening(SKIPPED_IF if is_conditional else SKIPPED, line.number, name)
            elif not is_conditional:
                yield Weakening(NEW_AND_SKIPPED, line.number, name)


def _in_assertions(hunk: _Hunk, diff: _Diff) -> Iterator[Weakening]:
    lost: dict[str, list[_Line]] = {}
    for line in (each for each in _assertions(hunk.removed) if each.code not in diff.added):
        lost.setdefault(line.owner, []).append(line)
    won: dict[str, list[_Line]] = {"": [], **{line.owner: [] for line in hunk.new}}
    for line, following in pairwise([*(each for each in hunk.new if each.code), _Line(0, "", "")]):
        ends_early = _RETURN.match(line.code) and following.indent == line.indent and not following.is_changed
        if line.is_changed and (ends_early or (lost and CANNOT_FAIL.match(line.code))):
            won.pop(line.owner, None)
            yield Weakening(HOLLOW, line.number, line.owner)
        elif line.is_changed and line.code not in diff.removed:
            won.get(line.owner, []).extend(_assertions([line]))
            if FOCUS.match(line.code) and hunk.old:
                yield Weakening(FOCUSED, line.number, "")
    for name, old in lost.items():
        if name in won and _strength(won[name]) < _strength(old) and diff.gone.isdisjoint(_words(old)):
            yield Weakening(LOOSENED, old[0].number, name)


def _lost_tests(hunk: _Hunk, diff: _Diff) -> Iterator[Weakening]:
    running, written = {line.name for line in hunk.new if line.is_test}, _words(hunk.added)
    commented = {line.raw.lstrip("#/* "): line for line in hunk.new if not line.code}
    unused = [e for e in hunk.new if e.name and not any(each.is_test for each in (e, *e.inside))]
    for test in (e for e in hunk.old if e.is_test and e.name not in running and e.name not in diff.new_tests):
        body = _assertions(test.inside) or test.inside or ([] if test.code[-1] in ":{" else [test])
        is_kept = not diff.new_tests <= diff.old_names and all(
            not line.is_changed or line.code in diff.added or 3 * len(words - written) < len(words)
            for line in body
            for words in [_words([line])]
        )
        stem = test.name.lower().removeprefix("test")
        renamed = (e for e in unused if e.name == test.name or (e.is_changed and stem in e.name.lower()))
        if now := commented.get(test.raw) or next((e for e in renamed if e.name not in diff.used), None):
            yield Weakening(NOT_RUN, now.number, test.name)
        elif not is_kept:
            kind = REMOVED if diff.gone.isdisjoint(_words([test, *test.inside])) else RETIRED
            yield Weakening(kind, test.number if hunk.new else None, test.name)


def _in_steps(hunk: _Hunk, diff: _Diff) -> Iterator[Weakening]:
    for line in (each for each in hunk.added if _STEP_OFF.match(each.code)):
        step = line if line.code.startswith("- ") or not line.around else line.around[0]
        lines = [step, *step.inside]
        named = (_NAMED_AS_A_CHECK.match(e.code) for e in lines if e is step or e.code.startswith("name:"))
        tools = {t for each in lines for t in tools_in(each.code)} or {m.lastgroup or "" for m in named if m}
        was_so = any(_STEP_OFF.match(each.code) and each.number == line.number for each in hunk.removed)
        if was_so or (step.is_changed and all(each.is_changed for each in lines)):
            continue
        if tools or not is_workflow(hunk.path):
            # Where a job starts above the hunk, git's heading is only `jobs:`.
            names = (e.code for e in lines if not step.number and e.code.startswith("name:"))
            yield Weakening(TOLERATED, line.number, next(names, step.code), tools)
        elif not (step.code.startswith("- ") and any("uses:" in each.code for each in lines)):
            yield Weakening(TOLERATED._replace(severity=Severity.NOTICE), line.number, step.code)
    for old in hunk.removed if is_workflow(hunk.path) or _STEPS.search(hunk.path) else ():
        if old.code in diff.added or not (tools := tools_in(old.code)):
            continue
        near = [line for line in hunk.added if 0 <= line.number - old.number < 5]
        same = [line for line in near if tools_in(line.code.lstrip("@-")) & tools]
        swallowing = (e for e in same if _SWALLOWS.search(e.code) and not _SWALLOWS.search(old.code))
        idle = (e for e in near if _DOES_NOTHING.match(e.code) or (not e.code and e.raw.endswith(old.code)))
        is_run = same or tools <= diff.tools
        if off := next(chain(swallowing, () if is_run else idle), None):
            yield Weakening(TOLERATED, off.number, old.code, tools)
        elif not is_run:
            yield Weakening(DROPPED, old.number if hunk.new else None, old.code, tools)
        elif len(same) == 1 and _is_narrower(same[0].code, old.code):
            yield Weakening(NARROWED, same[0].number, same[0].code, tools)


def _in_settings(hunk: _Hunk, diff: _Diff) -> Iterator[Weakening]:
    is_on_coverage = re.search(r"(?i)cov|est\.config", " ".join([hunk.path, *(e.code for e in hunk.new)]))
    before: dict[str, list[float]] = {}
    for match in (match for line in hunk.removed for match in _THRESHOLD.finditer(line.code)):
        before.setdefault(match["key"], []).append(float(match["value"]))
    known = _words(hunk.old)
    for line in hunk.removed if hunk.new and _SETTINGS.search(hunk.path) else ():
        if (key := _STRICTNESS.match(line.code)) and key[1] not in diff.used:
            yield Weakening(RELAXED, line.number, line.code)
    for line in hunk.added:
        for match in (each for each in _THRESHOLD.finditer(line.code) if before.get(each["key"])):
            was, now = before[match["key"]].pop(0), float(match["value"])
            is_ceiling = match["most"] or (match["key"] == "threshold" and "codecov" in hunk.path)
            if (now > was if is_ceiling else now < was) and (is_on_coverage or not match["vague"]):
                subject = f"{match['key']}: {was:g} → {now:g}"
                yield Weakening(LOWERED, line.number, subject, ["lint"] * bool(match["most"]))
        if line.code in diff.removed or not _SETTINGS.search(hunk.path):
            continue
        # A new file of settings mostly turns a tool on.
        kind, words = RELAXED if hunk.old else RELAXED._replace(severity=None), _words([line]) - known
        keys = (line.code, *(each.code for each in line.around[:1]), name_in(hunk.path))
        if off := _RULE_OFF.match(line.code):
            yield Weakening(kind, line.number, line.code, set(WORD.findall(off["rule"] or "")))
        elif words and (any(map(_EXCEPTIONS.match, keys)) or any(map(_SELECTS.match, line.code.split()))):
            yield Weakening(kind, line.number, line.code, words)


def _suppressions(hunk: _Hunk, diff: _Diff) -> Iterator[Weakening]:
    before = {line.raw for line in hunk.removed}
    places = {line.code: number for number, line in enumerate(hunk.old, hunk.old_start)}
    for index, line in enumerate(hunk.new):
        if line.is_changed and line.raw not in before and _IGNORE.search(line.raw):
            codes = (e.code for e in hunk.new[index : index + 3] if e.code and not _IGNORE.search(e.code))
            scope = () if _FOR_THE_FILE.match(line.raw) else [places.get(next(codes, ""), line.number)]
            kind = SILENCED._replace(severity=None) if scope else SILENCED
            yield Weakening(kind, line.number, line.raw, scope)


def _assertions(lines: Sequence[_Line]) -> list[_Line]:
    return [line for line in lines if ASSERTION.match(line.code)]


def _strength(assertions: Sequence[_Line]) -> tuple[int, int]:
    return sum(bool(EXACT.search(each.code)) for each in assertions), len(assertions)


def _words(lines: Sequence[_Line]) -> set[str]:
    return {word for line in lines for word in WORD.findall(line.code)}


def _arguments(command: str) -> set[str]:
    return {word.strip("\"',") for match in _CHECK.finditer(command) for word in match["rest"].split()}


def _is_narrower(new: str, old: str) -> bool:
    now, before = _arguments(new), _arguments(old)
    paths, old_paths = set(filter(_PATH.match, now)), set(filter(_PATH.match, before))
    is_inside = all(path.startswith(tuple(old_paths) or "") for path in paths)
    is_less = paths and is_inside and (old_paths - paths or not old_paths)
    return bool(is_less) or any(map(_SELECTS.match, now - before))
