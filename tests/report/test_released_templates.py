"""Templates that teams wrote against the first release."""

from pathlib import Path

from lld_guard.report.model import Report, Resolved
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context


def test_a_copy_of_the_first_releases_macros_still_serves():
    pages = Pages({"parts.md.j2": (Path(__file__).parent / "released/parts.md.j2").read_text("utf-8")})
    report = Report(resolved=(Resolved("path-missing", "plan.md", "shop/gone.py", "dropped"),))
    texts = [pages.comment(report, Context()), pages.summary(report, Context())]
    assert (pages.problems, ["shop/gone.py" in text for text in texts]) == ((), [True, True])
