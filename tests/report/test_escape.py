"""Whatever a document or a log says, it stays text."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lld_guard.breaker.history import History
from lld_guard.breaker.verdict import judge
from lld_guard.config.settings import BreakerSettings
from lld_guard.findings import Waiver, quote
from lld_guard.logs.results import LogResult
from lld_guard.report import escape
from lld_guard.report.formats import Style, render
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.results import DesignResult, DocumentResult, PlanItem
from tests.support.bot import read_outputs
from tests.support.rendering import Rendered
from tests.support.reports import finding

PIECES = [
    *"`*_[]()<>|\\!#@&~$:=-+ \t\n\r\x00\x0b\x1b\x85\u2028\u202ea1é😀",
    *(
        "```",
        "~~~",
        "\n\n",
        "    ",
        "@user",
        "@org/team",
        "#12",
        "GH-12",
        "o/r#3",
        "&#64;user",
        "1. ",
        "> ",
        "---",
    ),
    *("https://evil.test", "www.evil.test", "a@evil.test", "[x](//evil.test)", "![x](y)", "[x]: y", "[^1]"),
    *("<img src=x>", "</details>", "<!--", "-->", "<script>", "::error::x", "##[error]x", "%0A", "\x1b[2J"),
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join)


def commands_in(log):
    return [line for line in re.split("[\r\n]", log) if line.lstrip().startswith("::") or "##[" in line]


@settings(max_examples=400)
@given(hostile)
def test_markdown_escapers_add_no_element_link_or_mention(value):
    forms = [
        (escape.text(value), {"p", "code"}),
        (escape.text(f"See {quote(value)}{value}."), {"p", "code"}),
        (f"x {escape.code_span(value)}", {"p", "code"}),
        (escape.fence(value), {"pre", "code"}),
    ]
    for markdown, allowed in forms:
        page = Rendered(markdown)
        assert (set(page.tags) - allowed, page.references) == (set(), []), markdown


@settings(max_examples=400)
@given(hostile)
def test_a_cell_keeps_its_table_s_columns(value):
    for markdown in (escape.text(value), escape.code_span(value)):
        page = Rendered(f"| a | b |\n|---|---|\n| {escape.cell(markdown)} | end |")
        assert set(page.tags) <= {"table", "thead", "tbody", "tr", "th", "td", "code"}
        assert (page.references, "<td>end</td>" in page.html) == ([], True)


@pytest.mark.parametrize(
    "value", ["__init__.py", "a|b", "</details>", "1. x", "# y", "a\\*b", "$x$ & ~y~", "@user #12"]
)
def test_text_reads_as_it_was_written(value):
    page = Rendered(f"| a |\n|---|\n| {escape.cell(escape.text(value))} |\n\n{escape.text(value)}")
    shown = re.sub("<[^>]+>", "", page.html).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    assert shown.count(value) == 2


@given(hostile)
def test_a_runner_sees_no_command_and_no_output_but_ours(value):
    assert commands_in(escape.terminal(value)) == []
    command = escape.workflow_command("error", value, file=value, line=1)
    assert re.fullmatch(r"::error file=[^,:\r\n]*,line=1::[^\r\n]*", command)
    assert "##[" not in command
    entries = escape.output_entry("a", f"{value}\nb=forged") + escape.output_entry("c", value)
    assert read_outputs(entries) == {
        "a": escape.printable(f"{value}\nb=forged"),
        "c": escape.printable(value),
    }


def reports(value):
    """A design's report and a log's, with the value in every field that comes from outside."""
    fields = {"file": value, "subject": value, "message": f"Row {quote(value)}.", "guidance": value}
    fields |= {"replacement": value, "excerpt": ((7, value),)}
    documents, plan = (DocumentResult(value, value, None, ()),), (PlanItem(value, "add", None, "unmade"),)
    tool = fields | {"tool": "x", "code": value, "message": value, "test": value, "detail": value}
    for result in (
        DesignResult(documents, (finding(**fields),), plan, (value,)),
        LogResult((finding(**tool),), step=value, rerun=(value,), notes=(value,)),
    ):
        report = Report.of(result, [Waiver("other", value, value, value)])
        verdict = judge(History(), report.blocking, "0" * 40, BreakerSettings(budget=1))
        yield replace(report, verdict=verdict)


def pages_of(value):
    pages, context = Pages(), Context(name=f"a{value}", sha="0" * 40)
    for report in reports(value):
        yield from (
            pages.comment(report, context),
            pages.summary(report, context),
            pages.record(report, context),
        )
        yield pages.handoff(report, context, (), {})


@given(hostile)
def test_our_pages_have_the_same_elements_whatever_they_quote(value):
    for plain, markdown in zip(pages_of("x"), pages_of(value), strict=True):
        page, ours = Rendered(markdown), Rendered(plain)
        assert set(page.tags) <= set(ours.tags), markdown
        assert (page.links, page.references, page.open) == (ours.links, [], []), markdown


@given(hostile)
def test_no_format_prints_a_command_and_a_prompt_marks_what_it_quotes(value):
    for plain, report in zip(reports("x"), reports(value), strict=True):
        for name in ("text", "json", "markdown", "sarif", "yaml", "prompt"):
            assert commands_in(render(report, name, Style())) == [], name
        ours = set(Pages().prompt(plain, Context()).split("\n"))
        lines = Pages().prompt(report, Context()).splitlines()
        unquoted = [line for line in lines if line[:1] != ">" and line not in ours]
        # A fix is in our words, and stays on its one line.
        assert [line[:4] for line in unquoted] in ([], ["Fix:"])
