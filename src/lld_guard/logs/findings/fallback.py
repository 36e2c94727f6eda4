"""Finds the telling lines of output that no parser explains."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lld_guard.findings import Finding, fingerprint
from lld_guard.logs.findings.fingerprints import steady
from lld_guard.logs.findings.paths import Paths
from lld_guard.logs.findings.wording import to_finding
from lld_guard.logs.input.lines import cut_line
from lld_guard.logs.input.steps import Step
from lld_guard.logs.parsers.shared import js_errors
from lld_guard.logs.results import UNEXPLAINED, UNKNOWN_TOOL
from lld_guard.logs.scan.parser import NUMBER, Failure, Place
from lld_guard.redact import redact

_SHOWN = 8
_TAIL = 8192
_STACK = 30

_FAILING_START = (
    r"[Ee]rror(?:\[\w+\])?[:!]|ERROR\b|[Ff]atal(?: error)?:|FATAL\b|FAIL(?:ED|URE)?\b|E: |panic:"
    r"|\[(?:ERROR|FATAL|FAIL|error)\]|npm (?:ERR!|error)|BUILD FAIL|CMake Error|Segmentation fault|Killed\n"
    r"|g?make(?:\[\d+\])?: \*\*\*|Exception in thread|Failed to |│ Error:|error [A-Z]|Aborted\b"
    r"|[✖✗✘❌⨯](?![^\n]*\(0 errors)|not ok \d(?![^\n]*# TODO)|Oops! |Undefined symbols"
)
_FAILING_AFTER_COLON = (
    r" (?:(?:command )?not found\n|Permission denied|No such file or directory|(?:fatal )?error:)"
)
# Whole blocks are searched only for these, and the first letter is tested before the long choice.
_SIGN = re.compile(rf"\n[ \t]*+(?=[A-FKOSUefgmnp\[│✖✗✘❌⨯])(?:{_FAILING_START})")
_CLUE = ": error:"
_FAILING = re.compile(
    rf"^\s*+(?:{_FAILING_START}|[\w.]*(?:Error|Exception): )|:{_FAILING_AFTER_COLON}"
    r"|\b[1-9]\d*+ (?:\w++ )?(?:failed|failing|failures?|errors?|offenses?)\b"
    r"(?! (?!in|found|detected|gen)\w)"
    r"|\b(?i:exit(?:ed|ing)?(?: with)?(?: exit)? (?:code|status):? [1-9])"
    r"|\b(?i:(?:build|tests?|validation|command|check|compilation) failed)"
    r"|\b(?<!\b0 )(?:FAILED|[Ff]ailed)[.!]?\n"
    r"|(?:Failures|Errors|Failed): +[1-9]|^# fail +[1-9]|Code style issues|Would reformat|too many warnings"
    r"|threshold .{0,40}not met|does not meet .{0,20}threshold"
    r'|severity"?[=:] ?"error"|"(?:errorCount|failures|numFailedTests|unexpected)": ?[1-9]'
)
_PASSING = re.compile(
    r"(?i)\b\d++ (?:\w++ )?(?:pass(?:ed|ing)|flaky)\b"
    r"|\b(?:0|no) (?:errors|failures|failed|issues|problems)\b"
    r"|\bfail 0\b|\bsuccess(?:ful(?:ly)?)?\b|\bsucceeded\b|\b(?:checks|tests) passed\b|\bis valid\b"
    r"|^(?:ok(?! \d)|pass|passed|# ok)\b|^\s*Finished `"
)
_TELLING = re.compile(
    r"(?i)\b(?:errors?|fail(?:ed|ure|s)?|fatal|exception|denied|refused|cannot|can't|could not|unable to"
    r"|not found|invalid|missing|expected|timed out|no such|no files|violat\w+|warn)\b|\.\w{1,8}:\d"
)
# These say only that something failed.
_GENERIC = re.compile(
    r"\s*+(?:g?make(?:\[\d+\])?: \*\*\* \[|error Command failed|ELIFECYCLE|Oops! "
    r"|.{0,30}exit(?:ed with)? code"
    r"|npm (?:ERR!|error) (?:code|errno|Lifecycle|workspace|location|Exit status)\b"
    r"|\[ERROR\] (?:To see|Re-run|For more|\[Help|-> \[Help))"
)
_NOISE = re.compile(
    r"\s*+(?:> |at |[✓✔√] |ok \d|PASS |test .* ok$|.* PASSED\b|(?:\[ERROR\])?[\W_]*+$"
    r"|(?:Download|Compil|Collect)(?:ing|ed) (?!with)"
    r"|npm (?:warn|WARN|notice|(?:ERR!|error)(?:$| +(?:A complete log|Log files|path |command |\S*_logs))))"
)
_PLACE = re.compile(
    rf"(?<![\w/.:-])(?P<file>[\w./-]+\.(?!(?:com|org|net|io|dev|local):)[A-Za-z]\w{{0,7}}):(?P<line>{NUMBER})"
    rf"(?::(?P<column>{NUMBER}))?"
)


class Witness:
    """Watches a step's blocks go by, and keeps the few that could explain a failure."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self._suspect = ""
        self._tail = ""
        """The end of what came after `_suspect`."""

    def watch(self, block: str) -> None:
        if _CLUE in block or _SIGN.search("\n" + block):
            self._suspect, self._tail = self._end() + block, ""
        else:
            self._tail = (self._tail + block[-2 * _TAIL :])[-2 * _TAIL :]

    @property
    def is_blank(self) -> bool:
        return not (self._suspect or self._tail.strip() or self.step.exit_code)

    @property
    def suspicion(self) -> tuple[bool, bool, bool]:
        """Ranks the steps of a job by how likely each is to be the one that failed."""
        return bool(self.step.exit_code), bool(self.step.marked), bool(self.step.name)

    def plainly_failed(self) -> bool:
        """Whether the runner says so, or the last word on the matter is one of failure."""
        if self.step.exit_code:
            return True
        if self.step.passed:
            return False
        for line in reversed(self._text()):
            if line in self.step.marked:
                return True
            if _NOISE.match(line) and not line.startswith("PASS"):
                continue
            if _FAILING.search(line + "\n"):
                return True
            if _PASSING.search(line):
                return False
        return bool(self.step.marked)

    def finding(self, paths: Paths) -> Finding:
        text = redact("\n".join(self._text())).split("\n")
        lines = [line for line in dict.fromkeys(text) if not _NOISE.match(line)]
        failing = [*map(redact, self.step.marked)] or [line for line in lines if _FAILING.search(line + "\n")]
        telling = [line for line in lines if _TELLING.search(line) and not _GENERIC.match(line)]
        causes = ([line for line in failing if not _GENERIC.match(line)] or telling)[-_SHOWN:]
        shown = _around(lines, causes) if causes else lines[-_SHOWN:]
        said = causes or [line for line in shown if not _GENERIC.match(line)][-1:] or shown[-1:]
        exited = f"Exited with code {self.step.exit_code}" if self.step.exit_code else "Failed"
        message = said[0] if said else f"{exited}, and the output does not say why."
        stack = text[text.index(message) :][:_STACK] if message in text else []
        places = [Place.of(match) for line in causes if (match := _PLACE.search(line))][:1]
        places += filter(None, map(js_errors.frame, stack))
        detail = [line for line in shown if line != message]
        finding = to_finding(Failure(UNKNOWN_TOOL, message, UNEXPLAINED, places=places, detail=detail), paths)
        # Nothing is known about this tool's numbers, so none of them is trusted to stay the same.
        words = {re.sub(r"\d+", "#", steady(paths.shorten(line))) for line in said}
        return replace(finding, fingerprint=fingerprint(UNEXPLAINED, *sorted(words)))

    def _end(self) -> str:
        text = self._tail or self._suspect
        return text if len(text) < _TAIL else text[-_TAIL:].partition("\n")[2]

    def _text(self) -> list[str]:
        text = self._suspect + (self._end() if self._tail else "")
        return [cut_line(line) for line in text.split("\n")]


def silent(paths: Paths) -> Finding:
    """For a failure that left nothing to read."""
    return Witness(Step()).finding(paths)


def named(finding: Finding, source: str) -> Finding:
    """Say which of several logs this is about."""
    return replace(finding, message=f"{redact(source)}: {finding.message}")


def _around(lines: Sequence[str], causes: Sequence[str]) -> list[str]:
    """The causes; then, as room allows, what follows the first and the telling lines before it."""
    wanted = set(causes)
    chosen = [index for index, line in enumerate(lines) if line in wanted]
    first = chosen[0] if chosen else len(lines)
    earlier = [index for index in range(first - 1, max(-1, first - 40), -1) if _TELLING.search(lines[index])]
    order = dict.fromkeys([*chosen, *range(first, min(first + 4, len(lines))), *earlier])
    return [lines[index] for index in sorted(list(order)[: _SHOWN + 2])]
