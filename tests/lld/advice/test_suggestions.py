import pytest

from tests.support.designs import SHOP, check, lld, row

TREE = (
    *SHOP,
    "shop/schema_v1.py",
    "shop/tax_rules_europe.py",
    "shop/shipping/__init__.py",
    "web/checkout.tsx",
    "jvm/org/acme/TaxService.java",
    "docs/adr/0007-use-cents.md",
    "shop/users/api/list_all.py",
    "shop/orders/api/show.py",
    *(f"{area}/{name}" for area in ("a", "b", "c", "d") for name in ("utils.py", "audit_log.py")),
    *(f"many/p{n}/__init__.py" for n in range(600)),
)


@pytest.mark.parametrize(
    ("path", "candidates", "is_certain"),
    [
        ("Shop/Cart.py", ["shop/cart.py"], True),
        ("shop/price-list.py", ["shop/price_list.py"], True),
        ("shop/pirce_list.py", ["shop/price_list.py"], False),
        ("src/shop/cart.py", ["shop/cart.py"], True),
        ("billing/invoice.py", ["shop/billing/invoice.py"], False),
        ("lib/price_list.py", ["shop/price_list.py"], False),
        ("src/p7/__init__.py", ["many/p7/__init__.py"], False),
        ("shop/invoice.py", ["shop/billing/invoice.py"], False),
        ("shop/carts.py", ["shop/cart.py"], False),
        ("web/checkout.js", ["web/checkout.tsx"], False),
        ("shop/cart", ["shop/cart.py"], False),
        ("shop/shipping.py", ["shop/shipping/__init__.py"], False),
        ("shop/tax_rules.py", ["shop/tax_rules_europe.py"], False),
        ("shop/Billing/", ["shop/billing"], True),
        ("shop/audit_log.py", ["a/audit_log.py", "b/audit_log.py", "c/audit_log.py"], False),
        ("TaxService.java", ["jvm/org/acme/TaxService.java"], False),
        ("docs/adr/0009-use-cents.md", ["docs/adr/0007-use-cents.md"], False),
        ("shop/cart/totals.py", ["shop/cart.py"], False),
        ("shop/orders/api/list_all.py", ["shop/users/api/list_all.py"], False),
        ("other.billing.invoice", [], False),
        ("shop/utils.py", [], False),
        ("shop/billing/__init__.py", [], False),
        ("shop/schema_v2.py", [], False),
        ("shop/cart.png", [], False),
        ("shop/weather.py", [], False),
        ("lib/*.py", [], False),
    ],
)
def test_suggestions(path, candidates, is_certain):
    [finding] = check(lld(row(path)), tree=TREE).findings
    assert (list(finding.candidates), bool(finding.fix)) == (candidates, is_certain)
