"""The tools that run a project's own scripts by name, and the files that give those names."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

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

RUNNERS = (
    ScriptRunner(
        rf"(?:npm|pnpm) run(?:-script)?|npm(?= +test\b)|(?:yarn(?: run)?|pnpm|bun run){_LIKE_A_SCRIPT}",
        "package.json",
        re.compile(r"package\.json"),
        "script",
        _keys("scripts"),
    ),
    ScriptRunner("make", "Makefile", re.compile(r"(?:GNU)?[Mm]akefile"), "target", _targets),
    ScriptRunner("just", "justfile", re.compile(r"\.?[Jj]ustfile"), "recipe", _recipes),
    ScriptRunner("task", "Taskfile.yml", re.compile(r"[Tt]askfile(?:\.dist)?\.ya?ml"), "task", _tasks),
    ScriptRunner(
        "deno task", "deno.json", re.compile(r"(?:deno|package)\.jsonc?"), "task", _keys("tasks", "scripts")
    ),
    ScriptRunner(
        "composer run(?:-script)?", "composer.json", re.compile(r"composer\.json"), "script", _keys("scripts")
    ),
)
