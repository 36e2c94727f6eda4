import pytest

from lld_guard.repo.owners import Owners, owners_file


@pytest.mark.parametrize(
    ("rule", "path", "owners"),
    [
        ("*.py @a @org/team b@example.com", "shop/cart.py", ["@a", "@org/team", "b@example.com"]),
        ("*.py @a\r\n*.py\t@b", "cart.py", ["@b"]),
        ("*.py @a # or ask @b", "cart.py", ["@a"]),
        ("*.py @a", "gift card.py", ["@a"]),
        ("shop/* @a", "shop/gift card.py", ["@a"]),
        (r"/gift\ cards/ @a", "gift cards/a.py", ["@a"]),
        ("shop/ @a", "apps/shop/deep/cart.py", ["@a"]),
        ("**/logs @a", "deep/logs/a.txt", ["@a"]),
        (r"/app/\[id\]/ @a", "app/[id]/page.tsx", ["@a"]),
        ("/shop/ @a\n/shop/billing", "shop/billing/invoice.py", []),
        ("/shop/ @a", "apps/shop/cart.py", ["@all"]),
        ("shop/* @a", "shop/billing/invoice.py", ["@all"]),
        ("/Shop/ @a", "shop/cart.py", ["@all"]),
        ("!cart.py @a", "!cart.py", ["@all"]),
        ("*.[ch] @a\n[broken @a", "cart.c", ["@all"]),
        (r"\#cart @a", "#cart", ["@all"]),
        ("*.py somebody", "cart.py", ["@all"]),
        ("  # *.py @a", "cart.py", ["@all"]),
    ],
)
def test_githubs_rules(rule, path, owners):
    assert Owners(f"* @all\n\n{rule}\n").of(path) == owners


def test_the_first_place_wins():
    assert owners_file({"docs/CODEOWNERS", "CODEOWNERS", ".github/CODEOWNERS"}) == ".github/CODEOWNERS"
    assert owners_file({"docs/CODEOWNERS", "CODEOWNERS"}) == "CODEOWNERS"
    assert owners_file({"shop/CODEOWNERS"}) is None
