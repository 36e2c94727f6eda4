"""One line for each problem, as flake8, Pylint and Ruff's concise, grouped and pylint formats write it."""

import re
from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser
from lld_guard.patterns import regex

_PROBLEM = (
    r"\[?(?P<code>[A-Z]{1,5}\d{1,4}(?=[ :\]])|[a-z]+(?:-[a-z]+)+(?=[:\]])|SyntaxError)(?P<close>[:\]]?) "
    r"(?P<fixable>\[\*\] )?(?P<message>.*)"
)
_LINE = regex(
    r"(?P<file>\S.*?\.(?:py[iwx]?|ipynb|toml))(?::cell \d+)?"
    rf":(?P<line>{NUMBER})(?::(?P<column>{NUMBER}))?: {_PROBLEM}"
)
_SENTENCE = regex(r"(?!\w+Error: )[A-Z]")
_ROW = regex(rf" +(?P<line>{NUMBER}):(?P<column>{NUMBER}) +{_PROBLEM}")


def read(cursor: Cursor) -> Iterator[Failure]:
    if line := cursor.take_if(_LINE):
        yield Failure.of(_tool(line, cursor.hint), line)
    elif (heading := cursor.behind(1)[0]).endswith((".py:", ".pyi:")):
        while row := cursor.take_if(_ROW):
            yield Failure.of("ruff", row, file=heading[:-1])


def _tool(line: re.Match[str], hint: str) -> str:
    if line["close"] == ":" and re.fullmatch(r"[CRWEF]\d{4}", line["code"]):
        return "pylint"
    named = [tool for tool in ("ruff", "flake8") if tool in hint]
    if len(named) == 1:
        return named[0]
    # Ruff writes sentences and puts names in backticks. flake8 does neither.
    is_ruff = line["fixable"] or line["close"] or "`" in line["message"] or _SENTENCE.match(line["message"])
    return "ruff" if is_ruff and not line["file"].startswith(("./", ".\\")) else "flake8"


PARSER = Parser(
    ("flake8", "ruff", "pylint"),
    read,
    starts=r"\d++:\d++ ++(?:[A-Z]++\d|[a-z]++-)",
    after_colon=r"\d++(?::\d++)?+: \[?(?:[A-Z]{1,5}+\d|[a-z]++-[a-z-]++[:\]]|SyntaxError)|cell \d",
)
