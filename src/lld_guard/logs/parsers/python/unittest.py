"""Python's unittest runner, which Django's also is."""

from collections.abc import Iterator

from lld_guard.logs.parsers.shared import python_errors, rerun
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser
from lld_guard.patterns import regex

_HEAD = regex(r"(?:FAIL|ERROR): (?P<method>\S+) \((?P<path>[\w.]+)\)(?P<case> .+)?$")
_RULE = regex(r"[-=]{70}$")


def read(cursor: Cursor) -> Iterator[Failure]:
    if not _RULE.match(cursor.behind(1)[0]) or not (head := cursor.take_if(_HEAD)):
        return
    cursor.take_until(_RULE)  # The first line of the test's docstring.
    cursor.skip()
    failure = python_errors.failure("unittest", cursor.take_until(_RULE))
    method, path = head["method"], head["path"]
    if path.startswith("unittest.loader."):
        failure.suite = method
    else:
        whole = path.endswith(f".{method}") or method.startswith(("setUp", "tearDown"))
        failure.suite = path if whole else f"{path}.{method}"
    failure.test = failure.suite + (head["case"] or "")
    yield failure


PARSER = Parser(
    ("unittest",),
    read,
    starts=r"FAIL: \S+ \(|ERROR: \S+ \(",
    closes=r"Ran \d+ tests? in ",
    rerun=rerun.with_suites("python -m unittest"),
)
