"""A command runs a script or target that the repository lacks and the design does not add."""

import re
from collections.abc import Iterator
from itertools import chain

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.missing_rows import where_to_look
from lld_guard.lld.read.commands import ScriptCall, ScriptRunner
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.read.vocabulary import speaks_of_making
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_test
from lld_guard.repo.tree import name_in
from lld_guard.wording import did_you_mean, listing, show

_MAX_ABSENT = 200  # Each costs a pass over the design.
_ONLY_RUNS = regex(r"\b(?:run|runs|running|with|via):? `[^`]*`", re.IGNORECASE)


def check(design: Design) -> Iterator[Problem]:
    yield from _absent_scripts(design)
    for runner, paths in _files(design).items():
        texts = [design.contents.text(path) for path in paths]
        found = [None if text is None else runner.names_in(text) for text in texts]
        if None in found:
            continue
        names = sorted({name for each in found for name in each or () if name[:1].isalpha()})
        absent = [each for each in design.commands if each.runner is runner and each.name not in names]
        yield from (
            _problem(each, paths, names) for each in absent[:_MAX_ABSENT] if not _is_added(design, each)
        )
        if absent[_MAX_ABSENT:]:
            message = f"Only the first {_MAX_ABSENT} unknown commands were checked."
            yield Problem(message, "Split the design.", absent[_MAX_ABSENT].line, is_notice=True)


def _absent_scripts(design: Design) -> Iterator[Problem]:
    """A test file that is run is for `test-unlisted`, and one that has a row is judged there."""
    known = {name_in(row.path) for row in design.rows}
    for each in design.references:
        is_script = (
            each.mention.strength is Strength.RUN and "/" in each.mention.cell and not is_test(each.path)
        )
        is_absent = each.is_missing and not each.removal and name_in(each.path) not in known
        if is_script and is_absent and design.tree.is_directory(each.path.partition("/")[0]):
            known.add(name_in(each.path))
            found = where_to_look(design, each)
            message = f"A command runs {show(each.path)}, which does not exist."
            yield Problem(
                message, f"{found} If it is new, say that the design adds it.", each.line, subject=each.path
            )


def _files(design: Design) -> dict[ScriptRunner, list[str]]:
    """Those of every package, since a design seldom says where a command is run."""
    found: dict[ScriptRunner, list[str]] = {}
    if design.tree.is_partial:
        return found
    for runner in dict.fromkeys(command.runner for command in design.commands):
        paths = [path for path in design.tree.files if runner.files.fullmatch(name_in(path))]
        if paths and not _is_planned(design, runner):
            found[runner] = sorted(paths, key=lambda path: (path.count("/"), path))
    return found


def _is_planned(design: Design, runner: ScriptRunner) -> bool:
    """The design adds such a file, or adds "scripts" to one without naming each."""
    rows = (row for row in design.rows if runner.files.fullmatch(name_in(row.path)))
    return any(row.creates or f"{runner.noun}s" in design.document.line(row.line) for row in rows)


def _is_added(design: Design, command: ScriptCall) -> bool:
    """The design shows or introduces its definition, or names it where it speaks of adding or of its file."""
    name, noun, written = command.name, command.runner.noun, re.escape(command.written)
    definition = re.compile(rf"""["']{name}["']\s*:|^[\s+@]*{name}(?: [^:]*)?:(?!\S)|{noun} `{written}`""")
    mention = re.compile(rf"""[`"']{name}[`"']|{written}(?![\w:-])|\b{name} {noun}""")
    lines = (_ONLY_RUNS.sub("", line[:1000]) for line in design.document.lines if name in line)
    for words in chain.from_iterable(line.split(". ") for line in lines):
        said = mention.search(words)
        is_new = said and (speaks_of_making(words[: said.start()]) or command.runner.files.search(words))
        if is_new or definition.search(words):
            return True
    return False


def _problem(command: ScriptCall, paths: list[str], names: list[str]) -> Problem:
    noun, file = command.runner.noun, show(command.runner.file)
    place = show(paths[0]) if len(paths) == 1 else f"any {file}"
    others = f"The {noun}s are {listing(names)}." if names else "Name the command that this repository uses."
    return Problem(
        f"{show(command.written)} names no {noun} in {place}.",
        f"{did_you_mean(command.name, names) or others} If it is new, say that the design adds it.",
        command.line,
        key=f"{command.runner.file} {command.name}",
    )


RULE = Rule(
    "command-missing",
    Severity.WARNING,
    Page(
        summary="`npm run X`, `make X` or the like names nothing that exists or that the design adds.",
        why="An agent that cannot run the design's check skips it, or reports it as passed. Commands in code "
        "spans and shell blocks are read, for npm, pnpm, Yarn, Bun, Deno, Composer, make, just and Task. A "
        "name counts if any package defines it. Nothing is said where a file includes others or makes up "
        "names as it runs. A script that is run by its path, as in `python tools/seed.py`, must exist too.",
        failing=files(CART) + "\n## Checks\n\nRun `make tests`.\n",
        passing=files(CART) + "\n## Checks\n\nRun `make test`.\n",
        existing={"Makefile": "test:\n\tpytest\n"},
    ),
    check,
    needs=lambda design: (path for paths in _files(design).values() for path in paths),
    is_capped=True,
    is_about_old_code=True,
)
