"""The code's functions are not those that the design declares."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.advice.wording import show
from lld_guard.lld.conformance.work import Work
from lld_guard.lld.context import Design, Page, Problem, Rule
from lld_guard.lld.rules.examples import CART, files


def check(design: Design, work: Work) -> Iterator[Problem]:
    for drift in work.drift:
        if drift.defined:
            yield Problem(
                f"{show(drift.declared)} is declared, but {show(drift.path)} has {show(drift.defined)}.",
                "Change the code, or put its signature in the design.",
                drift.line,
                key=drift.name,
                replacement=f"{drift.defined}:",
            )
        else:
            yield Problem(
                f"{show(drift.declared)} is declared, but no implemented file defines {show(drift.name)}.",
                "Write the function, or take it out of the design.",
                drift.line,
                key=drift.name,
            )


_START = files(CART) + "\n## Function Signatures\n\n```python\n"
RULE = Rule(
    "signature-drift",
    Severity.WARNING,
    Page(
        summary="A declared Python signature is absent from the implemented files, or differs.",
        why="Other work relies on the signatures. Names, order, defaults and `async` are compared, "
        "and types where both sides give them. The code is parsed, never imported. A declaration that is not "
        "valid Python is passed over, and the report counts it. A function inside another, or under a "
        "comment such as `# Before`, declares nothing.",
        failing=_START + "def total(cart) -> int: ...\n```\n",
        passing=_START + "def total(cart, coupon) -> int: ...\n```\n",
        changes={"shop/cart.py": "def total(cart, coupon) -> int:\n    return 0\n"},
    ),
    check_work=check,
)
