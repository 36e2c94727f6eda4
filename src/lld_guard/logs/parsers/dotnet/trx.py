"""Visual Studio's test results, which `dotnet test --logger trx` writes."""

from collections.abc import Iterator

from lld_guard.logs.parsers.dotnet import errors
from lld_guard.logs.parsers.shared import xml_stream
from lld_guard.logs.results import UNEXPLAINED
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import Failure, Parser, unlisted_failures

_RESULTS = ("UnitTestResult", "TestResult", "TestResultAggregation", "WebTestResult", "GenericTestResult")
_FAILED = ("Failed", "Error", "Timeout")
_MOST_REASONS = 10


def read(cursor: Cursor) -> Iterator[Failure]:
    explained = set[xml_stream.Element]()
    has_failures, outcome = False, ""
    reasons: list[str] = []
    aborted: list[str] = []
    totals: list[str | None] = []
    tags, fields = (*_RESULTS, "RunInfo", "ResultSummary", "Counters"), ("Message", "StackTrace", "Text")
    for record in xml_stream.records(cursor, "TestRun", tags, fields, "TRX"):
        result, test = record.attributes.get("outcome", ""), record.attributes.get("testName", "")
        if record.tag == "Counters":
            totals = [record.attributes.get(key) for key in ("failed", "error", "timeout", "aborted")]
        elif record in explained:  # A data-driven test fails with its rows, and only they say why.
            explained.discard(record)
        elif result not in (*_FAILED, "Aborted"):
            continue
        elif record.tag == "ResultSummary":
            outcome = result
        elif record.tag == "RunInfo":
            said = [line for line in xml_stream.lines(record, "Text") if not line.endswith("[FAIL]")]
            reasons = [*reasons, *said][:_MOST_REASONS]
        elif result == "Aborted":
            aborted = [*aborted, f"aborted: {test}"][:_MOST_REASONS]
        else:
            has_failures = True
            explained.update(each for each in record.ancestors() if each.tag in _RESULTS)
            message = xml_stream.lines(record, "Message") or [f"its outcome is {result}"]
            yield errors.failure("trx", test, message, xml_stream.lines(record, "StackTrace"))
    # The run itself may fail, as when the test host crashes.
    if aborted or outcome == "Aborted" or (outcome and not has_failures):
        first, *rest = reasons or [f"the outcome of the test run is {outcome or 'Aborted'}"]
        yield Failure("trx", first, UNEXPLAINED, detail=[*rest, *aborted])
    elif not has_failures:
        yield from unlisted_failures("trx", totals)


PARSER = Parser(("trx",), read, starts=xml_stream.root_trigger("TestRun"), rerun=errors.command)
