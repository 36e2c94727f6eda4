import re
from dataclasses import replace

import pytest

from lld_guard.breaker.history import History
from lld_guard.breaker.verdict import judge
from lld_guard.config.settings import BreakerSettings
from lld_guard.findings import Fix, Waiver
from lld_guard.report.design_text import render
from lld_guard.report.formats import Style
from lld_guard.report.model import Report
from lld_guard.results import DesignResult, PlanItem
from tests.support.reports import design_report, finding

FULL = finding(
    guidance="Use this row:",
    replacement="| `b.py` | Modify |",
    excerpt=((6, "|---|---|"), (7, "| `a.py` | Modify |")),
    fix=Fix(7, 7, ("| `b.py` | Modify |",)),
)


def text(report, **style):
    return render(report, Style(**style))


def test_an_error_shows_its_place_its_line_and_its_fix():
    warning = finding("warning", code="section-missing", message="No risks.", line=None)
    assert text(design_report(warning, FULL, silenced=2, notes=("One was passed over.",))) == (
        "[ERROR] docs/lld/LLD-012.md:7: `a.py` is missing. (path-missing)\n"
        "    7: | `a.py` | Modify |\n"
        "    Fix: Use this row:\n"
        "        | `b.py` | Modify |\n"
        "\n"
        "[WARNING] docs/lld/LLD-012.md: No risks. (section-missing)\n"
        "\n"
        "Note: One was passed over.\n"
        "Failed: 1 error, 1 warning in 1 design (profile feature; 2 silenced).\n"
        "1 can be fixed by adding `--fix` to `lld-guard check`.\n"
    )


@pytest.mark.parametrize(
    ("count", "more"), [(5, None), (6, "and 1 more error (1 "), (10, "and 5 more errors (5 path-missing)")]
)
def test_five_errors_are_shown_and_the_rest_counted(count, more):
    report = design_report(*(finding(line=line) for line in range(1, count + 1)), finding("warning"))
    printed = text(report)
    assert re.findall(r"\[ERROR\] \S+:(\d+):", printed) == ["1", "2", "3", "4", "5"]
    assert (more in printed) if more else ("more" not in printed)
    assert "[WARNING]" in printed
    assert text(report, show_all=True).count("[ERROR]") == count


def test_a_pass_a_skip_and_a_failure_to_check_are_one_line_each():
    assert text(design_report()) == "Passed: no findings in 1 design (profile feature).\n"
    assert text(Report.of(DesignResult())) == "Skipped: no design to check.\n"
    assert text(replace(Report.of(DesignResult()), design=None)) == "Skipped: nothing to check.\n"
    assert text(Report.failed("no base")) == "[ERROR] Could not check: no base\n"


def test_waived_findings_are_counted():
    report = design_report(finding(), waivers=[Waiver("path-missing", None, "generated", "test")])
    assert text(report) == "Passed: no findings in 1 design (profile feature; 1 waived).\n"


def test_the_breaker_has_the_last_word():
    report, history = design_report(FULL), History()
    for sha in "abc":
        verdict = judge(history, report.findings, sha, BreakerSettings())
        history = verdict.history
    lines = text(replace(report, verdict=verdict)).splitlines()
    assert lines[-2].startswith("Needs a human: 1 error")
    assert lines[-1].startswith("Stop and ask a person")


def test_the_plan_puts_what_is_wrong_first():
    done = [PlanItem(f"{number}.py", "add", "add", "done") for number in range(21)]
    report = design_report(plan=(*done, PlanItem("extra.py", None, "modify", "unplanned")))
    lines = text(report).splitlines()
    assert lines[:3] == [
        "Outcome    Planned  Done     Path",
        "unplanned  -        modify   extra.py",
        "done       add      add      0.py",
    ]
    assert lines[21] == "... and 2 more paths; --all shows them"
    assert "20.py" in text(report, show_all=True)


def test_colour_adds_nothing_else():
    coloured = text(design_report(FULL), colour=True)
    assert coloured.startswith("\x1b[1;31m[ERROR]\x1b[0m")
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == text(design_report(FULL))


def test_a_document_cannot_drive_the_terminal_or_the_runner():
    hostile = "::error::x\x1b[2J##[group]\r::stop-commands::y"
    fields = {
        "message": hostile,
        "guidance": hostile,
        "replacement": f"a\n{hostile}",
        "file": f"a\n{hostile}",
    }
    printed = text(design_report(finding(**fields, excerpt=((7, hostile),)), notes=(hostile,)))
    assert not re.search(r"\x1b|\r|##\[|^\s*::", printed, re.MULTILINE)


def test_a_long_line_is_cut():
    assert len(text(design_report(finding(excerpt=((7, "word " * 9000),))))) < 400
