"""What a reader is told where a list or a text is cut."""

from dataclasses import replace

from lld_guard import api
from lld_guard.logs.results import LogResult
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from tests.support.reports import design_report, finding


def numbered(word, count):
    return tuple(f"{word}{number}" for number in range(count))


def test_jobs_and_notes_are_counted_and_every_command_is_given():
    error = replace(finding(), jobs=numbered("job", 13))
    log = LogResult((error,), rerun=numbered("run", 7), notes=numbered("note", 12))
    comment = Pages().comment(Report.of(log), Context("ci"))
    assert "`job9`, `and 3 more`" in comment
    assert "The JSON report has 2 more notes." in comment
    assert "run6" in comment


def test_a_text_that_no_host_limits_says_where_it_was_cut(monkeypatch):
    monkeypatch.setattr("lld_guard.report.templating._MAX_CHARACTERS", 1000)
    report = design_report(*(finding(message=message) for message in numbered("wrong", 100)))
    assert api.render(report, "markdown").endswith(
        "Cut short at 1,000 characters. The JSON report is complete."
    )
