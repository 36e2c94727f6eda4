import pytest

from tests.support.designs import PLAN, SHOP, check, check_plan, errors, faults, lld, row, rows

TREE = dict.fromkeys(
    (
        *SHOP,
        "apps/web/src/index.ts",
        "apps/web/src/ui/Menu.tsx",
        "apps/web/src/ui/Menu.css",
        "apps/web/src/[id]/page.tsx",
        "apps/api/src/index.ts",
        "apps/api/src/server.ts",
        "billing/tax.py",
        "net/Acme.Orders/Commands/Cancel.cs",
        "examples/demo/src/only_here.ts",
        "svc/src/main/java/acme/Till.java",
    ),
    "",
) | {".gitignore": ".env\nout/\n*.gen.json\n!keep.gen.json\n[z-a]\n", "shop/.gitignore": "secret.py\n"}
MENU = "apps/web/src/ui/Menu.tsx"


def checked(body, **options):
    return check_plan(body, **{"tree": TREE, **options})


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ("- Modify: `./shop/cart.py`", "shop/cart.py"),
        ("- Modify: `shop\\cart.py`", "shop/cart.py"),
        ("In `apps/web`:\n\n- Modify: `src/index.ts`", "apps/web/src/index.ts"),
        ("## API\n- Modify: `src/index.ts`", "apps/api/src/index.ts"),
        (
            "All paths are relative to `apps/api`.\n\n## Work\n- Modify: `src/index.ts`",
            "apps/api/src/index.ts",
        ),
        ("- Modify: `src/server.ts`\n- Modify: `src/index.ts`", "apps/api/src/index.ts"),
        ("- Modify: `src/server.ts`\n- Create: `src/new.ts`", "apps/api/src/new.ts"),
        ("- Modify: `Menu.tsx`", MENU),
        ("- Modify: `ui/Menu.tsx`", MENU),
        ("- Modify: `Orders/Commands/Cancel.cs`", "net/Acme.Orders/Commands/Cancel.cs"),
        (f"- Modify: `{MENU}` and `.css`", "apps/web/src/ui/Menu.css"),
        ("- Modify: `shop/cart.py`, `price_list.py`", "shop/price_list.py"),
        ("- Modify: `@/ui/Menu.tsx`", MENU),
        ("- Modify: `apps/web/src/[id]/page.tsx`", "apps/web/src/[id]/page.tsx"),
        ("- Modify: `svc/.../Till.java`", "svc/src/main/java/acme/Till.java"),
        ("- Modify: `shop/*.py`", "shop/*.py"),
        ("- Modify: `ui/*.tsx`", "**/ui/*.tsx"),
        ("- Modify: `shop/billing/...`", "shop/billing"),
        ("- Modify: [cart.py](../../shop/cart.py)", "shop/cart.py"),
        ("- Modify: [the cart](/shop/cart.py)", "shop/cart.py"),
        ("- Modify: [the cart](shop/cart.py#L3)", "shop/cart.py"),
        ("- Modify: [index.ts](file:///Users/me/store/apps/api/src/index.ts)", "apps/api/src/index.ts"),
        ("- Modify: `/home/me/store/shop/cart.py`", "shop/cart.py"),
        ("- Modify: `C:\\work\\store\\shop\\cart.py`", "shop/cart.py"),
        ("- Modify: `../../shop/cart.py`", "shop/cart.py"),
    ],
)
def test_a_path_is_found_however_it_is_written(body, path):
    result = checked(body)
    assert faults(result) == []
    assert rows(result)[-1][0] == path


@pytest.mark.parametrize(
    "body",
    [
        "- Modify: `src/billing/tax.py`",
        "- Modify: `backend/billing/tax.py`",
        "- Modify: `shop/tax.py`",
        "- Modify: `shop/Cart.py`",
        "- Modify: `art.py`",
        "- Modify: `apps/web/src/server.ts`",
        "- Modify: `src/only_here.ts`",
        "In `apps/web`:\n\n- Modify: `src/server.ts`",
        "- Modify: `/home/me/store/shop/gone.py`",
        "- Modify: [gone.py](file:///home/me/store/shop/gone.py)",
        "- Modify: `keep.gen.json`",
        "- Modify: `secret.py`",
        "- Modify: `shop/cart.py/lines.py`",
        "- Modify: `shop/gone.py`\n- Create: `shop/gone.py`",
        "- Create: `gone.py`\n- Modify: `shop/gone.py`\n- Test: `billing/gone.py`",
        "- Create: `billing/gone.py`\n- Modify: `shop/gone.py`",
        "- Modify: `shop/gone.py` - add an optional field, e.g. a code",
        "- Modify: `src/shop/cart.py`, `src/shop/price_list.py`",
        "## Add an example\nThe other repo is done.\n\n- Modify: `shop/gone.py`",
        "- Rename: `shop/gone.py` → `shop/new.py`",
    ],
)
def test_the_resolver_is_no_way_to_pass(body):
    assert [finding.code for finding in errors(checked(body))] == ["path-missing"]


def test_a_real_file_wins_over_a_guess_at_its_package():
    result = checked("- Modify: `apps/api/src/server.ts`\n- Modify: `src/ui/Menu.tsx`")
    assert (faults(result), rows(result)[-1]) == ([], (MENU, "modify"))


def test_the_paths_in_a_formal_table_start_at_the_root():
    assert faults(check(lld(row("ui/Menu.tsx")), tree=TREE)) == [("path-missing", "ui/Menu.tsx")]


def test_an_absolute_path_in_a_formal_table_is_judged_by_its_tail():
    result = check(lld(row("/home/me/store/shop/gone.py")), tree=TREE)
    assert faults(result) == [("path-missing", "shop/gone.py")]


@pytest.mark.parametrize("path", ["/etc/shop/cart.py", "~/.config/shop/cart.py", "/opt/other/a.py"])
def test_a_path_that_lies_elsewhere_is_not_taken_for_ours(path):
    (finding,) = checked(f"- Modify: `{path}`").findings
    assert (finding.code, finding.subject, finding.severity) == ("path-outside", path, "notice")


def test_a_link_into_an_agent_s_own_folder_lies_elsewhere():
    result = checked("### [MODIFY] [task.md](file:///Users/me/.agent/task.md)")
    assert [(f.code, f.subject) for f in result.findings] == [("path-outside", "/Users/me/.agent/task.md")]


def test_two_packages_that_fit_give_a_notice_with_both():
    (finding,) = checked("- Modify: `src/index.ts`").findings
    assert finding.severity == "notice"
    assert finding.candidates == ("apps/api/src/index.ts", "apps/web/src/index.ts")


@pytest.mark.parametrize(
    ("path", "why"),
    [
        (".env", "git ignores it"),
        ("out/app.js", "git ignores it"),
        ("shop/secret.py", "git ignores it"),
        ("apps/web/dist/app.js", "it is in a generated folder"),
    ],
)
def test_what_git_would_not_hold_is_said_to_be_unchecked(path, why):
    result = checked(f"- Modify: `{path}`")
    assert (faults(result), result.notes) == ([], (f"In `{PLAN}`, `{path}` could not be checked: {why}.",))


@pytest.mark.parametrize(
    "body",
    [
        "- Create: `shop/new.py`\n- Modify: `shop/new.py`",
        "Create `shop/new.py` first.\n\n- Modify: `new.py`",
        "```sh\ngit mv shop/cart.py shop/new.py\n```\n- Modify: `shop/new.py`",
        "- Rename: `shop/billing/` → `shop/pay/`\n- Modify: `shop/pay/invoice.py`",
        "```sh\ncargo new till\n```\n- Modify: `till/Cargo.toml`",
        "Extend `shop/new.py` as below.\n\n- Create: `shop/new.py`",
        "- Modify: `shop/cart.py` or `shop/basket.py`",
        "- Modify: `shop/new.py` (if it exists)",
        "- Create: `shop/migrations/<timestamp>_coupons.py`",
    ],
)
def test_what_need_not_be_there_yet_is_not_missing(body):
    assert faults(checked(body)) == []


@pytest.mark.parametrize(
    "entry", ["update/delete endpoints", "`GET /api/cart.json`", "`@acme/ui`", "`Node.js`", "`Cart.total`"]
)
@pytest.mark.parametrize("change", ["Create", "Modify"])
def test_prose_that_looks_like_a_path_gives_no_row(change, entry):
    assert rows(checked(f"- {change}: {entry}\n- Modify: `shop/cart.py`")) == [("shop/cart.py", "modify")]


def test_a_tools_file_in_the_home_folder_is_not_sought_in_the_repository():
    assert checked("- Modify: `shop/cart.py`\n\n@/home/me/.claude/kit/billing/summary.md").findings == ()
