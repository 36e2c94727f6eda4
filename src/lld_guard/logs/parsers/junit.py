"""JUnit XML, read as a stream. Reading starts at the root element, so no entity is ever declared."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from lld_guard.logs.cleaning import clean
from lld_guard.logs.cursor import Cursor, cut_line
from lld_guard.logs.parser import NUMBER, Failure, Parser, Place, UnreadableError, number
from lld_guard.logs.parsers import js_errors, python_errors, surefire

_ROOT = re.compile(r"<testsuites?\b")
# Colour codes are not allowed in XML even as references, but reporters write them.
_FORBIDDEN = re.compile(r"&#(?:27|x1[bB]);(?:\[[0-9;]*m)?|[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PYTHON = re.compile(r"(?m)^E  |^\S.*\.py:\d+: |^Traceback \(")
_THROWN = re.compile(r"\s*(?:cause: )?\w*Error(?: \[\w+\])?: ")
_LINTED = re.compile(rf"line (?P<line>{NUMBER}), col (?P<column>{NUMBER})")
_ANY_PLACE = re.compile(rf"(?<![\w./\\-])(?P<file>[\w./\\-]+\.[a-z]{{1,5}}):(?P<line>{NUMBER})")
_KEPT_TEXT = 100_000
_LARGEST_TAG = 4_000_000


class _EndOfReportError(Exception):
    pass


class _Report:
    def __init__(self) -> None:
        self.failures: list[Failure] = []
        self._open: list[dict[str, str]] = []
        self._problem: dict[str, str] | None = None
        self._text = ""
        self._reported = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > 100:
            raise UnreadableError("its XML is nested too deeply")
        self._open.append(attributes)
        if tag in ("testcase", "testsuite"):
            self._reported = False
        elif tag in ("failure", "error") and not self._reported:
            self._problem, self._text = attributes, ""
        elif tag == "skipped" and attributes.get("type") == "todo":
            self._reported = True

    def text(self, text: str) -> None:
        if self._problem is not None:
            self._text += text
            if len(self._text) > 2 * _KEPT_TEXT:
                head, tail = self._text[: _KEPT_TEXT // 2], self._text[-_KEPT_TEXT:]
                self._text = head[: head.rfind("\n") + 1] + tail.partition("\n")[2]

    def end(self, tag: str) -> None:
        if self._open.pop() is self._problem and self._problem is not None:
            suite, case = ([{}, {}, *self._open])[-2:]
            if self._problem.get("type") != "subtestsFailed":
                self.failures.append(_failure(suite, case, self._problem, clean(self._text)))
            self._problem, self._reported = None, True
        if not self._open:
            raise _EndOfReportError


def read(cursor: Cursor) -> Iterator[Failure]:
    root = _ROOT.search(cursor.peek() or "")
    if not root:
        return
    report, parser = _Report(), expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = report.start, report.end
    parser.CharacterDataHandler = report.text
    fed, skip = 0, root.start()
    for text in cursor.stream():
        data, skip = _FORBIDDEN.sub("", text[skip:]).encode(errors="replace"), 0
        try:
            parser.Parse(data, False)
        except _EndOfReportError:
            yield from report.failures
            rest = data[max(0, parser.CurrentByteIndex - fed) :].decode(errors="replace")
            cursor.put_back(rest.partition("\n")[2])
            return
        except expat.ExpatError as error:
            yield from report.failures
            cursor.put_back(
                data[max(0, parser.ErrorByteIndex - fed) :].decode(errors="replace").partition("\n")[2]
            )
            raise UnreadableError(f"its JUnit XML is malformed ({error})") from None
        fed += len(data)
        yield from report.failures
        report.failures.clear()
        if fed - parser.CurrentByteIndex > _LARGEST_TAG:
            raise UnreadableError("its JUnit XML has a tag of more than 4 MB")
    raise UnreadableError("its JUnit XML is cut off")


def _failure(suite: dict[str, str], case: dict[str, str], problem: dict[str, str], text: str) -> Failure:
    name, owner = case.get("name", "").strip(), case.get("classname", "").strip()
    said = [cut_line(line) for line in clean(problem.get("message", "")).split("\n")[:200]]
    lines = [cut_line(line) for line in text.strip("\n").split("\n")] if text.strip() else said
    file = case.get("file") or suite.get("file") or next(filter(_is_path, (owner, suite.get("name", ""))), "")
    if _PYTHON.search(text):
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
        failure.places = [*places, *map(Place.of, filter(None, map(_ANY_PLACE.search, lines)))]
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


PARSER = Parser(
    ("junit",), read, starts=r"<testsuite|<\?xml[^\n]{0,2000}?<testsuite|<!DOCTYPE[^\n]{0,2000}?<testsuite"
)
