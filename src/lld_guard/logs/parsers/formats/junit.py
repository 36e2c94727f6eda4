"""JUnit XML, from any test runner or linter."""

import re
from collections.abc import Hashable, Iterator

from lld_guard.findings import Severity, plural
from lld_guard.logs.input.cleaning import clean
from lld_guard.logs.input.lines import cut_line
from lld_guard.logs.parsers.jvm import surefire
from lld_guard.logs.parsers.shared import js_errors, python_errors, retries, xml_stream
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, number

_PYTHON = re.compile(r"(?m)^E  |^\S.*\.py:\d+: |^(?: *\+ Exception Group )?Traceback \(")
_THROWN = re.compile(r"\s*(?:cause: )?\w*Error(?: \[\w+\])?: ")
_LINTED = re.compile(rf"line (?P<line>{NUMBER}), col (?P<column>{NUMBER})")
_ANY_PLACE = re.compile(rf"(?<![\w./\\-])(?P<file>[\w./\\-]+\.[a-z]{{1,5}}):(?P<line>{NUMBER})")
# JUnit 5 names the cases of every parameterised method alike, so these names do not tell tests apart.
_NUMBERED = re.compile(r"\[\d+\] |repetition \d+ of ")
_OUTCOMES = ("failure", "error", "skipped", "flakyFailure", "flakyError")


def read(cursor: Cursor) -> Iterator[Failure]:
    return retries.settled(_attempts(cursor))


def _attempts(cursor: Cursor) -> Iterator[retries.Trial]:
    problem = stack = None
    has_cases = False
    wanted = ("testsuite", "testcase", "stackTrace", *_OUTCOMES)
    for element in xml_stream.elements(cursor, "testsuites?", wanted, "JUnit"):
        if element.tag == "stackTrace":
            stack = element
        elif element.tag in _OUTCOMES:
            if stack and stack.parent is element:
                element.text = stack.text
            if element.parent and element.parent.tag != "testcase":
                yield from _attempt(element.parent, element)
                has_cases = True
            else:  # A test case counts once, by its weightiest outcome.
                problem = max(problem or element, element, key=_weight)
        elif element.tag == "testcase":
            yield from _attempt(element, problem) if problem else _by_status(element)
            has_cases, problem = True, None
        elif not has_cases and (count := number(element.attributes.get("failures"))):
            message = f"the report counts {plural(count, 'failure')}, but lists no test"
            yield retries.Trial(None, Failure("junit", message, "empty-report", Severity.WARNING))


def _by_status(case: xml_stream.Element) -> Iterator[retries.Trial]:
    status = case.attributes.get("status", "").lower()
    if status in ("fail", "failed", "failure", "error"):
        yield from _attempt(case, case)
    elif status not in ("notrun", "disabled", "skipped"):
        yield retries.Trial(_key(case), None)


def _weight(outcome: xml_stream.Element) -> int:
    if outcome.tag == "skipped":
        return 3 if outcome.attributes.get("type") == "todo" else 0
    return 1 if outcome.tag.startswith("flaky") else 2


def _key(case: xml_stream.Element) -> Hashable:
    name, owner, file, line = map(case.attributes.get, ("name", "classname", "file", "line"))
    return (case.parent, name, owner, file, line) if name and not _NUMBERED.match(name) else None


def _attempt(case: xml_stream.Element, problem: xml_stream.Element) -> Iterator[retries.Trial]:
    if problem.tag == "skipped" or problem.attributes.get("type") in ("todo", "subtestsFailed"):
        return
    suite = case.parent.attributes if case.parent else {}
    failure = _failure(suite, case.attributes, problem.attributes, clean(problem.text))
    yield retries.Trial(_key(case), retries.flaky(failure) if problem.tag.startswith("flaky") else failure)


def _failure(suite: dict[str, str], case: dict[str, str], problem: dict[str, str], text: str) -> Failure:
    name, owner = case.get("name", "").strip(), case.get("classname", "").strip()
    said = [cut_line(line) for line in clean(problem.get("message", "")).split("\n")[:200]]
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
        places = [Place(file, number(linted["line"]), number(linted["column"]))] if linted else []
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


PARSER = Parser(("junit",), read, starts=xml_stream.root_trigger("testsuite"))
