"""The code's functions are not those that the design declares."""

from collections.abc import Iterator

from lld_guard.findings import Severity
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.wording import listing, show
from lld_guard.work.evidence import Drift, Work


def check(work: Work) -> Iterator[Problem]:
    absent: dict[str, dict[str, Drift]] = {}
    for drift in work.drift:
        if drift.defined:
            yield Problem(
                f"{show(drift.declared)} is declared, but {show(drift.path)} has {show(drift.defined)}.",
                work.advice("Change the code", "put its signature in the design"),
                drift.line,
                key=drift.name,
                replacement=f"{drift.defined}:",
            )
        else:
            absent.setdefault(drift.path, {}).setdefault(drift.name, drift)
    for path, functions in absent.items():
        names = listing(list(functions), limit=len(functions))
        verb, them = ("is", "it") if len(functions) == 1 else ("are", "them")
        lack = f"{show(path)} does not define" if path else "no implemented file defines"
        yield Problem(
            f"{names} {verb} declared, but {lack} {them}.",
            work.advice(f"Write {them}", f"take {them} out of the design"),
            min(drift.line for drift in functions.values()),
            parts=tuple(functions),
        )


_START = files(CART) + "\n## Function Signatures\n\n```python\n"
RULE = Rule(
    "signature-drift",
    Severity.WARNING,
    Page(
        summary="A declared Python signature is absent from the implemented files, or differs.",
        why="Other work relies on the signatures. They are read from sections with a heading such as "
        "Function Signatures, Interfaces or API. Names, order, defaults and `async` are compared, but not "
        "annotations, and the code may add optional parameters. The code is parsed, never imported. A "
        "declaration that is not valid Python is passed over, and the report counts it. A test, a "
        "function inside another, or one under words such as `# Before` or `Example:` declares nothing. A "
        "function is not absent if another file has it, or the change is plainly one step of several.",
        failing=_START + "def total(cart) -> int: ...\n```\n",
        passing=_START + "def total(cart, coupon) -> int: ...\n```\n",
        changes={"shop/cart.py": "def total(cart, coupon) -> int:\n    return 0\n"},
    ),
    check,
)
