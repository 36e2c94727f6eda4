"""The goal that failed a Maven build, whichever plugin it belongs to, and faults in a POM."""

import re
from collections.abc import Iterator

from lld_guard.logs.input.cleaning import cut_line
from lld_guard.logs.parsers.gates import coverage
from lld_guard.logs.parsers.jvm import verdicts
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place
from lld_guard.patterns import regex

_GOAL = regex(
    r"\[ERROR\] Failed to execute goal (?:[^\s:]+:(?P<plugin>[^\s:]+):[^\s:]+:(?P<goal>\S+) (?:\(.*?\) )?)?"
    r"on project [^\s:]+: (?P<message>.*)"
)
_POM = regex(r"\[ERROR\] +The project .*\((?P<file>.+)\) has \d+ errors?$")
_POM_FAULT = regex(rf"\[ERROR\] {{4,}}(?P<message>.*?)(?: @ .*line (?P<line>{NUMBER}), column \d+.*)?$")
_MORE = regex(r"\[ERROR\](?! (?:-> \[Help|To see the full|Failed to execute goal))")
_RULE = regex(r"Rule \d+: [\w.]+\.(?P<name>\w+) failed with message:\n(?P<words>(?:(?!\[[A-Z]+\]).*\n)+)")
_MOST_LOGGED = 6
_HELP = regex(r" ?-> \[Help \d+\]$")
# These goals list their faults in forms that other parsers read.
_LISTS = regex(r"(?i)compil|surefire|failsafe")


def read(cursor: Cursor) -> Iterator[Failure]:
    if pom := cursor.take_if(_POM):
        while fault := cursor.take_if(_POM_FAULT):
            place = Place.of(fault, file=pom["file"])
            yield Failure("maven", _HELP.sub("", fault["message"]), "invalid-pom", places=[place])
        return
    goal = _GOAL.match(cursor.peek() or "")
    if not goal or _LISTS.search(f"{goal['plugin']} {goal['goal']}"):
        return
    logged = _logged_errors(cursor.history())
    cursor.skip()
    if "Coverage checks have not been met" in goal["message"]:
        yield from coverage.jacoco(cursor.history())
        return
    if goal["goal"] == "enforce" and "Look above" in goal["message"]:
        for rule in _RULE.finditer(cursor.history()):
            message, *detail = map(cut_line, rule["words"].strip().split("\n"))
            yield Failure("maven", message, rule["name"], detail=detail)
        return
    more = [] if _HELP.search(goal["message"]) else cursor.take_while(_MORE.match)
    lines = [_HELP.sub("", line.removeprefix("[ERROR]")) for line in (goal["message"], *more)]
    said = [line for line in lines if line.strip()] or [""]
    # Maven chains the causes on one line, which may be too long to show whole. The last is the root.
    first, *causes = re.split(r"(?<=\S): (?=(?:Failed to|Could not|The following) )", said[0])
    plugin = re.sub(r"^maven-|(?:-maven)?-plugin$", "", goal["plugin"] or "")
    code = f"{plugin}:{goal['goal']}" if plugin else "dependencies"
    pieces = [piece for cause in causes for piece in re.split(r"(?<=\)): ", cause)]
    chain = [first, *pieces, *said[1:], *logged]
    # A goal that lists its faults has said more there than in its last word.
    listed = [line for line in logged if line.startswith("* ")]
    root = listed[0] if listed else pieces[len(causes) - 1] if causes else first
    verdict = Failure("maven", root.removeprefix("* "), code, detail=[line for line in chain if line != root])
    yield from verdicts.failures(verdict, lines, "mvn spotless:apply")


def _logged_errors(history: str) -> list[str]:
    """What the last goal logged as it ran, which often says more than its closing message."""
    _, started, output = history.rpartition("\n[INFO] --- ")
    lines = re.findall(r"\n\[ERROR\] +(\S.*)", output.partition("BUILD FAILURE")[0]) if started else []
    return [cut_line(line) for line in dict.fromkeys(lines)][:_MOST_LOGGED]


PARSER = Parser(("maven",), read, starts=r"\[ERROR\] (?:Failed to execute goal |  The project )")
