"""pre-commit: which hooks failed, and which files they changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Standing
from lld_guard.patterns import regex

_HOOK = regex(r"- hook id: (?P<id>.+)")
_FACT = regex(r"- (?:duration|exit code|files were modified)")
_END = regex(r".*\.\.(?:Passed|Failed|(?:\(.*\))?Skipped)$|pre-commit hook\(s\) made|##\[")
_FIXED = regex(r"(?:Fixing|Fixed|reformatted|Rewriting|Sorting) (?:file )?`?(?P<file>\S+\.\w+)`?:?$")
_PLACE = regex(rf"(?P<file>[\w./-]+\.\w+)(?::(?P<line>{NUMBER}))?[: ]")
_DIFF = regex(r"$|[-+ @\\]|diff --git |index |(?:old|new|deleted)(?: file)? mode ")
_DIFFED = regex(r"diff --git a/(?P<file>.+) b/")
# Their output has a parser of its own.
_PARSED = regex(r"ruff|flake8|mypy|pylint|pyright|pytest|eslint|tsc|clippy|cargo|black|isort|go-?vet")
_LONGEST, _MOST_NAMED = 100, 1000
_ADVICE = "Run `pre-commit run --all-files`, commit what it changes, and correct what it still reports."


@dataclass(slots=True)
class _Changes:
    named: set[str] = field(default_factory=set)
    unnamed_by: list[str] = field(default_factory=list)
    """Hooks that changed files and did not say which."""


def read(cursor: Cursor) -> Iterator[Failure]:
    changes = cursor.state(_Changes)
    if cursor.take_line("All changes made by hooks:"):
        while line := cursor.take_if(_DIFF):
            if (diffed := _DIFFED.match(line.string)) and diffed["file"] not in changes.named:
                yield _modified(", ".join(changes.unnamed_by), diffed["file"])
    elif cursor.behind(1)[0].endswith("Failed") and (hook := cursor.take_if(_HOOK)):
        facts = cursor.take_while(_FACT.match)
        output = [
            line for line in takewhile(lambda line: not _END.match(line), cursor.ahead(_LONGEST)) if line
        ]
        if any("modified" in fact for fact in facts):
            yield from _changed(hook["id"], output, changes)
        elif not _PARSED.search(hook["id"]):
            message, *detail = output or ["the hook failed and printed nothing"]
            places = [Place.of(match) for match in map(_PLACE.match, output) if match][:1]
            yield Failure("pre-commit", message, hook["id"], places=places, detail=detail, guidance=_ADVICE)


def _changed(hook: str, output: Sequence[str], changes: _Changes) -> Iterator[Failure]:
    files = [match["file"] for match in map(_FIXED.match, output) if match]
    if len(changes.named) < _MOST_NAMED:
        changes.named.update(files)
    yield from (_modified(hook, file) for file in files)
    if not files:
        changes.unnamed_by = [*changes.unnamed_by, hook][:5]
        failure = _modified(hook, "")
        failure.standing = Standing.ECHO  # A diff may follow, and name the files.
        yield failure


def _modified(hook: str, file: str) -> Failure:
    places = [Place(file)] if file else []
    return Failure(
        "pre-commit", "files were modified by this hook", hook, places=places, suite=file, guidance=_ADVICE
    )


PARSER = Parser(("pre-commit",), read, starts="- hook id: |All changes made by hooks:")
