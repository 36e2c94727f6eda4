import pytest

from tests.support.designs import SHOP, check, lld, row

TREE = (
    *SHOP,
    "shop/billing/refund_policy.py",
    "shop/billing/tax_service.py",
    "shop/search/ranking.py",
    "shop/orders/service.py",
    "tests/test_refund_policy.py",
    *(f"shop/{area}/state.py" for area in ("billing", "search", "orders", "stock", "users")),
)


def first(*rows, tree=TREE):
    return check(lld(*rows), tree=tree).findings[0]


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("shop/billing/refund_rules.py", "shop/billing/refund_policy.py"),
        ("shop/core/refunds_policies_engine.py", "shop/billing/refund_policy.py"),
        ("shop/search/ranker.py", "shop/search/ranking.py"),
        ("shop/order_service.py", "shop/orders/service.py"),
        ("tests/test_refund_rules.py", "tests/test_refund_policy.py"),
    ],
)
def test_the_words_of_the_name_lead_to_a_file_but_write_no_row(path, meant):
    finding = first(row(path))
    assert (finding.candidates, finding.replacement, finding.fix) == ((meant,), "", None)
    assert finding.guidance.startswith(f"The nearest by name is `{meant}`.")


@pytest.mark.parametrize(
    "path", ["shop/billing/mail_service.py", "tests/test_weather.py", "docs/refund_rules.md", "lib/state.py"]
)
def test_nothing_is_offered_for_a_shared_role_another_kind_or_a_tie(path):
    assert first(row(path)).candidates == ()


def test_the_designs_other_files_break_a_tie():
    finding = first(row("lib/state.py"), row("shop/search/ranking.py"))
    assert (finding.candidates[0], finding.fix) == ("shop/search/state.py", None)


def test_the_rows_words_break_a_tie():
    assert first(row("lib/state.py", note="Count the stock")).candidates[0] == "shop/stock/state.py"


def test_the_file_that_defines_the_rows_symbol_comes_first():
    tree = dict.fromkeys(TREE, "") | {"shop/cart.py": "def apply_discount(total):\n    ..."}
    finding = first(row("shop/pricing.py", note="Round in `apply_discount`"), tree=tree)
    assert finding.guidance.startswith("Did you mean `shop/cart.py`, which defines `apply_discount`?")
    assert (finding.replacement, finding.fix) == (row("shop/cart.py", note="Round in `apply_discount`"), None)


def test_a_file_that_only_calls_the_symbol_is_no_candidate():
    tree = dict.fromkeys(TREE, "") | {"shop/cart.py": "print(apply_discount(1))"}
    assert first(row("shop/weather.py", note="Round in `apply_discount`"), tree=tree).candidates == ()
