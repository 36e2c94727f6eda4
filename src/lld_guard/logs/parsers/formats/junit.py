"""JUnit XML, from any test runner or linter."""

import re
from collections.abc import Hashable, Iterator

from lld_guard.logs.input.cleaning import clean, cut_line, lines_of
from lld_guard.logs.parsers.jvm import surefire
from lld_guard.logs.parsers.shared import js_errors, python_errors, retries, xml_stream
from lld_guard.logs.results import UNEXPLAINED
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, number, unlisted_failures
from lld_guard.patterns import regex

_PYTHON = regex(r"(?m)^E  |^\S.*\.py:\d+: |^(?: *\+ Exception Group )?Traceback \(")
_THROWN = regex(r"\s*(?:cause: )?\w*Error(?: \[\w+\])?: ")
_LINTED = regex(rf"line (?P<line>{NUMBER}), col (?P<column>{NUMBER})")
_ANY_PLACE = regex(rf"(?<![\w./\\-])(?P<file>[\w./\\-]+\.[a-z]{{1,5}}):(?P<line>{NUMBER})")
# JUnit 5 names the cases of every parameterised method alike, so these names do not tell tests apart.
_NUMBERED = regex(r"\[\d+\] |repetition \d+ of ")
_FAILED = ("failure", "error", "flakyFailure", "flakyError")
_OUTCOMES = (*_FAILED, "skipped")
_MOST_OUTCOMES = 10


def read(cursor: Cursor) -> Iterator[Failure]:
    yield from _failsafe_summary(cursor)
    yield from retries.final_failures(_attempts(cursor), cursor.has_passed)


def _failsafe_summary(cursor: Cursor) -> Iterator[Failure]:
    """Maven writes this file of totals among its reports."""
    fields = ("failures", "errors", "failureMessage")
    for summary in xml_stream.records(cursor, "failsafe-summary", ("failsafe-summary",), fields, "Failsafe"):
        yield from unlisted_failures("junit", (summary.fields.get(tag, "").strip() for tag in fields[:2]))
        said = xml_stream.lines(summary, "failureMessage")
        if said or summary.attributes.get("timeout") == "true":
            yield Failure("junit", said[0] if said else "the tests timed out", UNEXPLAINED)


def _attempts(cursor: Cursor) -> Iterator[retries.Attempt]:
    stack = None
    outcomes: list[xml_stream.Element] = []
    explained = set[xml_stream.Element]()
    wanted = ("testsuites", "testsuite", "testcase", "stackTrace", *_OUTCOMES)
    for element in xml_stream.elements(cursor, "testsuites?", wanted, "JUnit"):
        attempts: list[retries.Attempt] = []
        if element.tag == "stackTrace":
            stack = element
        elif element.tag in _OUTCOMES:
            if stack and stack.parent is element:
                element.text = stack.text
            if element.parent and element.parent.tag != "testcase":
                attempts += _attempt(element.parent, [element])
            elif len(outcomes) < _MOST_OUTCOMES or _weight(element) > max(map(_weight, outcomes)):
                outcomes.append(element)
        elif element.tag == "testcase":
            # A test case counts once, by its weightiest outcomes.
            weightiest = [each for each in outcomes if _weight(each) == max(map(_weight, outcomes))]
            attempts += _attempt(element, weightiest) if outcomes else _by_status(element)
            outcomes = []
        elif element not in explained:
            totals = map(element.attributes.get, ("failures", "errors"))
            attempts += (retries.Attempt(None, failure) for failure in unlisted_failures("junit", totals))
        explained.discard(element)
        if any(attempt.failure for attempt in attempts) or element.tag in _FAILED:
            explained.update(each for each in element.ancestors() if each.tag != "testcase")
        yield from attempts


def _by_status(case: xml_stream.Element) -> Iterator[retries.Attempt]:
    status = case.attributes.get("status", "").lower()
    if status in ("fail", "failed", "failure", "error"):
        yield from _attempt(case, [case])
    elif status not in ("notrun", "disabled", "skipped"):
        yield retries.Attempt(_key(case), None)


def _weight(outcome: xml_stream.Element) -> int:
    if outcome.tag == "skipped":
        return 3 if outcome.attributes.get("type") == "todo" else 0
    return 1 if outcome.tag.startswith("flaky") else 2


def _key(case: xml_stream.Element) -> Hashable:
    name, owner, file, line = map(case.attributes.get, ("name", "classname", "file", "line"))
    return (case.parent, name, owner, file, line) if name and not _NUMBERED.match(name) else None


def _attempt(case: xml_stream.Element, problems: list[xml_stream.Element]) -> Iterator[retries.Attempt]:
    problem = problems[0]
    if problem.tag == "skipped" or problem.attributes.get("type") in ("todo", "subtestsFailed"):
        return
    suite = case.parent.attributes if case.parent else {}
    failure, *others = (_failure(suite, case.attributes, p.attributes, clean(p.text)) for p in problems)
    also = dict.fromkeys(f"also: {other.message}" for other in others if other.message != failure.message)
    failure.detail = [*also, *failure.detail]
    yield retries.Attempt(_key(case), retries.flaky(failure) if problem.tag.startswith("flaky") else failure)


def _failure(suite: dict[str, str], case: dict[str, str], problem: dict[str, str], text: str) -> Failure:
    name, owner = case.get("name", "").strip(), case.get("classname", "").strip()
    said = lines_of(problem.get("message", ""))[:200]
    lines = [cut_line(line) for line in text.strip("\n").split("\n")] if text.strip() else said
    paths = filter(_is_path, (owner, suite.get("name", ""), name if "/" in name else ""))
    file = case.get("file") or suite.get("file") or next(paths, "")
    if _PYTHON.search(text) or suite.get("name") == "pytest":
        failure = python_errors.failure("junit", lines)
        name, file = _python_name(owner, name, file)
    elif any(map(surefire.FRAME.match, lines)):
        name = f"{owner}.{name}" if owner else name
        failure = surefire.failure("junit", lines, name)
    else:
        failure = _other(lines, said[0], file)
        if owner and not _is_path(owner) and owner not in name and owner != "test" and "/" not in owner:
            name = f"{owner} > {name}"
    failure.test, failure.suite = name or None, file
    failure.code = failure.code or problem.get("type", "").rpartition(".")[2]
    failure.places = [*failure.places, Place(file, None if failure.places else number(case.get("line")))]
    return failure


def _other(lines: list[str], said: str, file: str) -> Failure:
    """JavaScript's runners, and whatever else gives a message and perhaps a place."""
    # node:test wraps the real error, and Playwright and Mocha put a title or the message ahead of it.
    starts = [index for index, line in enumerate(lines) if _THROWN.match(line)]
    causes = [index for index in starts if lines[index].startswith("  cause: ")]
    first, *rest = lines[next(iter(causes or starts), 0) :]
    failure = js_errors.failure("junit", [first.removeprefix("  cause: "), *rest])
    if not any(place.line for place in failure.places):
        linted = next(filter(None, map(_LINTED.search, lines)), None)
        places = [Place.of(linted, file=file)] if linted else []
        # A path may hold spaces, so the test's own file is looked for by name.
        own = re.compile(rf"\s*(?P<file>{re.escape(file)}):(?P<line>{NUMBER})")
        places += (Place.of(match) for line in lines if (match := own.match(line) or _ANY_PLACE.search(line)))
        failure.places = places
        if said and not failure.code:
            failure.detail = [line for line in (failure.message, *failure.detail) if said not in line]
            failure.message = said
    return failure


def _is_path(name: str) -> bool:
    return bool(re.search(r"\.(?:[cm]?[jt]sx?|py|rb|php|go|rs|ya?ml|json|vue)$", name))


def _python_name(owner: str, name: str, file: str) -> tuple[str, str]:
    """pytest writes `tests/test_a.py::Cart` as `tests.test_a.Cart`."""
    parts = (owner or name).split(".")
    count = next((index for index, part in enumerate(parts) if index and part[:1].isupper()), len(parts))
    file = file or "/".join(parts[:count]) + ".py"
    return ("::".join([file, *parts[count:], name]) if owner else ""), file


PARSER = Parser(("junit",), read, starts=xml_stream.root_trigger("(?:testsuite|failsafe-summary)"))
