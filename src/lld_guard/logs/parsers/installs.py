"""Why a package manager could not install: a missing version, a conflict or a stale lock file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, Standing
from lld_guard.patterns import regex

_MISSING, _CONFLICT, _STALE = "package-missing", "package-conflict", "lock-file-stale"
_ADVICE = {
    _MISSING: "Correct the package's name, or ask for a version that exists.",
    _CONFLICT: "Choose versions that agree with each other. Do not force the install.",
    _STALE: "Run `{}` and commit the lock file.",
}


class _Refusal(NamedTuple):
    tool: str
    code: str
    start: str
    """How its line starts. It is a trigger too."""
    more: str = "(?!)"
    """How the lines that belong to it start."""
    command: str = ""


_NPM = "npm (?:ERR!|error)"
_REFUSALS = (
    _Refusal("npm", _MISSING, f"{_NPM} (?:notarget No matching version|404 Not Found - GET)"),
    _Refusal("npm", _CONFLICT, f"{_NPM} ERESOLVE ", f"{_NPM}(?! Fix the)"),
    _Refusal("npm", _STALE, f"{_NPM} `npm ci` can only", f"{_NPM}(?: Invalid| Missing|$)", "npm install"),
    _Refusal("pnpm", _MISSING, "ERR_PNPM_(?:NO_MATCHING_VERSION|FETCH_404)"),
    _Refusal("pnpm", _STALE, r"ERR_PNPM_(?:OUTDATED_)?LOCKFILE", r"$|Note |  |[*] ", "pnpm install"),
    _Refusal("yarn", _MISSING, "error Couldn't find (?:any versions for|package) "),
    _Refusal("yarn", _STALE, "error Your lockfile needs to be updated", command="yarn install"),
    _Refusal("yarn", _STALE, "➤ YN0028: (?:│ )?The lockfile would have", command="yarn install"),
    _Refusal("pip", _MISSING, "ERROR: Could not find a version that ", "ERROR: No matching distribution"),
    _Refusal("pip", _CONFLICT, "ERROR: Cannot install [^\n]* conflicting", "$|The conflict is|  "),
    _Refusal("uv", _CONFLICT, "× No solution found when|error: No solution found when", "  "),
    _Refusal("uv", _STALE, "The lockfile at `uv|error: The lockfile at `uv", command="uv lock"),
    _Refusal("poetry", _STALE, r"pyproject\.toml changed significantly since", command="poetry lock"),
    _Refusal("apt", _MISSING, "E: (?:Unable to locate package|Package '|Version ')"),
    _Refusal("bundler", _MISSING, "Could not find gem '"),
    _Refusal("composer", _CONFLICT, "Your requirements could not be resolved", "$|  "),
)
_LABEL = regex(rf"^(?:{_NPM}(?: notarget)?|\W*ERR_PNPM_\w+\W*|(?:ERROR|error|E):?|×|➤ YN\d+:)(?: |$|(?<=\s))")
# The versions on offer change with every release, and the registry's address with the machine.
_VOLATILE = regex(r" \(from versions: (?!none).*|(?<=GET )\S+?//[^/]+/")
_BOILERPLATE = regex(r"\s*(?:node_modules/|Note that in CI)")


def read(cursor: Cursor) -> Iterator[Failure]:
    line = (cursor.peek() or "").strip()
    if refusal := next((each for each in _REFUSALS if re.match(each.start, line)), None):
        cursor.skip()
        lines = [line, *cursor.take_while(re.compile(refusal.more).match)]
        first, *rest = (_VOLATILE.sub("", _LABEL.sub("", each)) for each in lines)
        detail = [each for each in rest if each.strip() and not _BOILERPLATE.match(each)]
        # Every conflict opens with the same words, so the message takes in the packages.
        if refusal.code == _CONFLICT and refusal.tool != "pip":
            telling = [each for each in detail if re.search(r"Found: |^peer|Because| requires ", each)][:2]
            first = "; ".join([first.rstrip(".:"), *map(str.strip, telling)])
            detail = [each for each in detail if each not in telling]
        advice = _ADVICE[refusal.code].format(refusal.command)
        yield Failure(
            refusal.tool, first, refusal.code, detail=detail, standing=Standing.CLOSING, guidance=advice
        )


PARSER = Parser(
    tuple(dict.fromkeys(refusal.tool for refusal in _REFUSALS)),
    read,
    # pnpm sets its code between thin spaces.
    starts="|".join([*(refusal.start for refusal in _REFUSALS), "\u2009ERR_PNPM_"]),
)
