"""Every text that we publish: which template makes it, and how large it may be."""

import sys
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from lld_guard.findings import Finding, Fix, Severity, plural
from lld_guard.report.budget import clip, fit, size
from lld_guard.report.escape import exact_fence
from lld_guard.report.handoff import build_handoff
from lld_guard.report.model import Report
from lld_guard.report.templating import Templates
from lld_guard.report.view import Context, build_view
from lld_guard.results import DesignResult

# Each leaves room below GitHub's own limit. A comment's marker and state count towards its limit.
COMMENT_BYTES = 60_000
CHECK_SUMMARY_BYTES = 60_000
JOB_SUMMARY_BYTES = 500_000
RECORD_BYTES = 9_900
PROMPT_BYTES = 30_000
SHORT_BYTES = 20_000

DESIGN_ERRORS_SHOWN = 5
LOG_ERRORS_SHOWN = 10
_RECORD_ERRORS = 50
_FEWEST_BYTES_OF_AN_ERROR = 20
_SUMMARY_FINDINGS = 500


@dataclass(frozen=True, slots=True)
class Notice:
    """For the short texts: a reply to a command, or what is left of a comment that no longer applies."""

    kind: Literal[
        "help", "explain", "refused", "reset", "waived", "unwaived", "recorded", "resolved", "review"
    ]
    text: str = ""
    name: str = ""


class Pages:
    def __init__(self, overrides: Mapping[str, str] | None = None) -> None:
        self._templates = Templates(overrides)

    @property
    def problems(self) -> tuple[str, ...]:
        """Why overrides were not used, as far as they have been tried."""
        return tuple(self._templates.problems.values())

    def comment(self, report: Report, context: Context, max_bytes: int = COMMENT_BYTES) -> str:
        prompt = self.prompt(report, context, min(PROMPT_BYTES, max_bytes // 2))
        return self._listing("comment.md.j2", report, context, _shown(report), max_bytes, prompt=prompt)

    def summary(self, report: Report, context: Context, max_bytes: int = CHECK_SUMMARY_BYTES) -> str:
        return self._listing("summary.md.j2", report, context, _SUMMARY_FINDINGS, max_bytes, everything=True)

    def markdown(self, report: Report, context: Context, *, show_all: bool) -> str:
        """The summary for the command line, where no size limit applies."""
        most = sys.maxsize if show_all else _SUMMARY_FINDINGS
        return self._listing("summary.md.j2", report, context, most, sys.maxsize, everything=True)

    def record(self, report: Report, context: Context) -> str:
        # A record is read far from the pull request, where a full path tells more than a link.
        unlinked = Context(context.name, context.sha)
        return self._listing("lineage.md.j2", report, unlinked, _RECORD_ERRORS, RECORD_BYTES) + "\n"

    def prompt(self, report: Report, context: Context, max_bytes: int = PROMPT_BYTES) -> str:
        """Has every error that fits, since each one left out costs an attempt. Empty if there is none."""
        if not (report.blocking or report.count(Severity.ERROR)):
            return ""

        def render(shown: int) -> str:
            return self._templates.render("prompt.txt.j2", build_view(report, context, shown))

        most = min(len(report.findings), max_bytes // _FEWEST_BYTES_OF_AN_ERROR)
        fitting = bisect_right(range(1, most + 1), max_bytes, key=lambda shown: size(render(shown)))
        return clip(render(max(1, fitting)), max_bytes)

    def handoff(
        self, report: Report, context: Context, notify: Sequence[str], profiles: Mapping[str, int]
    ) -> str:
        def render(shown: int) -> str:
            view = build_handoff(report, context, shown, notify, profiles)
            return self._templates.render("handoff.md.j2", view)

        return fit(render, DESIGN_ERRORS_SHOWN, COMMENT_BYTES - 1000)

    def notice(self, notice: Notice) -> str:
        return fit(lambda _: self._templates.render("notice.md.j2", notice), 1, SHORT_BYTES)

    def suggestion(self, finding: Finding, fix: Fix) -> str:
        """Code adds the replacement itself, so that no template can alter what a click commits."""
        words = fit(lambda _: self._templates.render("suggestion.md.j2", finding), 1, SHORT_BYTES)
        return "\n\n".join([words, exact_fence("\n".join(fix.lines), "suggestion")])

    def _listing(
        self,
        template: str,
        report: Report,
        context: Context,
        most: int,
        max_bytes: int,
        everything: bool = False,
        prompt: str = "",
    ) -> str:
        def once(shown: int, length: int = 0) -> str:
            view = build_view(
                report.with_notes(*self.problems), context, shown, everything=everything, length=length
            )
            return self._templates.render(template, replace(view, prompt=prompt))

        def render(shown: int) -> str:
            known, text = self.problems, once(shown)
            # A text can say how long it is, or that its override broke, only once it has been made.
            is_shorter = report.log is not None and size(text) < report.log.log_bytes
            return once(shown, size(text)) if is_shorter or self.problems != known else text

        design = report.design or DesignResult()
        total = max(len(report.findings), len(design.plan), len(design.ticks))
        footer = f"There are {plural(len(report.findings), 'finding')} in all." if total > 1 else ""
        return fit(render, max(1, min(most, total)), max_bytes, footer)


def _shown(report: Report) -> int:
    return LOG_ERRORS_SHOWN if report.log else DESIGN_ERRORS_SHOWN
