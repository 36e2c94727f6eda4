import pytest

from lld_guard.checker.catalogue import RULES
from lld_guard.config.settings import Settings
from lld_guard.lld import profiles
from tests.support.designs import HEAD, LLD, PLAN, check, check_plan, faults, lld, row

TABLE = f"# Coupons\n\n{HEAD}{row('shop/cart.py')}\n"
PROSE = (
    "Buyers type a code at the till, and the total drops by a fixed amount. A code works once, "
    "expires after thirty days, and never takes the total below zero."
)


@pytest.mark.parametrize(
    ("document", "path", "profile"),
    [
        (TABLE, LLD, "feature"),
        (lld(row("shop/cart.py")), PLAN, "feature"),
        (TABLE, PLAN, "plan"),
        ("# Coupons\n\n- Modify: `shop/cart.py`", LLD, "plan"),
    ],
)
def test_everything_but_a_formal_lld_is_a_plan(document, path, profile):
    assert check(document, path=path, named=[path]).documents[0].profile == profile


def test_a_chosen_profile_wins():
    assert check(TABLE, settings={"profile": "plan"}).findings == ()
    assert ("section-missing", None) in faults(check_plan(TABLE, profile="feature"))


def test_only_false_facts_and_what_cannot_be_read_block_a_plan():
    profile = profiles.resolve("plan", Settings())
    blocking = {code for code, rule in RULES.items() if profile.severity(rule) == "error"}
    assert blocking - {"design-missing", "design-removed"} == {
        "path-missing",
        "file-list-missing",
        "document-unreadable",
    }


@pytest.mark.parametrize(
    "body",
    [
        "- Create: `shop/coupons/rules/fixed.py`",
        "- Create: `shop/xxx-hash.py`",
        "- [ ] T001 Create `shop/a.py`\n- [ ] T002 Update `shop/a.py` after T001",
        "- Modify: `shop/cart.py`\n- Modify: `shop/cart.py`",
    ],
)
def test_nothing_is_asked_of_its_form(body):
    assert check_plan(body).findings == ()


def test_a_root_that_the_repository_lacks_is_a_warning_with_the_real_roots():
    (finding,) = check_plan("- Create: `src/coupons.py`").findings
    assert (finding.code, finding.severity) == ("placeholder-prefix", "warning")
    assert "`shop/`" in finding.guidance


def test_a_row_has_the_strength_of_its_claim():
    result = check_plan("- Modify: `shop/gone.py`\n\nExtend `shop/lost.py` with a field.")
    assert [row.strength for row in result.documents[0].rows] == ["declared", "stated"]
    assert [(f.code, f.severity) for f in result.findings] == [
        ("path-missing", "error"),
        ("reference-missing", "warning"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        PROSE,
        f"## Files\n{PROSE}",
        f"{PROSE}\n## Files Changed\nNone: this is a policy.",
        f"{PROSE}\n## Agent Record\n### File List",
        "- [ ] Agree the rules first\n- [ ] Build the till screen\n- [ ] Tell the support team",
        f"<objective>\n{PROSE}\n</objective>",
    ],
)
def test_a_real_design_without_claims_passes_with_a_notice(body):
    (finding,) = check_plan(body).findings
    assert (finding.code, finding.severity) == ("file-list-missing", "notice")
    assert "Create:" in finding.replacement


@pytest.mark.parametrize(
    "document",
    [
        "",
        "# Coupons\n\nTODO\n",
        f"# Coupons\n\n## Goal\n<!-- {PROSE} -->\n",
        f"Sure! {PROSE} {PROSE} {PROSE}",
        f"I've updated the plan. {PROSE}\n\n- Modify `shop/cart.py`\n\nLet me know what you think.",
        f"# Coupons\n\n{PROSE}\n\n## Files Changed\n\nTo follow.\n",
    ],
)
def test_what_is_no_design_or_lacks_its_announced_list_fails(document):
    assert [code for code, _ in faults(check(document, path=PLAN, named=[PLAN]))] == ["file-list-missing"]


def test_advice_declares_no_directory():
    (finding,) = check_plan("- Modify: `shop/coupons/rules.py`").findings
    assert (finding.replacement, "Directory" in finding.guidance) == ("- Add: `shop/coupons/rules.py`", False)


def test_a_route_with_another_parameter_leads_to_the_real_one():
    tree = ["app/orders/[id]/page.tsx", "app/page.tsx"]
    (finding,) = check_plan("- Modify: `app/orders/[orderId]/page.tsx`", tree=tree).findings
    assert (finding.candidates, "Add" in finding.replacement) == (("app/orders/[id]/page.tsx",), False)


def test_a_path_may_climb_out_of_the_folder_that_is_named_above_it():
    body = "In `apps/web/`:\n\n- Modify: `../../packages/ui/a.ts`"
    result = check_plan(body, tree=["apps/web/a.ts", "packages/ui/a.ts"], path="plan.md")
    assert (result.findings, result.documents[0].rows[0].path) == ((), "packages/ui/a.ts")


@pytest.mark.parametrize(("whose", "code"), [("the payments", "reference-missing"), ("this", "path-missing")])
def test_a_section_about_another_repository_does_not_block(whose, code):
    result = check_plan(f"## Changes in {whose} repo\n\n- Modify: `lib/charge.rb`")
    assert faults(result) == [(code, "lib/charge.rb")]
