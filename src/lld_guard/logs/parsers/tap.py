"""The Test Anything Protocol, as node:test, tape, node-tap, Mocha, Vitest, AVA, Bats and Perl write it."""

import re
from collections.abc import Iterator, Sequence

from lld_guard.logs.cursor import Cursor
from lld_guard.logs.parser import NUMBER, Failure, Parser, Place, number
from lld_guard.logs.parsers import js_errors, node_test

_HEAD = re.compile(
    r"(?P<indent>\s*)not ok(?: (?P<number>\d+))?(?:$|(?: -)? (?P<test>.*?)"
    r"(?P<directive>(?<!\\)# *(?:(?P<excused>(?i:todo|skip))|time=).*)?$)"
)
_NEXT_POINT = re.compile(r"\s*(?:(?:not )?ok\b|1\.\.\d|# Subtest)")
_KEY = re.compile(r"(?P<indent>\s*)(?P<key>\w+):(?: +(?P<value>.*))?$")
_COMMENT = re.compile(r"\s*#(?! (?:Subtest|tests |pass |fail |Looks like))")
_COMMENT_PLACE = re.compile(rf"(?:test file|\bat) (?P<file>\S[^,]{{0,300}}?),? line (?P<line>{NUMBER})")
_PLAN = re.compile(r"\s+1\.\.\d")


def read(cursor: Cursor) -> Iterator[Failure]:
    head = _HEAD.match(cursor.peek() or "")
    if not head or not (head["number"] or "TAP version" in cursor.history()):
        return
    before = cursor.behind(60)
    cursor.skip()
    depth = len(head["indent"])
    body = _body(cursor, depth)
    fields = _fields(body) if body and body[0].strip() == "---" else {}
    kind = _text(fields, "failureType")
    has_subtests = (_PLAN.match(before[0]) and not before[0][depth : depth + 1].strip()) or head[0].endswith(
        "{"
    )
    if head["excused"] or kind == "subtestsFailed" or (has_subtests and not kind):
        return
    test = re.sub(r"\\([\\#])", r"\1", head["test"] or "").strip() or f"test {head['number']}"
    if fields:
        failure = _from_fields("node-test" if kind else "tap", test, fields)
        yield node_test.explained(failure, [line.removeprefix("# ") for line in before[1:]])
    elif body:
        # Mocha prints the message, and then the error with the same message.
        start = next((index for index, line in enumerate(body) if re.match(r"\s*\w*Error\b.*:", line)), 0)
        yield js_errors.failure("tap", body[start:], test)
    else:
        comments = [line.strip().lstrip("# ") for line in cursor.take_while(_COMMENT.match)]
        places = [Place.of(match) for line in comments if (match := _COMMENT_PLACE.search(line))]
        words = [line for line in comments if not _COMMENT_PLACE.search(line)]
        yield Failure("tap", words[0] if words else "", places=places, detail=words[1:], test=test)


def _body(cursor: Cursor, depth: int) -> list[str]:
    lines = cursor.take_while(
        lambda line: not line or (line[: depth + 1].isspace() and not _NEXT_POINT.match(line))
    )
    return [line for line in lines if line and not (line.lstrip().startswith("#") and line is lines[0])]


def _fields(body: Sequence[str]) -> dict[str, list[str]]:
    """The top-level keys and their lines. Producers write YAML too loosely for a YAML parser."""
    fields: dict[str, list[str]] = {}
    lines: list[str] = []
    depth = None
    for line in body[1:]:
        match = _KEY.match(line)
        if match and depth in (None, len(match["indent"])):
            depth = len(match["indent"])
            value = match["value"] or ""
            lines = [] if re.fullmatch(r"[|>][-+]?|", value) else [re.sub(r"^(['\"])(.*)\1$", r"\2", value)]
            fields.setdefault(match["key"], lines)
        elif line.strip() not in ("...", "---"):
            lines.append(line)
    return fields


def _text(fields: dict[str, list[str]], *keys: str) -> str:
    return next((" ".join(map(str.strip, fields[key])) for key in keys if fields.get(key)), "")


def _from_fields(tool: str, test: str, fields: dict[str, list[str]]) -> Failure:
    error = fields.get("error", [])
    if any(line.strip().startswith("message: ") for line in error[:2]):  # Vitest nests these.
        fields, error = {**fields, **_fields(["---", *error])}, []
    message = [line for line in fields.get("message", []) if line] or fields.get("details", [])
    words = error or [*message, *fields.get("diff", [])]
    failure = js_errors.failure(tool, words or [test], test)
    failure.code = failure.code or _text(fields, "name")
    expected, actual = _text(fields, "expected", "wanted"), _text(fields, "actual", "found")
    if (expected or actual) and not failure.detail:
        failure.detail = [f"expected: {expected}", f"actual: {actual}"]
    lines = [*fields.get("stack", []), _text(fields, "at"), _text(fields, "location")]
    frames = [js_errors.frame(f" at {line.strip().removeprefix('at ')}") for line in lines]
    at = _fields(["---", *fields.get("at", [])])
    declared = Place(_text(at, "fileName", "file"), number(_text(at, "lineNumber", "line")))
    failure.places = [*filter(None, frames), declared]
    failure.suite = frames[-1].file if frames[-1] else ""
    return failure


PARSER = Parser(("tap", "node-test"), read, starts=r"not ok\b", opens=r"TAP version \d", closes=r"# tests \d")
