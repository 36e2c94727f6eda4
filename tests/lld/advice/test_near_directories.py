import pytest

from tests.support.designs import SHOP, check, lld, row

TREE = (*SHOP, "shop/utils/a.py", "shop/policies/a.py", "shop/configuration/a.py", "shop/billing/tax/a.py")


@pytest.mark.parametrize(
    ("directory", "real"),
    [
        ("shop/helpers/", "shop/utils/"),
        ("shop/policy/", "shop/policies/"),
        ("shop/config/", "shop/configuration/"),
        ("shop/tax/", "shop/billing/tax/"),
        ("scripts/", "tools/"),
        ("test/", "tests/"),
    ],
)
def test_a_likely_slip_gets_no_certain_fix(directory, real):
    [finding] = check(lld(row(f"{directory}new.py", "Add")), tree=TREE).findings
    assert (finding.code, finding.candidates, finding.fix) == ("parent-missing", (real,), None)


@pytest.mark.parametrize("directory", ["shop/coupons", "shop/billing/utils", "shop/billing_reports"])
def test_a_new_directory_is_declared(directory):
    [finding] = check(lld(row(f"{directory}/new.py", "Add")), tree=TREE).findings
    assert finding.fix
