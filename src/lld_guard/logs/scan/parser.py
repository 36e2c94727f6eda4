"""What a parser is, and what it gives."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from lld_guard.findings import Severity, plural
from lld_guard.logs.results import UNEXPLAINED
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.patterns import regex

NUMBER = r"[0-9]{1,9}"
LOCATION = rf"(?P<file>\S.{{0,500}}?):(?P<line>{NUMBER})(?::(?P<column>{NUMBER}))?"
"""`file:line` or `file:line:column`, for `Place.of`."""
PLACE_AND_MESSAGE = regex(rf"{LOCATION}: (?P<message>.*)")
ARROW_TO_PLACE = regex(rf" *--> {LOCATION}$")

_SEVERITIES = {
    word: level
    for level, words in (
        (Severity.ERROR, "error err e fatal"),
        (Severity.WARNING, "warning warn w"),
        (Severity.NOTICE, "notice note n info information informational i hint help h none ignore"),
    )
    for word in words.split()
}

_TOTALS_DISAGREE = (
    "The counts and the cases of the report disagree. Look for a crash in the tool's own output."
)


def after_file(ending: str) -> str:
    """The start of an `after_colon` trigger: a line, and perhaps a column, of a file with this ending."""
    return rf"\d(?<={ending}:\d)[\d:]*+(?<=:) "


class Place(NamedTuple):
    """A location as the tool printed it."""

    file: str
    line: int | None = None
    column: int | None = None
    within: str = ""
    """The likely directory of a tool that prints only the end of a path."""

    @classmethod
    def of(cls, match: re.Match[str], within: str = "", file: str = "") -> "Place":
        """From the groups `file`, `line` and `column`. Give `file` if another line has named it."""
        said = match.groupdict()
        return cls(
            file or said.get("file") or "", number(said.get("line")), number(said.get("column")), within
        )


class Standing(Enum):
    FIRM = auto()
    CERTAIN = auto()
    """The tool's own framing surrounds it, so it counts even amid a test run."""
    DOUBTFUL = auto()
    """It lacks what the real tool adds, so it is only a warning if a test run ends after it."""
    LOGGED = auto()
    """Programs also print this and carry on, so it counts only outside a test run and a step that passed."""
    ECHO = auto()
    """Test runners repeat their failures in this form, so it counts only if they reported none."""
    STUB = auto()
    """A first mention of a failing test. It counts only if no full report on that test follows."""
    CLOSING = auto()
    """A build tool's last word. It counts as a logged error does, and the lines before it may say more."""
    POINTER = auto()
    """It says where a command failed but not why, so it only lends its place to the step's own lines."""
    RETRIED = auto()
    """It only names a test that has passed on retry, whose failures so far are then warnings."""


@dataclass(slots=True)
class Failure:
    """A problem in the tool's own words, before paths are resolved and text is redacted and cut."""

    tool: str
    message: str
    code: str = ""
    severity: Severity = Severity.ERROR
    places: Sequence[Place] = ()
    """Innermost first. The first that lies in the project is reported."""
    detail: Sequence[str] = ()
    test: str | None = None
    suite: str = ""
    """The test's file or package, as its runner takes it on the command line."""
    identity: str = ""
    """Set where a runner reports one failure several times in different words."""
    standing: Standing = Standing.FIRM
    guidance: str = ""
    """How to fix it, where the parser knows better than the tables. Agents obey it: never quote the log."""
    shortfall: float | None = None
    """How far a figure is from its threshold. The numbers in `message` then stay out of the fingerprint."""
    trigger_line: str = ""
    """The line at which its parser began. The scanner sets it."""

    @classmethod
    def of(cls, tool: str, match: re.Match[str], detail: Sequence[str] = (), file: str = "") -> "Failure":
        """From the groups `message`, `code` and `severity`, and those of its place."""
        said, place = match.groupdict(), Place.of(match, file=file)
        level = severity(said.get("severity"))
        return cls(
            tool, said["message"], said.get("code") or "", level, [place] if place.file else [], detail
        )


class Target(NamedTuple):
    """A failing test, or with no `test` a whole suite."""

    suite: str
    test: str | None


class BrokenReportError(Exception):
    """A report is cut off or malformed. The failures before that point still count."""


@dataclass(frozen=True, slots=True)
class Parser:
    """`read` is called only at a line that a trigger matches. It takes the lines of what it reports, and
    leaves the cursor alone if the line is not its own after all.

    Triggers are regular expressions without capturing groups. All are joined into two searches, so they
    are cheap as long as each alternative opens with a literal or `\\d`, and seldom matches in vain.
    """

    tools: tuple[str, ...]
    read: Callable[[Cursor], Iterable[Failure]]
    starts: str = ""
    """Trigger: how a line starts, after its indentation."""
    after_colon: str = ""
    """Trigger: what follows a colon anywhere in a line, except after a digit, as in a time."""
    opens: str = ""
    """How the first line of a test run starts. What tests print during a run is not a failure."""
    closes: str = ""
    """How the line with a test run's totals starts."""
    running: str = ""
    """For a runner that does not announce its start: how a line starts that shows it to be running."""
    group_ends: str = ""
    """For such a runner, if it has no totals: how the line starts that ends a group of its tests."""
    rerun: Callable[[Sequence[Target]], str] | None = None
    only_for: str = ""
    """For lines that any program might print: the parser runs only if the step's name matches this."""


class MemoryBudget:
    """Bounds what a parser holds back while it waits for a later line."""

    def __init__(self) -> None:
        self.left = 3_000_000

    def admits(self, *texts: str) -> bool:
        self.left -= 500 + sum(len(text) + 50 for text in texts)
        return self.left > 0


def number(value: object) -> int | None:
    """A line or column. Tools write 0 for "none"."""
    text = str(value).removesuffix(".0")
    return (int(text) or None) if text.isascii() and text.isdigit() and len(text) < 10 else None


def severity(word: object, default: Severity = Severity.ERROR) -> Severity:
    """What a tool's word for a level means, or `default` if the word is missing or unknown."""
    return _SEVERITIES.get(word.strip().lower(), default) if isinstance(word, str) else default


def unlisted_failures(tool: str, counts: Iterable[object]) -> Iterator[Failure]:
    """For the totals of a report that lists no failure. If they count one, the report never passes."""
    if total := sum(number(count) or 0 for count in counts):
        message = f"the report counts {plural(total, 'failure')}, but lists none"
        yield Failure(tool, message, UNEXPLAINED, guidance=_TOTALS_DISAGREE)
