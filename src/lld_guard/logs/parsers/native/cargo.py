"""rustc and Clippy, as Cargo shows them."""

import re
from collections.abc import Iterator, Sequence

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import ARROW_TO_PLACE, LOCATION, Failure, Parser, Place, after_file, severity
from lld_guard.patterns import regex

_PROBLEM = r"(?P<severity>error|warning)(?:\[(?P<code>\w+)\])?: (?P<message>.*)"
_HEAD = regex(_PROBLEM)
_SHORT = regex(rf"(?=.*\.rs:){LOCATION}: {_PROBLEM}")
_BODY = regex(r"[ \d]|note: |help: |\.\.\.")
_LINT = regex(r"= note: `(?:#\[(?:warn|deny)\(|-[DW] )(?P<name>[\w:-]+)")
_LABEL = regex(r" *\|[ |_-]*\^[-^]* (?P<label>[^-^ ].*)")
_REMARK = regex(
    r" *(?:= )?(?P<remark>help: (?!to override|for further).*|note: .*(?:error|undefined|expected).*)"
)
_LINKING = "linking with"
_MOST_REMARKS = 3


def read(cursor: Cursor) -> Iterator[Failure]:
    if short := cursor.take_if(_SHORT):
        yield _failure(short, [Place.of(short)], [])
    elif arrow := ARROW_TO_PLACE.match(cursor.peek() or ""):
        head = next(filter(None, map(_HEAD.match, cursor.behind(3))), None)
        if head:
            body = cursor.take_while(_BODY.match)
            yield _failure(head, [Place.of(arrow)], body)
    elif not ARROW_TO_PLACE.match(cursor.ahead(2)[1]) and (head := cursor.take_if(_HEAD)):
        yield _failure(head, [], cursor.take_while(_BODY.match))


def rendered(lines: Sequence[str]) -> Iterator[Failure]:
    """From the text that a JSON message carries. Without a place or a code, it only sums up the others."""
    head = _HEAD.match(lines[0])
    arrow = next(filter(None, map(ARROW_TO_PLACE.match, lines[1:3])), None)
    if head and (arrow or head["code"] or head["message"].startswith(_LINKING)):
        yield _failure(head, [Place.of(arrow)] if arrow else [], lines[1:])


def _failure(head: re.Match[str], places: Sequence[Place], body: Sequence[str]) -> Failure:
    lint = next(filter(None, map(_LINT.search, body)), None)
    label = next(filter(None, map(_LABEL.match, body)), None)
    remarks = [match["remark"] for match in map(_REMARK.match, body) if match][:_MOST_REMARKS]
    message = head["message"]
    if label and label["label"] not in message:
        message += f": {label['label']}"
    code = head["code"] or (lint["name"].replace("-", "_") if lint else "")
    if message.startswith(_LINKING):
        code = "link-error"
    return Failure("cargo", message, code, severity(head["severity"]), places, remarks)


PARSER = Parser(
    ("cargo",),
    read,
    starts=r"--> |error\[E\d|error: linking with",
    after_colon=after_file(r"\.rs") + "(?:error|warning)",
)
