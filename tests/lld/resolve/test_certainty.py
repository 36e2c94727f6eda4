import pytest

from tests.support.designs import check_plan, errors, faults

CHANGES = "| File | Change |\n|-|-|\n| `shop/cart.py` | Modify |\n| `README.md` | Modify |\n"


@pytest.mark.parametrize(
    "body",
    [
        "- Modify (maybe): `shop/gone.py`",
        "- Modify: `shop/gone.py` (add if absent)",
        "- Modify: `shop/gone.py` (from Plan 1)",
        "- Modify: `shop/gone.py` or equivalent",
        "- Modify: `shop/gone.py` (gitignored)",
        "- Modify: `.env.local`",
        "- ❌ `shop/gone.py` - missing",
        "- **UPDATED**: `legacy.yaml` support",
        "Copy `shop/cart.py` to `shop/gone.py`.\n- Modify: `shop/gone.py`",
        "## Option B (rejected)\n- Modify: `shop/gone.py`",
        "For example:\n- Modify: `foo/gone.py`",
        "## Dependencies\n- Remove: `fuse.js`",
        "## In the acme/infra repository\n- Modify: `terraform/main.tf`",
        "- Modify: `store/shop/cart.py`, `store/shop/price_list.py`",
        "- [ ] Create the model in `shop/gone.py`\n- Modify: `shop/gone.py`",
        "- Create or modify: `shop/gone.py`\n- Modify: `shop/gone.py`",
        "- Create: `admin/page.tsx`\n- Modify: `admin/package.json`",
        f"{CHANGES}| `shop/gone.py` | Split out of the cart |",
        f"{CHANGES}| `shop/gone.py` | Rewrite (new) |",
    ],
)
def test_a_claim_in_doubt_is_a_warning(body):
    assert [code for code, _ in faults(check_plan(body))] == ["reference-missing"]


def test_a_chosen_profile_has_no_such_doubts():
    result = check_plan("## Files\n- Modify: `shop/gone.py` (from Plan 1)", profile="custom")
    assert [finding.code for finding in errors(result)] == ["path-missing"]
