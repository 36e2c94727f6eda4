"""`require-design`: changes that need a design, and designs that are changed along with their code."""

import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.repo.proposal import Unread
from tests.support.designs import FIRST_ROW, LLD, SHOP, MemoryProposal, PartlyListedProposal, codes, lld, row

BASE = dict.fromkeys(SHOP, "")
CART, PRICES = row("shop/cart.py"), row("shop/price_list.py")
DESIGN = lld(CART, PRICES)
HALF = {"shop/cart.py": "x"}
CODE = HALF | {"shop/price_list.py": "x"}
TASKS = "# Coupons\n\n## Tasks\n\n- [ ] Modify: `shop/cart.py`\n- [ ] Modify: `shop/price_list.py`\n"
IN_WORDS = (
    "# Coupons\n\n## Approach\n\n" + "A coupon lowers the total of the cart once, at the checkout. " * 20
)
DONE = TASKS.replace("[ ]", "[x]")


def run(after, before=None, *, merged=False, settings=None, options=None, **proposal):
    settings = {"require-design": {"paths": ["shop/"], "merged": merged}} | (settings or {})
    change = MemoryProposal(BASE | (before or {}), after, **proposal)
    return check_design(change, Settings.model_validate(settings), **options or {})


def test_it_is_off_by_default():
    assert check_design(MemoryProposal(BASE, CODE), Settings()).findings == ()
    amended = MemoryProposal(BASE | {LLD: DESIGN}, HALF | {LLD: lld(CART)}, description="Closes #41")
    assert check_design(amended, Settings()).findings == ()


def test_code_without_a_design_is_told_each_way_out():
    [finding] = run(CODE).findings
    assert (finding.code, finding.severity, finding.file) == ("design-missing", "error", "shop/cart.py")
    assert finding.message.startswith(
        "`shop/cart.py` and `shop/price_list.py` may be changed only under a design"
    )
    assert all(way in finding.guidance for way in ("body", "--implements", "`docs/lld/**/*.md`", "waive"))


@pytest.mark.parametrize(
    ("after", "before", "proposal"),
    [
        ({"shop/cart.py": None}, {}, {}),
        ({"lib/cart.py": ""}, {}, {"renames": {"lib/cart.py": "shop/cart.py"}}),
        ({"shop/notes.md": "x"}, {}, {}),
        (CODE, {LLD: DESIGN}, {"description": "Closes #7, like docs/lld/LLD-007.md"}),
        (CODE, {LLD: lld(row("Makefile"))}, {"description": f"Unrelated to {LLD}"}),
        (CODE, {"docs/plans/idea.md": IN_WORDS}, {"description": "See docs/plans/idea.md"}),
        (CODE, {LLD: Unread("too-large")}, {"description": "Closes #41"}),
        (CODE | {LLD: lld(row("Makefile"))}, {}, {}),
        (CODE | {LLD: lld(row("**/*")) + "<!-- lld-guard: ignore design-missing -->"}, {}, {}),
    ],
)
def test_what_is_no_design(after, before, proposal):
    assert codes(run(after, before, **proposal))[0] == "design-missing"


@pytest.mark.parametrize(
    ("after", "before", "how"),
    [
        ({"Makefile": "x"}, {}, {}),
        ({"shop/LLD-041.md": DESIGN}, {}, {}),
        (CODE | {LLD: DESIGN}, {}, {}),
        (CODE, {LLD: DESIGN}, {"description": "Closes #41"}),
        (CODE, {LLD: DESIGN}, {"description": f"Design: https://github.com/a/b/blob/main/{LLD}"}),
        (CODE, {LLD: DESIGN}, {"branch": "41-coupons"}),
        (CODE, {"docs/plans/idea.md": IN_WORDS}, {"description": "See docs/plans/idea.md", "merged": True}),
        (CODE, {LLD: DESIGN}, {"options": {"implements": [LLD]}}),
        (CODE, {LLD: DESIGN}, {"options": {"named": [LLD]}}),
        (CODE, {}, {"settings": {"rules": {"design-missing": "off"}}}),
        ({"shop/notes.md": "x"}, {LLD: lld(row("shop/notes.md", "Add"))}, {"description": LLD}),
    ],
)
def test_what_is_enough(after, before, how):
    assert run(after, before, **how).findings == ()


def test_a_named_design_that_claims_nothing_counts_if_this_change_writes_it():
    result = run(CODE | {"docs/plans/idea.md": IN_WORDS}, description="See docs/plans/idea.md")
    assert codes(result) == ["file-list-missing"]


def test_a_design_that_must_be_merged_first():
    [finding] = run(CODE | {LLD: DESIGN}, merged=True).findings
    assert finding.message.endswith(f"under a merged design, and `{LLD}` is not merged yet.")
    assert "merge one first" in run(CODE, merged=True).findings[0].guidance
    assert run(CODE, {LLD: DESIGN}, merged=True, description=LLD).findings == ()
    assert run({LLD: DESIGN}, merged=True).findings == ()


def test_a_new_design_does_not_widen_a_merged_one():
    after = CODE | {"shop/new.py": "x", "docs/lld/more.md": lld(row("shop/new.py", "Add"))}
    assert codes(run(after, {LLD: DESIGN}, merged=True, description=LLD)) == ["change-unplanned"]


@pytest.mark.parametrize(("merged", "severity"), [(False, "warning"), (True, "error")])
def test_a_dropped_row_is_an_amendment_and_is_still_due(merged, severity):
    silencing = lld(CART) + "<!-- lld-guard: ignore design-amended change-unmade -->"
    unmade, amended = run(HALF | {LLD: silencing}, {LLD: DESIGN}, merged=merged).findings
    assert (amended.code, amended.severity, amended.file) == ("design-amended", severity, LLD)
    assert amended.message.endswith("it drops `shop/price_list.py`.")
    assert (unmade.code, unmade.subject, unmade.line) == ("change-unmade", "shop/price_list.py", None)


@pytest.mark.parametrize(
    ("after", "renames", "said"),
    [
        ({LLD: lld(CART, PRICES, row("Makefile"))}, {}, "adds `Makefile`"),
        (
            {LLD: lld(CART, row("shop/price_list.py", "Delete"))},
            {},
            "turns `shop/price_list.py` from Modify into Delete",
        ),
        ({LLD: DESIGN + "## Signatures\n```python\ndef f(): ...\n```"}, {}, "adds `f()`"),
        ({LLD: Unread("symlink")}, {}, "drops `shop/cart.py` and `shop/price_list.py`"),
        ({LLD: "x" * 2**21}, {}, "drops"),
        ({LLD: None}, {}, "deletes it"),
        ({"notes/old.txt": DESIGN}, {"notes/old.txt": LLD}, "deletes it, or moves it"),
        ({"docs/archive/41.md": lld(CART)}, {"docs/archive/41.md": LLD}, "drops `shop/price_list.py`"),
    ],
)
def test_what_changed_is_said(after, renames, said):
    result = run(CODE | after, {LLD: DESIGN}, renames=renames)
    [finding] = [finding for finding in result.findings if finding.code == "design-amended"]
    assert said in finding.message
    assert "design-missing" not in codes(result)
    assert len(result.documents) == 1


def test_a_signature_that_is_rewritten_to_fit_the_code():
    old, new = (DESIGN + f"## Signatures\n```python\ndef f({given}): ...\n```" for given in ("a", "a, b"))
    amended, drift = sorted(
        run(CODE | {LLD: new, "shop/cart.py": "def f(a, b): 1"}, {LLD: old}).findings, key=lambda f: f.code
    )
    assert amended.message.endswith("turns `def f(a)` into `def f(a, b)`.")
    assert drift.code == "signature-drift"


def test_an_old_design_cannot_be_made_to_cover_other_code():
    result = run(
        {LLD: lld(row("Makefile"), row("shop/new.py", "Add")), "shop/new.py": "x"},
        {LLD: lld(row("Makefile"))},
    )
    assert sorted(codes(result)) == ["change-unmade", "change-unplanned", "design-amended"]


@pytest.mark.parametrize(
    ("after", "renames"),
    [
        ({LLD: DONE}, {}),
        ({LLD: "Status: done\r\n\r\n" + DONE.replace("\n", "\r\n")}, {}),
        ({LLD: DONE + "\n## Files changed\n\n- `shop/cart.py`\n"}, {}),
        ({"docs/lld/done/LLD-041.md": DONE}, {"docs/lld/done/LLD-041.md": LLD}),
        ({"archive/coupons.md": DONE}, {"archive/coupons.md": LLD}),
        ({LLD: None, "docs/archive/2026-01-05-LLD-041.md": DONE}, {}),
    ],
)
def test_ticking_and_archiving_are_no_amendment(after, renames):
    result = run(CODE | after, {LLD: TASKS}, merged=True, renames=renames)
    assert (result.findings, [item.outcome for item in result.plan]) == ((), ["done", "done"])


def test_a_design_may_be_amended_where_it_is_not_implemented():
    assert run({LLD: lld(CART)}, {LLD: DESIGN}, merged=True, description="Closes #41").findings == ()
    other = "docs/lld/later.md"
    before = {LLD: DESIGN, other: lld(CART, row("Makefile"), row("README.md"))}
    assert (
        run(CODE | {other: lld(CART, row("Makefile"))}, before, merged=True, description=LLD).findings == ()
    )


def test_no_advice_leads_to_an_amendment():
    design = DESIGN + "## Signatures\n```python\ndef f(): ...\n```"
    findings = run(HALF | {"shop/new.py": "x"}, {LLD: design}, description=LLD).findings
    assert [finding.guidance.endswith("in a pull request of its own.") for finding in findings] == [True] * 3
    assert run(HALF | {LLD: DESIGN}).findings[0].guidance == "Make the change, or take the row out."


def test_a_finding_follows_its_row_to_where_the_proposal_has_it():
    [finding] = run(HALF | {LLD: f"Status: begun\n\n{DESIGN}"}, {LLD: DESIGN}).findings
    assert finding.line == finding.excerpt[0][0] == FIRST_ROW + 3


@pytest.mark.parametrize("settings", [{}, {"require-design": {}}])
def test_a_task_is_due_unless_an_earlier_change_did_it(settings):
    begun, edited = (
        TASKS.replace("[ ] Modify: `shop/price", "[x] Modify: `shop/price"),
        {"shop/price_list.py": "old"},
    )
    assert codes(run(HALF | {LLD: DONE}, {LLD: begun}, settings=settings, when_written=edited)) == []
    assert codes(run(HALF | {LLD: DONE}, {LLD: begun}, settings=settings, description="Closes #41")) == [
        "change-unmade"
    ]
    assert codes(run(HALF | {LLD: DONE}, {LLD: TASKS}, settings=settings)) == ["task-undone"]


@pytest.mark.parametrize(
    ("path", "body"),
    [(LLD, "Closes #41"), ("docs/lld/a/41.md", "Closes #41"), ("a/b/c.lld.md", "See a/b/c.lld.md")],
)
def test_a_merged_design_is_found_in_a_tree_too_large_to_list(path, body):
    proposal = PartlyListedProposal(BASE | {path: DESIGN}, CODE, description=body)
    result = check_design(proposal, Settings.model_validate({"require-design": {"paths": "shop/"}}))
    assert (result.findings, [document.path for document in result.documents]) == ((), [path])
