"""TRX, NUnit and xUnit reports, written after each format's schema."""

import pytest

from lld_guard.errors import CouldNotCheckError
from tests.support.logs import brief, errors, result

STACK = "   at Shop.Cart.Add(Int32 n) in D:\\a\\shop\\shop\\src\\Cart.cs:line 12"
FAILURE = f"<failure><message>no</message><stack-trace>{STACK}</stack-trace></failure>"
IN_CART = ("src/Cart.cs", 12, "test-failed", "no")


def trx(*parts):
    return f'<?xml version="1.0"?>\n<TestRun xmlns="urn:trx">{"".join(parts)}</TestRun>'


def trx_result(outcome, message="no", inner=""):
    info = f"<ErrorInfo><Message>{message}</Message><StackTrace>{STACK}</StackTrace></ErrorInfo>"
    return (
        f'<UnitTestResult testName="Adds" outcome="{outcome}"><Output>{info}</Output>{inner}</UnitTestResult>'
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("outcome", ["Failed", "Error", "Timeout"])
def test_a_trx_failure_counts_once_wherever_the_summary_stands(outcome, encoding):
    parts = ['<ResultSummary outcome="Failed"/>', trx_result(outcome)]
    for order in (parts, parts[::-1]):
        assert brief(trx(*order).encode(encoding)) == [IN_CART]


@pytest.mark.parametrize("outcome", ["Passed", "NotExecuted", "Inconclusive", "Warning"])
def test_other_trx_outcomes_pass(outcome):
    assert errors(trx(trx_result(outcome), '<ResultSummary outcome="Completed"/>'), name="a.trx") == []


def test_a_data_driven_test_fails_by_its_rows():
    rows = f"<InnerResults>{trx_result('Passed')}{trx_result('Failed')}</InnerResults>"
    assert brief(trx(trx_result("Failed", "a row failed", rows))) == [IN_CART]


def test_a_crashed_test_host_is_reported_beside_the_failed_tests():
    info = '<RunInfos><RunInfo outcome="Error"><Text>The host crashed</Text></RunInfo></RunInfos>'
    summary = f'<ResultSummary outcome="Failed">{info}</ResultSummary>'
    assert [error.message for error in errors(trx(summary))] == ["The host crashed"]
    found = errors(trx(trx_result("Failed"), trx_result("Aborted"), summary))
    assert [(f.message, f.detail) for f in found] == [("no", ""), ("The host crashed", "aborted: Adds")]


def test_a_report_that_is_cut_off_never_passes():
    with pytest.raises(CouldNotCheckError, match="TRX XML is cut off"):
        result(trx(trx_result("Passed")).removesuffix("</TestRun>"))


@pytest.mark.parametrize(
    ("message", "code", "said"),
    [
        ("Test method A.B threw exception:\nSystem.IO.IOException: full", "IOException", "full"),
        ("  Expected: 3\n  But was:  2\n  ---^", "test-failed", "Expected: 3; But was: 2"),
    ],
)
def test_the_message_holds_the_exception_or_the_values(message, code, said):
    assert brief(trx(trx_result("Failed", message))) == [("src/Cart.cs", 12, code, said)]


@pytest.mark.parametrize(
    ("root", "failed", "fine"),
    [
        ("test-run", 'result="Failed"', 'result="Skipped"'),
        ("test-results", 'result="Error" success="False"', 'result="Inconclusive" success="False"'),
        ("test-results", 'success="False" executed="True"', 'success="False" executed="False"'),
    ],
)
def test_nunit_reports_tests_and_not_the_suites_that_fail_with_them(root, failed, fine):
    cases = f'<test-case name="Shop.Adds(1)" {failed}>{FAILURE}</test-case><test-case name="b" {fine}/>'
    log = f'<{root}><test-suite name="Shop" {failed}>{cases}</test-suite></{root}>'
    assert brief(log) == [IN_CART]
    assert result(log).rerun == ("dotnet test --filter 'FullyQualifiedName~Shop.Adds'",)


def test_nunit_gives_tests_the_place_of_their_failed_set_up_and_reports_a_tear_down():
    suite = (
        f'<test-suite type="TestFixture" name="Shop" result="Failed" site="{{}}">{FAILURE}{{}}</test-suite>'
    )
    said = "<failure><message>OneTimeSetUp: System.Exception : no</message></failure>"
    case = f'<test-case name="a" result="Failed" site="Parent">{said}</test-case>'
    assert brief(suite.format("SetUp", case)) == [("src/Cart.cs", 12, "Exception", "no")]
    assert [error.test for error in errors(suite.format("TearDown", case))] == ["a", "Shop"]


@pytest.mark.parametrize("root", ["<assemblies>{}</assemblies>", '<assembly\n total="2">{}</assembly>'])
def test_xunit_reports_failed_tests_and_errors_outside_tests(root):
    tests = f'<test name="adds two" result="Fail">{FAILURE}</test><test name="b" result="Skip"/>'
    log = root.format(
        f'<errors><error name="Fixture">{FAILURE}</error></errors><collection>{tests}</collection>'
    )
    assert [error.test for error in errors(log)] == ["Fixture", "adds two"]
    assert result(log).rerun == ("dotnet test",)
