"""The commands in a design, and the files that name a project's own scripts, such as `package.json`."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lld_guard.lld.markdown import sections
from lld_guard.lld.read.hedges import casts_doubt
from lld_guard.lld.read.passages import Passage
from lld_guard.patterns import regex

Names = set[str] | None
"""None where a file may define names that its text does not show."""


class ScriptRunner(NamedTuple):
    call: str
    """A pattern for the words before the name."""
    file: str
    """What its file is usually called."""
    files: re.Pattern[str]
    noun: str
    names_in: Callable[[str], Names]


def _keys(*tables: str) -> Callable[[str], Names]:
    def names_in(text: str) -> Names:
        try:
            found = json.loads(text)
            return {name for table in tables for name in found.get(table) or ()}
        except (ValueError, AttributeError, TypeError, RecursionError):
            return None

    return names_in


def _words(groups: Iterable[str]) -> set[str]:
    return {word for group in groups for word in group.split()}


def _targets(text: str) -> Names:
    targets = _words(re.findall(r"^([^\s#:=][^#:=\n]{0,300}):(?!:?=)", text, re.MULTILINE))
    targets |= _words(re.findall(r"^\.PHONY\s*:(.*)", text, re.MULTILINE))
    # A computed target that looks like a file's name, as `%.o` and `$(OUT)/app` do, is no command's.
    is_computed = any(re.fullmatch(r"[^./]*[%$][^./]*", target) for target in targets)
    is_open = re.search(r"^-?s?include\s|\$\(eval\s|^\.DEFAULT\s*:", text, re.MULTILINE)
    return None if is_open or is_computed else targets


def _recipes(text: str) -> Names:
    if re.search(r"^(?:import|mod)\??\s|^set fallback", text, re.MULTILINE):
        return None
    found = re.findall(r"^alias +([\w-]+)|^@?([A-Za-z_][\w-]*)[^:\n]{0,300}:(?!=)", text, re.MULTILINE)
    return {alias or recipe for alias, recipe in found}


def _tasks(text: str) -> Names:
    """Every key and alias of a Taskfile counts, which errs on the side of silence."""
    if re.search(r"^includes:|\*['\"]?:", text, re.MULTILINE):
        return None
    aliases = " ".join(re.findall(r"aliases: *\[(.*)\]", text))
    keys = re.findall(r"^ {1,8}(?:- )?['\"]?([\w:.-]*\w)['\"]?(?::(?: |$)|$)", text, re.MULTILINE)
    return {*keys, *re.findall(r"[\w:.-]+", aliases)}


# Yarn, pnpm and Bun also run a dependency's program by name, so there a name must look like a script's.
_LIKE_A_SCRIPT = r"(?= +(?:[\w-]+:\w|(?:test|build|dev|lint|format|typecheck|e2e|coverage)(?![\w-])))"
_PACKAGE = r"(?: +(?:--filter|-F|--workspace|-w|--prefix|--dir|-C)[ =]\S+| +-r)*"

RUNNERS = (
    ScriptRunner(
        rf"(?:npm|pnpm){_PACKAGE} run(?:-script)?{_PACKAGE}|npm(?= +test\b)"
        rf"|(?:yarn(?: workspace \S+)?(?: run)?|pnpm{_PACKAGE}|bun run){_LIKE_A_SCRIPT}",
        "package.json",
        regex(r"package\.json"),
        "script",
        _keys("scripts"),
    ),
    ScriptRunner("make", "Makefile", regex(r"(?:GNU)?[Mm]akefile"), "target", _targets),
    ScriptRunner("just", "justfile", regex(r"\.?[Jj]ustfile"), "recipe", _recipes),
    ScriptRunner("task", "Taskfile.yml", regex(r"[Tt]askfile(?:\.dist)?\.ya?ml"), "task", _tasks),
    ScriptRunner(
        "deno task", "deno.json", regex(r"(?:deno|package)\.jsonc?"), "task", _keys("tasks", "scripts")
    ),
    ScriptRunner(
        "composer run(?:-script)?", "composer.json", regex(r"composer\.json"), "script", _keys("scripts")
    ),
)
_SEPARATOR = regex(r"&&|\|\||[;|]")
_LEAD = regex(r"[\s($>]*(?:[A-Z_]+=\S* +)*(?:(?:uv|poetry) run |npx )?")
# Flags, variables or paths may follow the name. More words make it prose, as in "make sure that".
_NAME = r"(?P<name>[A-Za-z][\w:-]{0,60}\w)(?:\)?\s*$| +(?:[-#>]|\S*[=/.]\w))"
_CALLS = [(runner, regex(rf"(?:{runner.call}) +{_NAME}")) for runner in RUNNERS]


class ScriptCall(NamedTuple):
    line: int
    runner: ScriptRunner
    name: str
    """Of the script or target."""
    written: str


def commands_in(passage: Passage) -> Iterator[tuple[int, str]]:
    """Each with its line, from a shell block or from code spans."""
    lines = list(passage.numbered()) if passage.is_shell else []
    has_code = passage.kind != "fence" and "`" in passage.text
    for start, end, code, target in passage.inline.spans if has_code else ():
        if " " in code and target is None and not casts_doubt(" ".join(passage.around(start, end))):
            lines.append((passage.line_at(start), code))
    for line, text in lines:
        for part in _SEPARATOR.split(f" {text[:500]}".partition(" #")[0]):
            yield line, _LEAD.sub("", part, count=1)


def script_calls(passages: Iterable[Passage]) -> list[ScriptCall]:
    """The first use of each."""
    firsts: dict[tuple[ScriptRunner, str], ScriptCall] = {}
    for passage in passages:
        is_planned = not passage.scope.set_aside_by or passage.section.within(sections.DONE)
        if not is_planned or passage.section.within(sections.COMMENTARY):
            continue
        for line, command in commands_in(passage):
            for runner, call in _CALLS if command[:1].islower() else ():
                if (match := call.match(command)) and "--if-present" not in command:
                    found = ScriptCall(line, runner, match["name"], command[: match.end("name")])
                    firsts.setdefault((runner, found.name), found)
    return list(firsts.values())
