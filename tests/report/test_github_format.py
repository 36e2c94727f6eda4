from lld_guard.logs.results import LogResult
from lld_guard.report.formats import Style, render
from lld_guard.report.model import Report
from tests.support.reports import design_report, finding


def test_every_finding_is_one_command_and_errors_come_first():
    error = finding(file="docs/a, é: b.md", guidance="100% sure:", replacement="x\n::y")
    report = design_report(finding("warning", line=None), error, notes=("Passed over.",))
    assert render(report, "github", Style()).splitlines() == [
        "::error file=docs/a%2C é%3A b.md,line=7,title=path-missing"
        "::docs/a, é: b.md:7: `a.py` is missing.%0A100%25 sure:%0Ax%0A::y",
        "::warning file=docs/lld/LLD-012.md,title=path-missing::docs/lld/LLD-012.md: `a.py` is missing.",
        "::notice title=lld-guard::Passed over.",
    ]


def test_nothing_is_cut():
    assert render(design_report(*[finding()] * 120), "github", Style()).count("::error ") == 120


def test_a_failed_test_is_named_and_a_place_needs_a_file():
    failure = finding(
        code="assertion", message="1 != 2", test="test_sum", detail="got 1", file=None, column=3
    )
    printed = render(Report.of(LogResult((failure,))), "github", Style())
    assert printed == "::error title=assertion%3A test_sum::1 != 2%0Agot 1\n"


def test_a_failure_to_check_is_an_error_and_a_pass_is_silent():
    assert render(Report.failed("no base"), "github", Style()) == "::error title=lld-guard::no base\n"
    assert render(design_report(), "github", Style()) == ""
