from functools import partial

import pytest

from lld_guard.repo.proposal import Unread
from tests.support.designs import found, row

FILES = {
    "shop/cart.py": "class Cart:\n    def grand_total(self):\n        return 0\n",
    "shop/price_list.py": "def sale_price(item):\n    return 1\n",
    "shop/__init__.py": "from shop.cart import *\n",
}
symbols = partial(found, "symbol-missing", files=FILES)


@pytest.mark.parametrize(
    "text",
    [
        "Reuse `add_tax()` from `shop/cart.py`.",
        "The existing `Cart.add_tax` method in `shop/cart.py` stays.",
        "- [ ] T003 Update `grand_total()` and `add_tax(rate)` in `shop/cart.py`",
        "`add_tax` is already defined in `shop/cart.py`.",
        "`shop/cart.py` already has `add_tax()`.",
        "Tax comes from `add_tax()` (`shop/cart.py:2`).",
    ],
)
def test_called_existing(text):
    assert [f.message for f in symbols(text)] == ["`shop/cart.py` has no `add_tax`."]


@pytest.mark.parametrize(
    "note", ["Extend `add_tax()` with coupons", "Add coupons to the existing `add_tax()`"]
)
def test_a_row_reworks_it(note):
    assert [f.line for f in symbols("", row("shop/cart.py", note=note))] == [7]


@pytest.mark.parametrize(
    "note", ["Add `add_tax()`", "Use the existing `sale_price()`", "Update `sale_price()` in `price_list.py`"]
)
def test_a_row_does_not_say_that_it_is_there(note):
    assert symbols("", row("shop/cart.py", note=note)) == []


@pytest.mark.parametrize(
    "text",
    [
        "Reuse `Cart.grand_total()` from `shop/cart.py`.",
        "Reuse `add_tax_` from `shop/cart.py`.",
        "Extend the cart with `add_tax()`.\n\nReuse `add_tax()` from `shop/cart.py`.",
        "Implement `add_tax()` in `shop/cart.py`.",
        "Add `add_tax()` at `shop/cart.py:2`.",
        "Update `add_tax()` in `shop/cart.py` if it is there.",
        "Update `price` in `shop/cart.py`.",
        "1. Add `add_tax()`.\n2. Update `add_tax()` in `shop/cart.py`.",
        "```python\ndef add_tax(): ...\n```\n\nUpdate `add_tax()` in `shop/cart.py`.",
        "Reuse `grand_total()` from `shop/__init__.py`.",
    ],
)
def test_there_or_new(text):
    assert symbols(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "The `Cart.add_tax()` method in `shop/cart.py` rounds.",
        "`shop/cart.py` has a function `add_tax()`.",
        "It goes through `shop/cart.py::add_tax`.",
    ],
)
def test_merely_placed_in_a_file_counts_where_the_design_leaves_that_alone(text):
    assert [f.message for f in symbols(text, row("README.md"))] == ["`shop/cart.py` has no `add_tax`."]
    assert symbols(text, row("shop/cart.py", note="Add `add_tax()`")) == []
    assert symbols(f"{text[:-1]}, which is new.", row("README.md")) == []


def test_a_name_whose_work_is_described_is_old_also_in_a_file_to_modify():
    [finding] = symbols("`Cart._sum_up()` in `shop/cart.py` adds the lines.", row("shop/cart.py"))
    assert finding.message == "`shop/cart.py` has no `_sum_up`."
    assert symbols("It goes through `shop/cart.py::add_tax`.", row("shop/cart.py")) == []


def test_the_nearest_name_is_offered():
    [finding] = symbols("Reuse `grand_totals()` from `shop/cart.py`.")
    assert finding.guidance.startswith("Did you mean `grand_total`?")


def test_the_file_that_has_it_is_named():
    [finding] = symbols("Reuse `sale_price()` from `shop/cart.py`.")
    assert finding.guidance.startswith("It is defined in `shop/price_list.py`.")
    assert (finding.candidates, finding.fix) == (("shop/price_list.py",), None)


def test_a_file_that_the_work_has_changed_is_left_out():
    assert symbols("Rename `grand_total()` in `shop/cart.py`.", also={"shop/cart.py": "x = 1\n"}) == []


def test_a_name_that_fits_two_files_is_held_against_neither():
    text = "Reuse `add_tax()` from `cart.py`."
    assert len(symbols(text)) == 1
    assert symbols(text, files=FILES | {"api/cart.py": "def add_tax():\n    pass\n"}) == []


MODELLED = "Implement `SetNote` in `shop/cart.py`, modelled on the existing `ToggleBookmark`."


def test_a_name_that_is_called_existing_is_searched_for_everywhere():
    (finding,) = symbols(MODELLED)
    assert finding.message == "`ToggleBookmark` is called existing, but it is nowhere in the code."
    assert finding.severity == "warning"
    assert symbols(MODELLED, files=FILES | {"storage/entry.go": "func ToggleBookmark() {}"}) == []
    assert len(symbols(MODELLED, files=FILES | {"docs/guide.md": "ToggleBookmark"})) == 1


@pytest.mark.parametrize(
    "addition", ["Add `ToggleBookmark` first.", "```go\nfunc ToggleBookmark() {\n}\n```"]
)
def test_a_name_that_the_plan_adds_is_not_invented(addition):
    assert symbols(f"{addition}\n\n{MODELLED}") == symbols(f"{MODELLED}\n\n{addition}") == []


def test_calling_a_name_existing_silences_no_other_mention():
    (finding,) = symbols(f"{MODELLED}\n\nReuse `ToggleBookmark` from `shop/cart.py`.")
    assert finding.message == "`shop/cart.py` has no `ToggleBookmark`."


def test_a_name_is_unchecked_where_the_search_is_not_whole():
    assert symbols(MODELLED, files=FILES | {"data/huge.go": Unread("too-large")}) == []


def test_a_library_s_name_is_not_searched_for():
    assert symbols("It uses the existing `otel.GetMeterProvider()`.") == []
