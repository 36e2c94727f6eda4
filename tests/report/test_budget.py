from hypothesis import given
from hypothesis import strategies as st

from lld_guard.report.budget import CUT_NOTICE, clip, fit, size
from tests.support.rendering import Rendered

lines = st.sampled_from(
    ["text 語😀", "", "```\n語\n\n````", "````\n```\n語\n````", "~~~\n語\n~~~", "- item\n  ```\n  語\n  ```"]
)


@given(st.text(), st.integers(3, 40))
def test_clipping_cuts_between_characters(text, limit):
    clipped = clip(text, limit)
    assert size(clipped) <= limit
    assert text.startswith(clipped.removesuffix("…"))


def test_fewer_items_are_shown_before_anything_is_cut():
    assert (
        fit(lambda shown: "item\n" * shown + f"and {100 - shown} more", 100, 120)
        == "item\n" * 20 + "and 80 more"
    )


@given(st.lists(lines, min_size=60, max_size=80), st.integers(100, 300))
def test_a_cut_leaves_nothing_open(parts, limit):
    markdown = "<details>\n\n" + "\n\n".join(parts) + "\n" * 300 + "</details>"
    text = fit(lambda _: markdown, 1, limit)
    page = Rendered(text)
    assert (size(text) <= limit, page.open, text.endswith(CUT_NOTICE)) == (True, [], True)
    assert "Cut short" in page.prose
