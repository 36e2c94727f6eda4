"""Files that need a design are changed without one."""

from collections.abc import Collection, Iterator, Sequence

from lld_guard.config.settings import Settings
from lld_guard.findings import Finding, Severity, fingerprint
from lld_guard.lld.design import Design
from lld_guard.lld.profiles import Profile
from lld_guard.lld.rule import CART, Page, Rule, files
from lld_guard.wording import listing

_NAME_IT = (
    "name it in the pull request's body, by its path or as in `Closes #41`, or in the branch's name "
    "(for `lld-guard check`, with `--implements PATH`)"
)


def check(
    governed: Sequence[str],
    implemented: Sequence[str],
    on_trunk: Collection[str],
    settings: Settings,
    profile: Profile,
) -> Iterator[Finding]:
    """It is about the proposal as a whole, so no document can silence it."""
    wants_merged = settings.require_design.merged
    has_one = any(path in on_trunk for path in implemented) if wants_merged else implemented
    if not governed or has_one or not (severity := profile.severity(RULE)):
        return
    need = f"{listing(governed, limit=3)} may be changed only under a {'merged ' * wants_merged}design"
    place = f"where {listing(settings.paths, 'or', limit=3)} finds it"
    if implemented:
        message = f"{need}, and {listing(implemented, 'or', limit=3)} is not merged yet."
        guidance = "Merge the design first, in a pull request of its own, and then name it in this one."
    else:
        message = f"{need}, and this change implements none."
        write = (
            f"merge one first, in a pull request of its own, {place}"
            if wants_merged
            else f"add one that lists these files, {place}"
        )
        guidance = f"If there is a design, {_NAME_IT}. If not, {write}; `lld-guard new` writes a skeleton."
    guidance += " If none is needed, ask a reviewer to waive this."
    yield Finding(RULE.code, severity, message, fingerprint(RULE.code), guidance, file=governed[0])


RULE: Rule[Design] = Rule(
    "design-missing",
    Severity.ERROR,
    Page(
        summary="With `require-design`: a pull request changes files that need a design, and has none.",
        why="Otherwise the surest way to pass is to write no design. A pull request implements a design that "
        "it names, or that it changes along with files that the design lists. Under "
        "`require-design.merged` the design must already be on the base branch.",
        failing=files("| `shop/coupons.py` | Add | Coupon rules |"),
        passing=files(CART),
        changes={"shop/cart.py": ""},
        settings="require-design:\n  paths: [shop/]\n",
    ),
)
