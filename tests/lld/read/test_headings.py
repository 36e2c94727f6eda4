import pytest

from lld_guard.lld.fixes.applying import apply_fixes
from tests.support.designs import HEAD, check, codes, row, rows, with_list

CART = ("shop/cart.py", "modify")
AWAY = "## Proposed Changes"


@pytest.mark.parametrize("above", ["## Files Changed", AWAY])
@pytest.mark.parametrize(
    "heading",
    [
        "### [MODIFY] `shop/cart.py`",
        "### [MODIFY] shop/cart.py",
        "### Shop\n#### [MODIFY] [cart.py](file:///home/me/store/shop/cart.py)",
        "### **Update:** `shop/cart.py`",
        "### 2.1 `shop/cart.py` (modified)",
        "### File 3: `shop/cart.py` [Edit]",
        "### `shop/cart.py`\n\n**Change type:** Modify",
        "### 1. shop/cart.py\n\n- **Why:** coupons\n- **Action**: Update",
    ],
)
def test_a_heading_names_a_file_and_its_type(heading, above):
    result = check(with_list(heading, above))
    assert (rows(result), codes(result)) == ([CART], [])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("### Modify `shop/cart.py`", [CART]),
        ("### `shop/cart.py` - Modify", [CART]),
        ("### `shop/cart.py`", [("shop/cart.py", None)]),
        (
            "### New files\n#### `shop/a.py`\n#### `shop/cart.py` (modify)",
            [("shop/a.py", "add"), CART],
        ),
        ("### `shop/`\n- Modify: `shop/cart.py`", [CART]),
        ("### `shop/billing`\n- `shop/cart.py` (modify)", [CART]),
        ("### [NEW] `pkg/`\n- `pkg/a.py` (new)", [("pkg/", "add"), ("pkg/a.py", "add")]),
        ("- Modify: `shop/cart.py`\n\n### `cart.py` (modify)", [CART, CART]),
        ("- Modify: `shop/cart.py`\n\n### `cart.py`", [CART, ("shop/cart.py", None)]),
        ("- Modify: `shop/cart.py`\n\n### [DELETE] `shop/cart.py`", [CART, ("shop/cart.py", "delete")]),
        ("- Modify: `shop/cart.py`\n\n### [NEW] `shop/a.py`", [CART, ("shop/a.py", "add")]),
        (f"{HEAD}{row('shop/cart.py')}\n\n### `basket.py` (modify)", [CART, ("basket.py", "modify")]),
        ("- Modify: `shop/cart.py`\n\n## Details\n### `basket.py` (modify)", [CART, ("basket.py", "modify")]),
    ],
)
def test_headings_in_the_list(body, expected):
    assert rows(check(with_list(body))) == expected


def test_bullets_under_a_file_describe_it_unless_they_plainly_are_rows():
    body = "### [MODIFY] `shop/cart.py`\n- `shop/gone.py` calls it\n- Remove `a/b`\n- Test: `tests/test_a.py`"
    assert rows(check(with_list(body))) == [CART, ("tests/test_a.py", "add-or-modify")]


def test_a_stray_plan_bullet_does_not_hide_the_headings():
    body = "### [MODIFY] `shop/gone.py`\n\n## Verification\n- Test: `tests/test_cart.py`"
    assert codes(check(with_list(body, AWAY))) == ["path-missing"]


@pytest.mark.parametrize(
    "heading",
    [
        "### Update `Node.js`",
        "### DELETE /users/{id}",
        "### [DELETE] `/users/{id}`",
        "### Delete: `api/users`",
        "### `shop/cart.py`",
        "### `Cart.total` (modified)",
        "### `shop/cart.py` (the basket)",
        "### Alternatives\n#### [NEW] `shop/basket.py`",
    ],
)
def test_other_headings_are_no_rows(heading):
    assert codes(check(with_list(heading, AWAY), profile="feature")) == ["file-list-missing"]


@pytest.mark.parametrize("above", ["## Files Changed", AWAY])
@pytest.mark.parametrize(
    ("heading", "code"),
    [
        ("### [NEW] `shop/{name}.py`", "row-unreadable"),
        ("### [MODIFY] `tools/release`", "path-missing"),
        ("### [MODIFY] `docker/Dockerfile`", "path-missing"),
        ("### [MODIFY] `/srv/shop/cart.py`", "path-outside"),
    ],
)
def test_an_odd_path_in_a_heading_is_not_passed_over(heading, code, above):
    assert codes(check(with_list(heading, above), profile="feature")) == [code]


def test_fixes_are_written_as_headings():
    broken = with_list("### [MODIFY] `shop/Cart.py`\nTotals.\n### [NEW] `pkg/a.py`\nRules.", AWAY)
    mended = apply_fixes(broken.encode(), check(broken, profile="feature").findings).decode()
    assert mended == broken.replace("Cart", "cart").replace("### [NEW]", "### Create: `pkg/`\n### [NEW]")
    assert codes(check(mended)) == []


def test_a_heading_is_not_moved_away_from_its_text():
    (finding,) = check(
        with_list("### [NEW] `pkg/a.py`\n### [NEW] `pkg/`\nThe package."), profile="feature"
    ).findings
    assert (finding.code, finding.fix) == ("directory-order", None)


def test_too_many_headings_are_refused():
    body = "\n".join(f"### [NEW] `shop/f{n}.py`" for n in range(5001))
    assert codes(check(with_list(body))) == ["document-unreadable"]


def test_a_wrong_path_is_mended_in_its_bullet_and_its_heading_at_once():
    broken = with_list("- Modify: `shop/Cart.py`\n\n### [MODIFY] `shop/Cart.py`")
    assert apply_fixes(broken.encode(), check(broken).findings).decode() == broken.replace("Cart", "cart")
