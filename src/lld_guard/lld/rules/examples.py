"""What the examples on the rules' pages have in common."""

from lld_guard.lld.advice.wording import TABLE_HEAD

LLD = "docs/lld/LLD-041.md"
REPOSITORY = ("shop/cart.py", "shop/price_list.py", "tests/test_cart.py")


def files(*rows: str) -> str:
    return "\n".join(["## Files Changed", "", TABLE_HEAD, *rows, ""])


CART = "| `shop/cart.py` | Modify | Apply coupons |"
