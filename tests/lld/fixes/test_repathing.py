import pytest

from lld_guard.lld.fixes.applying import apply_fixes
from tests.support.designs import PLAN, check, faults

FORMS = [
    "| File | Action | Why |\n|-|-|-|\n|  `{}`|Modify| *keep* this |",
    "- Modify: `{}:10-20` — keep this, and `Cart.total`",
    "1. **{}** (modified): keep this",
    "- Totals: `{}` (modify)",
    "- Modify: `shop/cart.py`,\n  `{}`, too",
    "- 修改：`shop/cart.py`、`{}`（保留）",
    "## Modified files\n* {} - keep this",
    "- Modify: [{0}](../../{0}#L3) keep this",
    "- Modify: [the prices](/{})",
    "**File**: `{}` (lines 3-4)",
    "## Impact\n- Affected code: shop/cart.py, {}",
    "### [MODIFY] [{0}](file:///home/me/store/{0})",
    "```yaml\nMODIFY {}:\n  - FIND: total\n```",
    "```\nM  {}   # keep this\n```",
    "- [ ] T004 [P] Add a field to {} and keep this",
    "First this. Then extend `{}` with a field.",
    "| Task | Description |\n|-|-|\n| 1 | Update `{}` to keep this |",
    "<task>\n  <action>Update {} now.</action>\n</task>",
]
CASES = [(form, "shop/price-list.py", "shop/price_list.py") for form in FORMS] + [
    ("```\nshop/\n├── cart.py\n└── {}   # MODIFY: keep this\n```", "price-list.py", "price_list.py"),
    ("In `shop`:\n\n- Modify: `{}` keep this", "price-list.py", "price_list.py"),
    ("- Modify: `/home/me/store/shop/{}`", "price-list.py", "price_list.py"),
]


@pytest.mark.parametrize(("form", "wrong", "right"), CASES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_fix_changes_the_path_and_nothing_else(form, wrong, right, line_end):
    broken, mended = (
        f"# Sale\n\n{form.format(path)}\n".replace("\n", line_end).encode() for path in (wrong, right)
    )
    assert apply_fixes(broken, check(broken, path=PLAN, named=[PLAN]).findings) == mended
    assert faults(check(mended, path=PLAN, named=[PLAN])) == []


def test_a_diff_is_not_fixed_by_half():
    document = "```diff\n--- a/shop/price-list.py\n+++ b/shop/price-list.py\n```"
    (finding,) = check(document, path=PLAN, named=[PLAN]).findings
    assert (finding.candidates[0], finding.fix) == ("shop/price_list.py", None)


def test_a_tree_is_not_fixed_where_the_file_would_have_to_change_branches():
    document = "```\nshop/\n└── invoice.py  # MODIFY\n```"
    (finding,) = check(document, path=PLAN, named=[PLAN]).findings
    assert (finding.candidates[0], finding.fix) == ("shop/billing/invoice.py", None)
