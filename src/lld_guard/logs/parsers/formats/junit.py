"""JUnit XML, from any test runner or linter."""

import re
from collections.abc import Iterator

from lld_guard.logs.input.cleaning import clean
from lld_guard.logs.input.lines import cut_line
from lld_guard.logs.parsers.jvm import surefire
from lld_guard.logs.parsers.shared import js_errors, python_errors, xml_stream
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, number

_PYTHON = re.compile(r"(?m)^E  |^\S.*\.py:\d+: |^(?: *\+ Exception Group )?Traceback \(")
_THROWN = re.compile(r"\s*(?:cause: )?\w*Error(?: \[\w+\])?: ")
_LINTED = re.compile(rf"line (?P<line>{NUMBER}), col (?P<column>{NUMBER})")
_ANY_PLACE = re.compile(rf"(?<![\w./\\-])(?P<file>[\w./\\-]+\.[a-z]{{1,5}}):(?P<line>{NUMBER})")


def read(cursor: Cursor) -> Iterator[Failure]:
    settled = None  # A test case counts once, and not at all if it is still to do.
    for problem in xml_stream.elements(cursor, "testsuites?", ("failure", "error", "skipped"), "JUnit"):
        case, kind = problem.parent, problem.attributes.get("type")
        if not case or case is settled or (problem.tag == "skipped" and kind != "todo"):
            continue
        settled = case
        if kind not in ("todo", "subtestsFailed"):
            suite = case.parent.attributes if case.parent else {}
            yield _failure(suite, case.attributes, problem.attributes, clean(problem.text))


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
