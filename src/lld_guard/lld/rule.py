"""What a rule is: its page in the manual, its check, and the problems that the check finds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Generic, NamedTuple, TypeVar

from lld_guard.findings import Fix, Severity

Subject = TypeVar("Subject")
"""What a rule checks: a design, or the work on one."""

TABLE_HEAD = "| File | Change Type | Description |\n|---|---|---|"
# The examples on the rules' pages share these.
LLD = "docs/lld/LLD-041.md"
REPOSITORY = ("shop/cart.py", "shop/price_list.py", "tests/test_cart.py")
CART = "| `shop/cart.py` | Modify | Apply coupons |"


def files(*rows: str) -> str:
    return "\n".join(["## Files Changed", "", TABLE_HEAD, *rows, ""])


@dataclass(frozen=True, slots=True)
class Problem:
    """A finding before it has a severity and a file. Its fields are those of `Finding`."""

    message: str
    guidance: str
    line: int
    key: str = ""
    """What tells it from the rule's other problems, where `subject` does not."""
    parts: tuple[str, ...] = ()
    """In place of `key`, where it reports several things: it is an old problem if each of them is."""
    subject: str | None = None
    candidates: tuple[str, ...] = ()
    replacement: str = ""
    fix: Fix | None = None
    is_notice: bool = False
    """It is a notice whatever the rule's severity, as where it only says what could not be checked."""
    is_minor: bool = False
    """It is a notice, unless the settings or the profile `strict` give the rule its severity."""
    per_path: tuple["Problem", ...] = ()
    """If it tells of several paths: a problem for each, which becomes `Finding.parts`."""


class Page(NamedTuple):
    summary: str
    why: str
    failing: str = ""
    """Empty where no one document can show the rule."""
    passing: str = ""
    changes: Mapping[str, str] = MappingProxyType({})
    """What the pull request of both examples writes, besides the design."""
    existing: Mapping[str, str] = MappingProxyType({})
    """What files on the base branch hold, where the examples depend on that."""
    settings: str = ""
    """As YAML, where the rule needs some."""


class Rule(NamedTuple, Generic[Subject]):
    code: str
    severity: Severity | None
    """By default. None is off."""
    page: Page
    check: Callable[[Subject], Iterable[Problem]] = lambda subject: ()
    """A rule that is about no one document has none, and its module makes the finding."""
    needs: Callable[[Subject], Iterable[str]] = lambda subject: ()
    """The files whose text it will look up, the most important first.

    It is asked again after those were read, since one file may lead to another.
    """
    searches: Callable[[Subject], Iterable[str]] = lambda subject: ()
    """The files in which its advice may look. They are read if the batch has room."""
    names: Callable[[Subject], Iterable[str]] = lambda subject: ()
    """The names that it wants searched for in the whole repository, once those files are read."""
    per_row: bool = False
    """A row gets at most one error from all such rules: the first, in the registry's order."""
    is_capped: bool = False
    """Only its first problems are reported, and a note says so. Each may cost a search."""
    inserts_rows: bool = False
    """Its replacement goes above the row, so it can be offered together with another rule's."""
    is_about_old_code: bool = False
    """Its problems mislead only someone who has yet to do the work, so they are minor once that is there."""
    is_about_other_work: bool = False
    """Somebody else's work can cause its warning at any time, so the design's age does not excuse it."""
