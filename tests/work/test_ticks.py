"""A verdict for each tick, in every language."""

from typing import NamedTuple

import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from tests.support.designs import PLAN, MemoryProposal


class Language(NamedTuple):
    ending: str
    function: str
    """With `NAME` and `BODY` to fill in."""
    body: str
    stubs: tuple
    comment: str
    test_file: str
    test: str
    empty_class: str

    def define(self, name, body=None):
        return self.function.replace("NAME", name).replace("BODY", self.body if body is None else body)


LANGUAGES = [
    Language(
        "py",
        "def NAME(total):\n    BODY\n",
        "return total - 5",
        ("raise NotImplementedError", "pass", "...", '"""Later."""'),
        "#",
        "tests/test_coupons.py",
        "def test_coupon():\n    assert applyCoupon(6) == 1\n",
        "class Basket:\n    pass\n",
    ),
    Language(
        "ts",
        "export function NAME(total: number): number {\n  BODY\n}\n",
        "return total - 5;",
        ('throw new Error("Not implemented");', "", "// TODO"),
        "//",
        "shop/coupons.test.ts",
        'it("takes a coupon off", () => {\n  expect(applyCoupon(6)).toBe(1);\n});\n',
        "export class Basket {}\n",
    ),
    Language(
        "go",
        "func NAME(total int) int {\n\tBODY\n}\n",
        "return total - 5",
        ('panic("not implemented")', ""),
        "//",
        "shop/coupons_test.go",
        "func TestCoupon(t *testing.T) {\n\tapplyCoupon(6)\n}\n",
        "type Basket struct{}\n",
    ),
    Language(
        "rs",
        "pub fn NAME(total: u32) -> u32 {\n    BODY\n}\n",
        "total - 5",
        ("todo!()", 'unimplemented!("later")', ""),
        "//",
        "tests/coupons_test.rs",
        "#[test]\nfn coupon() {\n    assert_eq!(applyCoupon(6), 1);\n}\n",
        "pub struct Basket;\n",
    ),
    Language(
        "java",
        "    public int NAME(int total) {\n        BODY\n    }\n",
        "return total - 5;",
        ("throw new UnsupportedOperationException();", ""),
        "//",
        "src/test/CouponsTest.java",
        "    @Test\n    void coupon() {\n        assertEquals(1, applyCoupon(6));\n    }\n",
        "public class Basket {\n}\n",
    ),
    Language(
        "kt",
        "fun NAME(total: Int): Int {\n    BODY\n}\n",
        "return total - 5",
        ('TODO("Not yet implemented")', ""),
        "//",
        "src/test/CouponsTest.kt",
        "    @Test\n    fun coupon() {\n        assertEquals(1, applyCoupon(6))\n    }\n",
        "class Basket\n",
    ),
]


@pytest.fixture(params=LANGUAGES, ids=lambda language: language.ending)
def language(request):
    return request.param


@pytest.fixture
def cart(language):
    return f"shop/cart.{language.ending}"


def weigh(tasks, before=None, after=None, *, is_new=False, **options):
    """The change ticks the tasks of a merged plan, which start on line 3."""
    plan = f"# Coupons\n\n{tasks}\n"
    merged = {} if is_new else {PLAN: plan.replace("[x]", "[ ]")}
    proposal = MemoryProposal(
        {"README.md": ""} | (before or {}) | merged, {PLAN: plan} | (after or {}), **options
    )
    return check_design(proposal, Settings())


def verdict(task, *files, **options):
    """With the severities of `task-undone`."""
    result = weigh(f"- [x] {task}", *files, **options)
    (tick,) = result.documents[0].ticks
    return tick.verdict, *(each.severity for each in result.findings if each.code == "task-undone")


UNDONE, ELSEWHERE = ("undone", "warning"), ("shown", "notice")


def test_work_that_is_done_is_shown_with_its_line(language, cart):
    old = language.define("sumUp")
    result = weigh(
        f"- [x] Add `applyCoupon()` to `{cart}`", {cart: old}, {cart: old + language.define("applyCoupon")}
    )
    (tick,) = result.documents[0].ticks
    assert (tick.line, tick.verdict, result.findings) == (3, "shown", ())
    assert [(each.path, each.line) for each in tick.evidence] == [(cart, old.count("\n") + 1)]


@pytest.mark.parametrize("task", ["Run the tests", "Ask the team", "`make test` passes", "~~Add coupons~~"])
def test_what_is_no_change_to_code_is_unverified(task):
    result = weigh(f"- [x] {task}", {}, {"shop/team.py": "def run_tests(team, coupons):\n    return 1\n"})
    (tick,) = result.documents[0].ticks
    assert (tick.verdict, tick.reason) == ("unverified", "not a change to code")
    assert "task-undone" not in [each.code for each in result.findings]


@pytest.mark.parametrize("is_new", [False, True])
def test_a_file_that_was_never_touched(language, cart, is_new):
    task, before = f"Modify `{cart}` to subtract the coupon", {cart: language.define("sumUp")}
    assert verdict(task, before, is_new=is_new) == UNDONE


def test_a_file_that_an_earlier_change_touched_gets_no_warning(language, cart):
    task, before = f"Modify `{cart}` to subtract the coupon", {cart: language.define("sumUp")}
    assert verdict(task, before, when_written={cart: ""}) == ("unverified",)


def test_a_file_that_had_the_work_before_the_plan_gets_no_warning():
    before = {"package.json": '{"dependencies": {"zod": "3", "zod-forms": "1"}}'}
    assert verdict("Update `package.json` with the zod forms", before) == ("unverified",)


def test_a_stub(language, cart):
    for stub in language.stubs:
        after = {cart: language.define("applyCoupon", stub)}
        assert verdict(f"Implement `applyCoupon()` in `{cart}`", {}, after) == UNDONE, stub
        assert verdict("Implement `applyCoupon()`", {}, after) == UNDONE, stub
        assert verdict(f"Add `applyCoupon()` to `{cart}` as a stub", {}, after) == ("unverified",), stub


def test_a_name_that_is_only_in_a_comment(language, cart):
    old, task = language.define("sumUp"), f"Add `applyCoupon()` to `{cart}`"
    commented = "".join(
        f"{language.comment} {line}\n" for line in language.define("applyCoupon").splitlines()
    )
    for new in (f"{language.comment} TODO: applyCoupon goes here\n", commented):
        assert verdict(task, {cart: old}, {cart: old + new}) == UNDONE


def test_a_call_is_no_implementation(language, cart):
    after = {cart: language.define("sumUp", "applyCoupon(total);")}
    assert verdict(f"Add `applyCoupon()` to `{cart}`", {cart: ""}, after)[0] != "shown"


def test_a_test_file_needs_a_test(language):
    task, path = f"Write unit tests in {language.test_file}", language.test_file
    assert verdict(task, {}, {path: language.test}) == ("shown",)
    for hollow in ("", language.define("helper"), f"{language.comment} {language.test.splitlines()[0]}\n"):
        assert verdict(task, {}, {path: hollow}) == UNDONE


def test_a_test_that_is_left_to_do_is_none():
    assert verdict("Write tests in `a/cart.test.ts`", {}, {"a/cart.test.ts": 'it.todo("sums");\n'}) == UNDONE


def test_a_comment_can_make_a_test_in_php():
    test = "<?php\n/** @test */\npublic function sums(): void { $this->assertSame(1, total()); }\n"
    assert verdict("Create `tests/CartTest.php`", {}, {"tests/CartTest.php": test}) == ("shown",)


def test_a_task_about_tests_needs_tests_and_a_test_implements_nothing(language, cart):
    code, tests = {cart: language.define("applyCoupon")}, {language.test_file: language.test}
    assert verdict("Write tests for `applyCoupon()`", {}, code) == ("unverified",)
    assert verdict("Write tests for `applyCoupon()`", code, tests) == ("shown",)
    assert verdict("Implement `applyCoupon()`", {}, tests) == ("unverified",)


@pytest.mark.parametrize(
    "task", ["Remove `legacyTotal()` from `{}`", "Rename `legacyTotal()` to `sumUp()` in `{}`"]
)
def test_a_name_that_was_to_go(language, cart, task):
    old, new = language.define("legacyTotal"), language.define("sumUp")
    assert verdict(task.format(cart), {cart: old}, {cart: old + new}) == UNDONE
    assert verdict(task.format(cart), {cart: old}, {cart: new}) == ("shown",)


def test_a_file_that_was_to_be_renamed(language, cart):
    basket, code = f"shop/basket.{language.ending}", language.define("sumUp")
    task = f"Rename: `{cart}` → `{basket}`"
    assert verdict(task, {cart: code}) == UNDONE
    assert verdict(task, {cart: code}, {basket: code}, renames={basket: cart}) == ("shown",)


def test_work_under_a_near_name_or_path(language, cart):
    task, near = f"Add `applyCoupon()` to `{cart}`", f"shop/billing/cart.{language.ending}"
    assert verdict(task, {cart: ""}, {cart: language.define("applyCouponCode")}) == ELSEWHERE
    assert verdict(task, {cart: ""}, {near: language.define("applyCoupon")}) == ELSEWHERE
    assert verdict(f"Create `{cart}`", {}, {near: language.define("applyCoupon")}) == ELSEWHERE


def test_a_late_tick_is_shown_by_the_head(language, cart):
    assert verdict(f"Add `applyCoupon()` to `{cart}`", {cart: language.define("applyCoupon")}) == ("shown",)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a/rule.py", "class Rule(ABC):\n    @abstractmethod\n    def applyCoupon(self):\n        ...\n"),
        ("a/rule.py", "class Rule(Protocol):\n    def applyCoupon(self): ...\n"),
        ("a/rule.ts", "export abstract class Rule {\n  abstract applyCoupon(): void;\n}\n"),
        ("a/rule.go", "type Rule interface {\n\tapplyCoupon() int\n}\n"),
        ("a/rule.rs", "pub trait Rule {\n    fn applyCoupon(&self) -> u32;\n}\n"),
        ("a/Rule.java", "public interface Rule {\n    int applyCoupon();\n}\n"),
        ("a/Rule.kt", "interface Rule {\n    fun applyCoupon(): Int\n}\n"),
    ],
)
def test_an_abstract_method_gets_no_warning(path, code):
    assert verdict(f"Add `applyCoupon()` to `{path}`", {}, {path: code})[1:] == ()


@pytest.mark.parametrize(
    "task",
    [
        "Add `Basket` class to `{}` with `put(item)` and `clear()` methods",
        "Create `{}` with `Basket` class and `clear()` method",
    ],
)
def test_a_class_needs_its_methods(language, cart, task):
    lacking = language.empty_class + language.define("put")
    for code in (language.empty_class, lacking):
        assert verdict(task.format(cart), {}, {cart: code}) == UNDONE


def test_a_parent_with_open_subtasks_is_not_shown(language, cart):
    tasks = f"- [x] Add `applyCoupon()` to `{cart}`\n  - [ ] Round the total"
    (tick,) = weigh(tasks, {}, {cart: language.define("applyCoupon")}).documents[0].ticks
    assert (tick.verdict, tick.reason) == ("unverified", "it has open subtasks")


def test_a_task_without_a_file_is_matched_by_its_words():
    after = {"shop/sales.py": "import os\n\n\ndef expire_old_coupons(today):\n    return []\n"}
    tasks = "- [x] Let old coupons expire\n- [x] Send invoices by post"
    shown, unverified = weigh(tasks, {}, after).documents[0].ticks
    assert [(each.path, each.line) for each in shown.evidence] == [("shop/sales.py", 4)]
    assert (unverified.verdict, unverified.reason) == ("unverified", "no changed file matches")


def test_evidence_must_lie_where_the_task_points():
    before, after = {"shop/cart.py": "", "web/cart.py": ""}, {"web/cart.py": "expire_old_coupons = 1\n"}
    task = "Update `shop/cart.py` so that old coupons expire"
    assert verdict(task, before, after, when_written={"shop/cart.py": "old"}) == ("unverified",)


def test_a_name_that_is_nowhere_only_forbids_shown():
    after = {"web/toolbar.ts": "export const toolbarButtons = ['undo', 'redo'];\n"}
    task = "- [x] Show undo and redo buttons in the toolbar of `PlayEditor`"
    result = weigh(task, {}, after)
    (tick,) = result.documents[0].ticks
    assert (tick.verdict, tick.reason) == ("unverified", "`PlayEditor` is nowhere in the code")
    assert "task-undone" not in [each.code for each in result.findings]
    assert (
        weigh(task, {"web/editor.ts": "class PlayEditor {}"}, after).documents[0].ticks[0].verdict == "shown"
    )


def test_the_head_is_searched_only_for_a_name_in_doubt():
    plan = "# Coupons\n\n- [x] Add `apply_coupon()` to `shop/cart.py`\n"
    proposal = MemoryProposal({}, {PLAN: plan, "shop/cart.py": "def apply_coupon():\n    return 1\n"})
    check_design(proposal, Settings())
    assert "find_names" not in [kind for kind, _ in proposal.reads]


STEP = "## Task 1\n\n- Modify: `shop/cart.py`\n\n- [x] **Step 1: Write it**\n\n```python\n{}```"


def test_a_step_is_matched_by_its_code():
    code, before = "def apply_coupon(total):\n    return total - 5\n", {"shop/cart.py": ""}
    (tick,) = weigh(STEP.format(code), before, {"shop/cart.py": code}).documents[0].ticks
    assert tick.verdict == "shown"
    (tick,) = weigh(STEP.format(code), before, {"shop/cart.py": "# Later.\n"}).documents[0].ticks
    assert (tick.verdict, tick.reason) == ("undone", "`shop/cart.py` has no `apply_coupon`")


def test_a_path_may_start_with_the_name_of_the_repository():
    assert verdict("Create `my-shop/shop/cart.py`", {"shop/cart.py": "TOTAL = 1\n"}) == ("shown",)


def test_a_numbered_task_counts_under_any_heading():
    result = weigh("## Constitution Compliance\n\n- [x] T007 Create `shop/feed.py`\n- [x] Simple enough")
    assert [tick.verdict for tick in result.documents[0].ticks] == ["undone"]


def test_line_ends_change_no_verdict(language, cart):
    for body, wanted in ((None, ("shown",)), (language.stubs[0], UNDONE)):
        after = {cart: language.define("applyCoupon", body).replace("\n", "\r\n")}
        assert verdict(f"Add `applyCoupon()` to `{cart}`", {cart: ""}, after) == wanted


def test_a_file_that_was_to_move_away():
    assert verdict("Move `shop/cart.py`", {"shop/cart.py": "x = 1\n"}) == UNDONE
    assert verdict("Move `shop/cart.py`", {"web/index.py": ""}) == ("unverified",)


def test_the_first_line_is_a_definition_in_the_file_that_is_named_first():
    dialog = "const parts = [\n  CouponDialog,\n];\nexport function CouponDialog() {\n  return parts;\n}\n"
    (tick,) = (
        weigh("- [x] Buat `web/CouponDialog.tsx` untuk coupon dialog", {}, {"web/CouponDialog.tsx": dialog})
        .documents[0]
        .ticks
    )
    assert [each.line for each in tick.evidence] == [4]


def test_a_base_class_is_not_a_near_name():
    after = {"shop/rules.py": "class CouponRule:\n    rate = 5\n"}
    assert verdict("Add `ExpiredCouponRule` to `shop/rules.py`", {}, after) == UNDONE


@pytest.mark.parametrize(
    "task",
    [
        "1. Implement coupon logic\n  - Create `apply_coupon()` in `shop/cart.py`",
        "In `shop/cart.py`, implement `apply_coupon()`",
        "Implement async `apply_coupon()` in `shop/cart.py`",
        "T001 [P] Implement the way to apply a coupon in shop/cart.py",
        "**Step 3: Write `shop/cart.py`**\n\n```python\ndef apply_coupon(total):\n    return total - 5\n```",
    ],
)
def test_a_stub_is_undone_however_the_task_is_worded(task):
    stub, written = (LANGUAGES[0].define("apply_coupon", body) for body in ("pass", None))
    assert verdict(task, {}, {"shop/cart.py": stub}) == UNDONE
    assert verdict(task, {}, {"shop/cart.py": written}) == ("shown",)


def test_a_stub_in_another_file_is_not_the_work():
    after = {"shop/cart.py": "LIMIT = 1\n", "shop/other.py": "def apply_coupon():\n    pass\n"}
    assert verdict("Implement `apply_coupon()` in `shop/cart.py`", {}, after) == UNDONE


def test_a_bare_return_may_be_complete():
    after = {"shop/cart.py": "def apply_coupon(total):\n    return None\n"}
    assert verdict("Implement `apply_coupon()` in `shop/cart.py`", {}, after) == ("unverified",)


@pytest.mark.parametrize(
    ("task", "path", "code"),
    [
        ("Implement `apply_coupon()` in", "shop/cart.py", '__all__ = ["apply_coupon"]\n'),
        ("Subtract the coupon in", "shop/coupon.go", "package coupon\n\n// TODO: subtract the coupon\n"),
        ("Subtract the coupon from the total: update", "shop/cart.py", "LIMIT = 6\n"),
    ],
)
def test_a_mention_or_an_unrelated_edit_is_no_evidence(task, path, code):
    assert verdict(f"{task} `{path}`", {path: "\n"}, {path: code})[0] != "shown"


def test_a_finished_removal_is_shown_beside_a_namesake():
    order = "class Order:\n    def sum_up(self):\n        return 1\n"
    before = {"shop/cart.py": order + order.replace("Order", "Cart").replace("1", "2")}
    assert verdict("Remove `Cart.sum_up()` from `shop/cart.py`", before, {"shop/cart.py": order}) == (
        "shown",
    )


def test_removing_a_call_leaves_the_function():
    code = "def old_total():\n    return 2\ndef check_out():\n    return {}\n"
    before, after = ({"shop/cart.py": code.format(value)} for value in ("old_total()", "1"))
    assert verdict("Remove `old_total()` from `check_out()` in `shop/cart.py`", before, after)[0] != "undone"


def test_a_name_that_is_written_again_is_not_removed():
    before, after = (
        {"shop/cart.py": f"class Cart:\n    old_total: {kind} = 0\n"} for kind in ("int", "float")
    )
    assert verdict("Remove `old_total` field from `shop/cart.py`", before, after) == ("unverified",)


def test_rust_keeps_tests_in_the_file_that_they_test():
    code, task = "fn apply_coupon() -> u32 { 1 }\n", "Add unit tests for `apply_coupon` in `src/cart.rs`"
    assert verdict(task, {}, {"src/cart.rs": code}) == ("unverified",)
    tested = code + "#[test]\nfn applies() { assert_eq!(apply_coupon(), 1); }\n"
    assert verdict(task, {"src/cart.rs": code}, {"src/cart.rs": tested}) == ("shown",)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("src/test/CartTest.kt", 'class CartTest : StringSpec({\n  "adds" { total() shouldBe 2 }\n})\n'),
        ("src/cart.test.ts", 'ruleTester.run("cart", rule, { valid: ["a"] });\n'),
    ],
)
def test_a_runner_of_its_own_declares_tests(path, code):
    assert verdict(f"Write unit tests in `{path}`", {}, {path: code}) == ("shown",)


@pytest.mark.parametrize(
    ("task", "code", "verdicts"),
    [
        ("No data is stored without consent", {}, []),
        ("Create `shop/cart.py`", {}, ["undone"]),
        ("No data is stored without consent", {"shop/cart.py": "LIMIT = 5\n"}, ["unverified"]),
    ],
)
def test_the_checklist_of_a_new_formal_lld_claims_no_work(task, code, verdicts):
    table = "## Files Changed\n\n| File | Change Type |\n|---|---|\n| `README.md` | Modify |\n"
    design = {"docs/lld/LLD-041.md": f"# 41 - Coupons\n\n{table}\n## Compliance\n\n- [x] {task}\n"}
    result = check_design(MemoryProposal({"README.md": ""}, design | code), Settings())
    assert [tick.verdict for tick in result.documents[0].ticks] == verdicts
