"""The pull request that implements a merged design also changes what the design claims."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.rule import CART, LLD, Page, Problem, Rule, files
from lld_guard.work.evidence import Work

_MAX_SAID = 8


def check(work: Work) -> Iterator[Problem]:
    if work.amendments:
        more = len(work.amendments) - _MAX_SAID
        said = "; ".join(work.amendments[:_MAX_SAID]) + (f"; and {more:,} more" if more > 0 else "")
        yield Problem(
            f"This change amends the merged design that it implements: it {said}.",
            "Restore the design, and amend it in a pull request of its own; or ask a reviewer to accept "
            "this. The code is held against the merged version.",
            1,
        )


_MERGED = files(CART, "| `shop/coupons.py` | Add | Coupon rules |")
RULE = Rule(
    "design-amended",
    Severity.WARNING,
    Page(
        summary="With `require-design`: a pull request changes the merged design that it implements.",
        why="A design that is rewritten to fit the code has not been followed. Its files, their change types "
        "and its Python signatures are compared; rewording, ticking boxes and moving it to an archive are no "
        "amendment. Under `require-design.merged` this is an error.",
        failing=files(CART),
        passing=_MERGED + "\nStatus: done\n",
        changes={"shop/cart.py": "", "shop/coupons.py": ""},
        existing={LLD: _MERGED},
        settings="require-design:\n  paths: [shop/]\n",
    ),
    check,
)
