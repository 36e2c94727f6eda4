import json
import re

import pytest

from lld_guard.stats import formats
from lld_guard.stats.sections import byte_size, rate, sections
from tests.support.lineage import History, error, figures_of
from tests.support.rendering import Rendered

AWKWARD = '@someone #12 | `x` </table> [a](http://example.com) "]\n```\n::error::x ##[error] \x1b[2J %%{a}%%'


def as_text(*histories, show_all=False):
    return formats.as_text(sections(figures_of(*histories), show_all=show_all), colour=False)


def words(*histories, **options):
    return " ".join(as_text(*histories, **options).split())


def as_markdown(*histories):
    return formats.as_markdown(sections(figures_of(*histories), show_all=False))


def awkward_histories():
    found = [
        error(AWKWARD, near=[AWKWARD]),
        error("a", AWKWARD),
        *(error(None, code, tool=AWKWARD) for code in ("one", "two")),
        error(None, "日本語", tool=""),
    ]
    return [
        History(n).fail(*found).fail(*found, opens="stall").waive(AWKWARD, reason=AWKWARD) for n in range(4)
    ]


def test_text_from_records_stays_text_in_markdown():
    page = Rendered(as_markdown(*awkward_histories()))
    assert (page.references, page.links, page.open) == ([], [], [])
    assert "@someone #12 | `x` </table>" in page.code and "someone" not in page.prose
    assert (page.tags.count("table"), page.tags.count("pre")) == (5, 2)


def test_chart_labels_are_plain_and_distinct():
    axes = re.findall(r"x-axis (.*)", as_markdown(*awkward_histories()))
    assert len(axes) == 2
    for labels in map(json.loads, axes):
        assert len(set(labels)) == len(labels) > 1
        assert all(re.fullmatch(r"[\w ./()-]+", label, re.ASCII) for label in labels)


def test_text_from_records_does_nothing_to_a_terminal_or_a_runner():
    shown = as_text(*awkward_histories(), History(9).fail(error("a", "::error::x")))
    assert "@someone" in shown
    assert not re.search(r"\x1b|##\[|^\s*::", shown, re.MULTILINE)


def test_secrets_are_redacted_and_long_values_cut():
    token = "ghp_" + "a1B2" * 9
    shown = as_text(History().waive(reason=f"{token} {'long ' * 500}"))
    assert token not in shown and "…" in shown and len(shown) < 1000


def test_long_tables_are_cut_unless_all_is_wanted():
    history = History().fail(*(error("a", f"rule-{n:02}") for n in range(12)), opens="budget")
    assert "rule-11" not in words(history)
    assert "... and 2 more; `--all` shows them." in words(history) and "and 9 more" in words(history)
    assert words(history, show_all=True).count("rule-11") == 2


def test_long_paths_go_under_each_other():
    wrong, real = "a" * 60, "b" * 60
    shown = as_text(*(History(n).fail(error(wrong, near=[real])) for n in (1, 2)))
    assert re.search(f"{wrong}\n +-> {real}\n", shown)


def test_what_stands_out_is_said():
    stubborn = [History(n).fail("a").fail("a").waive().event("pass") for n in range(4)]
    shown = words(*stubborn, History(8).fail("a").waive(), History(None, branch="work").fail("a"))
    assert "on 5 pull requests and 1 local branch," in shown
    assert "Seldom fixed at the first try: `path-missing` (0 of 4)." in shown
    assert "1 error stopped blocking without a fix; 1 error with no next push" in shown
    assert "`path-missing` is waived so often" in shown and "5 of 6 (83%) Generated" in shown


def test_pushes_to_green_come_in_ranges():
    histories = [History(n) for n in (1, 5, 9, 25)]
    for history, failures in zip(histories, (1, 5, 9, 25), strict=True):
        for _ in range(failures):
            history.fail("a")
        history.fix()
    assert "median of 8 pushes" in words(*histories)
    assert "2 1 of 4 6-10 2 of 4 over 20 1 of 4 1 streak may have taken more" in words(*histories)
    assert "bar [1, 0, 0, 0, 2, 0, 1]" in as_markdown(*histories)


@pytest.mark.parametrize(
    ("size", "said"),
    [
        (2_000_000, "2.0 MB of logs became 100 bytes in 1 summary: 99.9% less to read."),
        (0, "0 bytes of logs became 100 bytes in 1 summary: no saving."),
    ],
)
def test_the_saving(size, said):
    assert said in words(History().fail("a", log={"bytes": size}, summary_bytes=100))


def test_a_rate_has_its_sample_and_is_never_rounded_to_all_or_nothing():
    rates = [rate(*pair) for pair in ((0, 0), (1, 2), (0, 5), (5, 5), (1, 1000), (999, 1000))]
    assert rates == ["-", "1 of 2", "0 of 5 (0%)", "5 of 5 (100%)", "1 of 1,000 (1%)", "999 of 1,000 (99%)"]
    assert byte_size(1500) == "1.5 kB"
