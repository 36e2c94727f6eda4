import pytest

from lld_guard.repo.proposal import Unread
from tests.support.designs import FIRST_ROW, HEAD, SHOP, check, codes, errors, lld, row, with_list

DIRECTORY = "Add (Directory)"


def only(*rows, **options):
    [finding] = check(lld(*rows), **options).findings
    return finding


@pytest.mark.parametrize(
    "rows",
    [
        [row("shop/cart.py"), row("shop/new.py", "Add"), row("shop/price_list.py", "Delete")],
        [row("pkg/", DIRECTORY), row("pkg/a.py", "Add")],
        [row("src/", DIRECTORY), row("src/a.py", "Add")],
        [row("a/b/", DIRECTORY), row("a/x.py", "Add"), row("a/b/y.py", "Add"), row("a/", DIRECTORY)],
        [row("pkg/", "Add"), row("pkg/a.py", "Add")],
        [row("pkg", "Add"), row("pkg/a.py", "Add")],
        [row("shop/new.py", "Add"), row("shop/", DIRECTORY)],
        [row("tests/*/test_*.py", "Add")],
        [row("shop/new_a.py", "Add"), row("shop/new_*.py")],
        [row("shop/billing", "Delete"), row("./", "Modify")],
    ],
)
def test_lists_that_pass(rows):
    assert codes(check(lld(*rows))) == []


def test_a_missing_path_has_its_place_and_its_fix():
    finding = only(row("scripts/make_sample_data.py"))
    assert (finding.code, finding.line, finding.subject) == ("path-missing", 7, "scripts/make_sample_data.py")
    assert finding.message == "`scripts/make_sample_data.py` does not exist, so it cannot be modified."
    assert finding.guidance.startswith("Did you mean `tools/make-sample-data.py`?")
    assert finding.excerpt == ((7, row("scripts/make_sample_data.py")),)
    assert finding.replacement == row("tools/make-sample-data.py")


@pytest.mark.parametrize(
    ("path", "layout"),
    [
        ("src/ingestion/feed.py", "The code here is in `shop/` and `tools/`."),
        ("shop/billing/tax/vat.py", "`shop/billing/` holds `invoice.py`."),
        ("Dockerfile", "The root holds `Makefile`, "),
    ],
)
def test_with_nothing_near_the_layout_is_shown_and_the_advice_passes(path, layout):
    finding = only(row(path))
    assert (finding.candidates, finding.fix) == ((), None)
    assert finding.guidance.startswith(layout)
    assert codes(check(lld(finding.replacement))) == []


def test_a_long_directory_is_cut_short():
    finding = only(row("big/zzz.py"), tree=[f"big/module{n}.py" for n in range(100)])
    assert "and 94 more." in finding.guidance


def test_all_missing_paths_of_a_row_are_named_and_fixed_together():
    finding = only("| `shop/Cart.py`, `shop/price-list.py` | Modify | |")
    assert "`shop/Cart.py` and `shop/price-list.py` do not exist" in finding.message
    assert finding.fix.lines == ("| `shop/cart.py`, `shop/price_list.py` | Modify | |",)


@pytest.mark.parametrize("kind", ["symlink", "submodule", "file"])
@pytest.mark.parametrize(("change", "code"), [("Modify", "path-missing"), ("Add", "parent-missing")])
def test_nothing_is_looked_up_through_a_leaf(kind, change, code):
    tree = dict.fromkeys(SHOP, "") | {"vendor": "" if kind == "file" else Unread(kind)}
    finding = only(row("vendor/cart.py", change), row("vendor"), tree=tree)
    assert (finding.code, finding.fix) == (code, None)
    assert f"`vendor` is a {kind}" in finding.guidance


def test_a_delete_is_never_fixed():
    respelt = only(row("shop/Cart.py", "Delete"))
    assert (respelt.candidates, respelt.fix) == (("shop/cart.py",), None)
    assert not only(row("shop/price_lists.py", "Delete")).fix


def test_no_fix_for_a_path_that_a_later_row_adds():
    [finding] = check(with_list("- Modify: `shop/carts.py`\n- Create: `shop/carts.py`")).findings
    assert (finding.code, finding.fix) == ("path-missing", None)


def test_no_fix_to_a_path_that_is_listed():
    assert not only(row("shop/Cart.py"), row("shop/cart.py")).fix


def test_an_undeclared_directory_is_reported_once_with_its_row():
    finding = only(row("shop/new/a.py", "Add"), row("shop/new/b.py", "Add"))
    assert (finding.code, finding.line, finding.subject) == ("parent-missing", FIRST_ROW, "shop/new/a.py")
    assert finding.replacement == "| `shop/new/` | Add (Directory) | New directory |"


def test_a_row_that_needs_two_directories_gets_both_and_keeps_its_fingerprint():
    both = "| `a/x.py`, `b/y.py` | Add | |"
    assert only(both).fix.lines[:2] == tuple(row(d, DIRECTORY, "New directory") for d in ("a/", "b/"))
    assert only(both).fingerprint == only(row("a/", DIRECTORY), both).fingerprint


def test_declaring_a_directory_does_not_declare_those_inside_it():
    assert only(row("a/", DIRECTORY), row("a/b/c.py", "Add")).code == "parent-missing"


@pytest.mark.parametrize(
    ("path", "near"),
    [("shop/biling/a.py", "shop/billing/"), ("billing/a.py", "shop/billing/"), ("Shop/a.py", "shop/")],
)
def test_a_near_directory_is_offered_and_nothing_is_fixed(path, near):
    finding = only(row(path, "Add"))
    assert (finding.candidates, finding.fix) == ((near,), None)


def test_tests_that_mirror_a_package_are_no_near_miss():
    assert only(row("tests/billing/test_a.py", "Add")).fix


@pytest.mark.parametrize("root", ["src", "lib", "app"])
def test_a_placeholder_is_reported_once_with_the_real_roots(root):
    rows = [row(f"{root}/a.py", "Add"), row(f"{root}/b/c.py", "Add")]
    finding = only(*rows)
    assert (finding.code, finding.fix) == ("placeholder-prefix", None)
    assert "`shop/`" in finding.guidance
    assert codes(check(lld(finding.replacement, *rows))) == []


def test_a_placeholder_before_a_real_directory():
    assert only(row("src/billing/tax.py", "Add")).candidates == ("shop/billing/tax.py",)


def test_with_placeholders_off_the_directory_is_still_missing():
    assert (
        only(row("src/a.py", "Add"), settings={"rules": {"placeholder-prefix": "off"}}).code
        == "parent-missing"
    )


def test_a_directory_after_its_contents():
    rows = [row("pkg/a.py", "Add"), row("shop/cart.py"), row("pkg/", DIRECTORY)]
    finding = only(*rows)
    assert (finding.code, finding.line) == ("directory-order", 9)
    assert finding.fix.lines == (rows[2], *rows[:2])


def test_a_directory_moves_up_into_another_table_as_a_row_of_that_table():
    first, second = f"{HEAD}{row('pkg/a.py', 'Add')}", "| Action | Path |\n|-|-|\n| Add | pkg/ |"
    [finding] = check(with_list(f"{first}\n\n{second}")).findings
    assert finding.fix.lines[0] == row("pkg/", DIRECTORY, "New directory")


def test_a_path_in_braces_is_not_rewritten():
    finding = only(row("shop/{Cart,price_list}.py"))
    assert (finding.candidates, finding.fix) == (("shop/cart.py",), None)


def test_a_bullet_with_more_lines_is_not_moved():
    [finding] = check(
        with_list("- Create: `pkg/a.py`\n- Create: `pkg/`\n  for all of it"), profile="feature"
    ).findings
    assert (finding.code, finding.fix) == ("directory-order", None)


def test_an_outside_path_gets_its_relative_form():
    assert only(row("/srv/site/shop/cart.py")).replacement == row("shop/cart.py")


def test_adding_what_exists():
    assert only(row("shop/cart.py", "Add")).replacement == row("shop/cart.py")
    replaced = check(with_list("- Delete: `shop/cart.py`\n- Create: `shop/cart.py`"))
    assert codes(replaced) == []


def test_a_duplicate_names_the_other_line():
    assert "line 7" in only(row("shop/cart.py"), row("./shop/cart.py")).message


def test_a_row_gets_one_error_even_under_strict():
    result = check(lld(row("shop/gone.py"), row("shop/gone.py")), profile="strict")
    assert [(f.code, f.line) for f in errors(result)] == [("path-missing", 7), ("path-missing", 8)]


def test_a_second_fault_of_a_row_is_told_and_rules_out_the_fix():
    finding = only("| `shop/Cart.py` → `new/cart.py` | Move | |")
    assert (finding.code, finding.fix) == ("path-missing", None)
    assert "Also: `new/cart.py` goes in `new/`" in finding.guidance


def test_the_table_offered_for_an_untyped_list_passes():
    result = check(with_list("- `shop/cart.py`\n- `new/a.py`\n- `new/b.py`\n- `other/`"), profile="feature")
    [finding] = (finding for finding in result.findings if finding.code == "change-type-absent")
    assert codes(check(with_list(finding.replacement))) == []


@pytest.mark.parametrize(
    "written",
    [
        row("shop/gone.py", ":memo: Modify"),
        row("shop/gone.py", "~~Add~~ Modify"),
        "| shop/gone.py[^1] | Modify | |",
    ],
)
def test_decoration_hides_neither_path_nor_type(written):
    finding = only(written)
    assert (finding.code, finding.subject) == ("path-missing", "shop/gone.py")
    assert codes(check(lld(written.replace("gone", "cart")))) == []


def test_a_renamed_directory_takes_its_contents_along():
    rename = row("shop/ → store/", "Rename")
    inside = [row("store/cart.py"), row("store/billing/*.py"), row("store/billing/vat.py", "Add")]
    assert codes(check(lld(rename, *inside))) == []
    assert only(rename, row("store/gone.py")).subject == "store/gone.py"


def test_a_route_parameter_is_a_name_and_no_choice_of_letters():
    tree = [*SHOP, "web/[id]/page.tsx", "web/s/page.tsx"]
    assert codes(check(lld(row("web/[id]/*.tsx"), row("[Mm]akefile")), tree=tree)) == []
    assert only(row("web/[slug]/page.tsx"), tree=tree).code == "path-missing"


def test_three_dots_after_a_directory_stand_for_all_of_it():
    assert codes(check(lld(row("shop/billing/...")))) == []


def test_a_placeholder_in_a_monorepo_gets_the_packages_that_have_it():
    tree = ["packages/core/src/a.ts", "packages/web/src/b.ts", "docs/sample/src/c.ts"]
    finding = only(row("src/tax.ts", "Add"), tree=tree)
    assert finding.candidates == ("packages/core/src/tax.ts", "packages/web/src/tax.ts")


def test_a_script_among_the_documents_makes_no_source_root():
    assert "docs/" not in only(row("src/x.py", "Add"), tree=[*SHOP, "docs/conf.py"]).guidance


def test_advice_leaves_a_directory_to_the_first_row_that_needs_it():
    later = check(lld(row("new/a.py", "Add"), row("new/b.py"))).findings[1]
    assert later.replacement == row("new/b.py", "Add")


def test_advice_declares_a_directory_that_is_declared_too_late():
    directory = row("new/", DIRECTORY)
    assert codes(check(lld(only(row("new/b.py"), directory).replacement, directory))) == []


def test_one_paste_mends_both_ends_of_a_rename():
    finding = only(row("shop/Cart.py → new/cart.py", "Move"))
    assert codes(check(lld(finding.replacement))) == []


def test_an_outside_path_is_judged_by_its_tail_where_it_runs_into_the_repository():
    assert only(row("/srv/shop/gone.py")).code == "path-missing"
    assert only(row("/srv/site/gone.py")).replacement == ""
    assert only(row("/srv/shop/gone.py", "Add")).replacement == row("shop/gone.py", "Add")


def test_an_outside_path_keeps_its_new_directory():
    assert only(row("/srv/site/shop/coupons/rules.py", "Add")).replacement.split("\n") == [
        row("shop/coupons/", "Add (Directory)", "New directory"),
        row("shop/coupons/rules.py", "Add"),
    ]
    assert only(row("/srv/site/Makefile/rules.py", "Add")).replacement == ""


def test_an_outside_directory_is_not_rewritten_below_its_contents():
    findings = check(lld(row("a/x.py", "Add"), row("/srv/a/", "Add"), row("a/b/", "Add"))).findings
    assert [(f.code, f.replacement) for f in findings] == [("path-outside", "")]
