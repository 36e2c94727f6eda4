"""Ant: its JUnit and Checkstyle tasks, and why the build failed. Gradle runs Checkstyle through Ant."""

import re
from collections.abc import Iterator

from lld_guard.logs.parsers.jvm import surefire, verdicts
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import LOCATION, NUMBER, Failure, Parser, Standing
from lld_guard.patterns import regex

_CASE = regex(r"\s*\[junit\] Testcase: (?P<name>.+?)(?:\((?P<owner>[\w.$]+)\):\s.*| took [\d.,]+ sec)$")
_BODY = regex(r"\s*\[junit\](?! Test(?:case:|suite:| \S+ FAILED))")
_LABEL = regex(r"\s*\[junit\] ?")
_SUITE = regex(r"(?s:.*)\[junit\] Testsuite: (?P<owner>\S+)")
_RUNNING = regex(r"\s*\[junit(?:launcher)?\] Running (?P<owner>[\w.$]+)$")
_TOTALS = regex(r".* Tests run: \d+, .*(?:Failures|Errors): [1-9]")
_STYLE = regex(
    rf"\s*\[(?:ant:)?checkstyle\] \[(?P<severity>\w+)\] {LOCATION}: (?P<message>.*) \[(?P<code>\w+)\]$"
)
_CALL = regex(rf"(?P<file>.+\.xml):(?P<line>{NUMBER}): (?P<message>.*)")
_END = regex(r"$|Total time: |\s+at ")


def read(cursor: Cursor) -> Iterator[Failure]:
    if style := cursor.take_if(_STYLE):
        yield Failure.of("checkstyle", style)
    elif case := cursor.take_if(_CASE):
        yield _test(case, cursor)
    elif _TOTALS.match(cursor.peek() or "") and (suite := _RUNNING.match(cursor.behind(1)[0])):
        cursor.skip()
        message = "tests of this class failed; Ant wrote why to its report"
        yield Failure("ant-junit", message, test=suite["owner"], standing=Standing.ECHO)
    elif cursor.peek() == "BUILD FAILED" and _CALL.match(cursor.ahead(2)[1]):
        cursor.skip()
        lines = cursor.take_until(_END) or [""]
        # Each target that called the failing one comes first.
        index, call = [(index, call) for index, line in enumerate(lines) if (call := _CALL.match(line))][-1]
        said = [call["message"], *lines[index + 1 :]]
        if not said[0].rstrip(".!").endswith("failed"):
            yield from verdicts.failures(Failure.of("ant", call, said[1:]), said)


def _test(case: re.Match[str], cursor: Cursor) -> Failure:
    suite = case if case["owner"] else _SUITE.match(cursor.history())
    lines = [_LABEL.sub("", line, 1) for line in cursor.take_while(_BODY.match)]
    # The message is printed alone, and then again with its exception.
    start = next((index for index, line in enumerate(lines) if surefire.EXCEPTION.match(line)), 0)
    return surefire.failure(
        "ant-junit", lines[start:], f"{suite['owner']}.{case['name']}" if suite else case["name"]
    )


PARSER = Parser(
    ("ant", "ant-junit", "checkstyle"),
    read,
    starts=r"BUILD FAILED\n|\[ant:checkstyle\] |\[checkstyle\] "
    r"|\[junit(?:launcher)?\] Tests run: \d++, Failures: (?:[1-9]|0, Errors: [1-9])"
    r"|\[junit\] Testcase: [^\n]*+(?:(?<=FAILED)|(?<=ERROR)|\n *+\[junit\] \t[FC])",
)
