"""Ruff's full format. Its one-line formats are flake8's."""

import re
from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import ARROW_TO_PLACE, Failure, Parser, Place
from lld_guard.patterns import regex

_HEAD = regex(
    r"(?:(?:error|warning)\[)?(?P<code>[A-Z]+\d+|[a-z]+(?:-[a-z]+)*(?=[:\]]))"
    r"\]?:? ?(?:\[\*\]:? )?(?P<message>.*)"
)
_PYTHON = regex(r"\.(?:pyi?|ipynb)\b|pyproject\.toml")
_FRAME = regex(r"[ \d]*[-+|]| *:::|help: |note: |info: |\.\.\.")


def read(cursor: Cursor) -> Iterator[Failure]:
    arrow = ARROW_TO_PLACE.match(cursor.peek() or "")
    head = _HEAD.match(cursor.behind(1)[0])
    if head and arrow and _PYTHON.search(arrow["file"]):
        cursor.skip()
        cursor.take_while(_FRAME.match)
        place = Place.of(arrow)._replace(file=re.sub(r":cell \d+$", "", arrow["file"]))
        yield Failure("ruff", head["message"], head["code"], places=[place])


PARSER = Parser(("ruff",), read, starts="--> ")
