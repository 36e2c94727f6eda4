from functools import partial

import pytest

from tests.support.designs import found

lines = partial(found, "line-missing", files={"shop/cart.py": "x = 1\r\n" * 9 + "y = 2"})


@pytest.mark.parametrize(
    "text",
    [
        "`shop/cart.py:420`",
        "At shop/cart.py:420, and at cart.py:500.",
        "- Modify: `shop/cart.py:420-430`",
        "`shop/cart.py:3, 420`",
        "`shop/cart.py:420:7`",
        "[the total](../../shop/cart.py#L420-L425)",
        "`shop/cart.py` (lines 2-4, 420)",
        "`shop/cart.py`, line 420",
    ],
)
def test_past_the_end(text):
    assert [f.message for f in lines(text)] == ["`shop/cart.py` has 10 lines, so it has no line 420."]


@pytest.mark.parametrize(
    "text",
    [
        "`shop/cart.py:10`, and append at `shop/cart.py:11`",
        "`shop/cart.py:1-420`",
        "`shop/cart.py` (420 lines)",
        "`shop/cart.py` and `shop/gone.py:420`",
        "```\nshop/cart.py:420: AssertionError\n```",
        "It prints a place, e.g. `shop/cart.py:420`.",
    ],
)
def test_within_the_file(text):
    assert lines(text) == []


def test_a_file_that_the_work_has_changed_is_left_out():
    assert lines("`shop/cart.py:8`", also={"shop/cart.py": "x = 1\n"}) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The handler is at `cart.py:420`.", 0),
        ("The total is at `shop/cart.py:420`.", 1),
        ("The total is at [cart.py:420](../../shop/cart.py).", 1),
    ],
)
def test_a_name_that_fits_two_files_is_held_against_neither(text, count):
    assert len(lines(text, files={"shop/cart.py": "x = 1\n", "api/cart.py": "x = 1\n" * 500})) == count
