"""Correct plans get a notice at most, and the same plan with a real mistake keeps its finding."""

import json

import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from tests.support.designs import PLAN, SHOP, MemoryProposal, check, check_plan, faults

BASE = dict.fromkeys(SHOP, "") | {"shop/cart.py": "def total(a):\n    return a\n"}


def said(body, files=None, **options):
    return [
        code
        for code, _ in faults(
            check_plan(f"{body}\n\n## Docs\n\n- Modify: `README.md`", tree=BASE | (files or {}), **options)
        )
    ]


def python(code):
    return f"```python\n{code}\n```"


def script(code, file="web/app.ts"):
    return f"Create `{file}`:\n\n```ts\n{code}\n```"


def config(**fields):
    return json.dumps(fields)


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ('patch("shop.cli.input")', {"shop/cli.py": "a = 1\n"}),
        ("from shop.cart import __file__", {}),
        ("from shop.m import Foo", {"shop/m.py": "if (Foo := 1):\n    pass\n"}),
        ("from shop.m import Foo", {"shop/m.py": "a, *Foo = 1, 2\n"}),
        ("from shop.m import Foo", {"shop/m.py": "match 1:\n    case Foo:\n        pass\n"}),
        ("from shop.m import Foo", {"shop/m.py": "def f():\n    global Foo\n    Foo = 1\n"}),
        ("from requests import Session", {"examples/requests/__init__.py": "a = 1\n"}),
        ("from github import Github", {"app/integrations/github/__init__.py": "a = 1\n"}),
        ("from shop.a import Foo", {"shop/a/__init__.py": "Foo = 1\n", "shop/a.py": "Bar = 1\n"}),
        ("from shop import _core, order_pb2", {"shop/_core.pyi": "", "shop/order.proto": ""}),
        (
            "from app import models\nfrom app.db import Base",
            {f"{s}/{f}": "" for s in "ab" for f in ("pyproject.toml", "app/__init__.py")}
            | {"a/app/db.py": "x = 1\n", "b/app/db.py": "Base = 1\n", "b/app/models.py": ""},
        ),
        ("try:\n    from shop.fast import go\nexcept ImportError:\n    go = None", {}),
        ("from shop._core import go\nfrom shop._version import version", {}),
        ("from shop.plugin import go", {"shop/__init__.py": "__path__ = extend_path(__path__, __name__)\n"}),
    ],
)
def test_python_imports_are_resolved_as_python_does(code, files):
    assert said(python(code), files) == []
    if "__path__" not in files.get("shop/__init__.py", ""):
        assert said(python(f"{code}\nfrom shop.cart import ghost"), files) == ["import-missing"]


CALLED = {
    "shop/m.py": "def register(cls, name): ...\n\nclass Foo:\n    def c(this, x): ...\n    def a(self, x): "
    "...\n"
}


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('register(int, "x")', 'register("x")'),
        ("Foo().c(1)", "Foo().c(1, 2)"),
        ("Foo.a(obj, 1)", "Foo.a(obj, 1, 2)"),
        ("with pytest.raises(TypeError):\n    register()", "with open('a'):\n    register()"),
        ("from shop import cart\ncart.total(a)", "from shop import cart\ncart.total(a, b)"),
        ("import shop.cart as c\nc.total(a)", "import shop.cart as c\nc.total(a, b)"),
    ],
)
def test_arguments_are_bound_by_position(right, wrong):
    start = "from shop.m import Foo, register\n"
    assert (said(python(start + right), CALLED), said(python(start + wrong), CALLED)) == (
        [],
        ["call-mismatch"],
    )


A = "export const a = 1\n"
ALIAS = {"paths": {"@/*": ["./src/*"]}}


@pytest.mark.parametrize(
    ("module", "files"),
    [
        (
            "@/a",
            {
                "web/tsconfig.json": config(extends="../base.json", compilerOptions=ALIAS),
                "base.json": config(compilerOptions={"baseUrl": "lib"}),
                "lib/src/a.ts": A,
            },
        ),
        (
            "@/a",
            {
                "web/tsconfig.json": config(extends="../base"),
                "base.json": config(compilerOptions=ALIAS),
                "src/a.ts": A,
            },
        ),
        (
            "@/a",
            {
                "web/tsconfig.json": config(extends="../tsconfig.base.json"),
                "tsconfig.base.json": config(compilerOptions={"paths": {"@/*": ["${configDir}/src/*"]}}),
                "web/src/a.ts": A,
            },
        ),
        (
            "@acme/ui/testing",
            {
                "tsconfig.json": config(compilerOptions={"paths": {"@acme/*/testing": ["libs/*/t.ts"]}}),
                "libs/ui/t.ts": A,
            },
        ),
        (".", {"web/index.ts": A, "web.ts": "export const b = 1\n"}),
        ("./t", {"web/t.ts": "export namespace a.M {}\n"}),
        ("./t", {"web/t.ts": "export import a = N.M\nexport const b = 1\n"}),
        (
            "@acme/ui",
            {
                "packages/ui/package.json": config(
                    name="@acme/ui", exports={".": {"import": "./src/main.ts"}}
                ),
                "packages/ui/src/main.ts": A,
                "packages/ui/src/index.ts": "export const b = 1\n",
            },
        ),
    ],
)
def test_script_imports_are_resolved_as_the_compiler_does(module, files):
    assert said(script(f"import {{ a }} from '{module}'"), files) == []
    assert said(script(f"import {{ ghost }} from '{module}'"), files) == ["import-missing"]


@pytest.mark.parametrize(
    ("module", "files"),
    [
        ("@mui/material", {"tsconfig.json": config(compilerOptions={"paths": {"@*": ["src/*"]}})}),
        (
            "@acme/ui",
            {
                "tsconfig.json": config(compilerOptions={"paths": {"@acme/*": ["libs/*"]}}),
                "package.json": config(dependencies={"@acme/ui": "1"}),
            },
        ),
        ("./Button", {"web/Button.ios.ts": A}),
        (
            "@/a",
            {"tsconfig.json": config(compilerOptions=ALIAS), "web/vite.config.ts": "", "web/src/a.ts": A},
        ),
        ("./t", {"web/t.d.ts": "type a = 1\nexport type b = 2\n"}),
        ("./t.js", {"web/t.d.ts": "export type a = 1\n", "web/t.js": "export const b = 1\n"}),
        ("./t", {"web/t.js": "/** @typedef {number} a */\nexport const b = 1\n"}),
        ("./ui", {"web/ui/package.json": config(main="main.ts"), "web/ui/main.ts": A}),
    ],
)
def test_nothing_is_said_of_a_script_import_in_doubt(module, files):
    assert said(script(f"import {{ a }} from '{module}'"), files) == []


@pytest.mark.parametrize(
    "body",
    [
        python('patch("shop.basket.total")'),
        "- Create: `web/app.ts`\n\n```ts\nimport { a } from './utils/cart.js'\n```",
    ],
)
def test_an_absent_module_is_found(body):
    assert said(body, {"web/lib/cart.ts": A}) == ["import-missing"]


@pytest.mark.parametrize(
    "content", [b"version https://git-lfs.github.com/spec/v1\n", "def total(): ...".encode("utf-16-le")]
)
def test_a_source_that_is_no_text_is_unchecked(content):
    quoted = python("def total(items):\n    prices = list(items)\n    return sum(prices)")
    body = f"Reuse `total()` from `shop/cart.py`.\n\nThe current code of `shop/cart.py`:\n\n{quoted}"
    assert said(body, {"shop/cart.py": content}) == []


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("db/0002_users_rollback.sql", "db/0002_users.sql"),
        ("docs/adr/0002-diagram.png", "docs/adr/0002-b.md"),
        ("app/migrations/0001_squashed_0002_user.py", "app/migrations/0001_initial.py"),
    ],
)
def test_a_companion_shares_its_number(new, old):
    assert said(f"- Create: `{new}`", {old: ""}) == []


def test_up_and_down_are_sent_to_one_number():
    result = check_plan(
        "- Create: `db/000002_b.up.sql`\n- Create: `db/000002_b.down.sql`", tree=["db/000002_a.up.sql"]
    )
    assert [f.candidates for f in result.findings] == [("db/000003_b.up.sql",), ("db/000003_b.down.sql",)]


def test_what_the_base_has_gained_since_counts(repo, cli):
    repo.commit(BASE | {"src/label.ts": "a\n", "package.json": '{"scripts": {}}'})
    repo.git("branch", "work")
    gained = {
        "src/label.ts": "a\n" * 30,
        "package.json": '{"scripts": {"test": "x"}}',
        "shop/cart.py": "Foo = 1\n",
    }
    repo.commit(gained)
    repo.git("checkout", "-q", "work")
    repo.write(
        {
            PLAN: f"- Modify: `README.md`\n\nSee `src/label.ts:25`. Run `npm run test`.\n\n"
            f"{python('from shop.cart import Foo')}"
        }
    )
    assert json.loads(cli("check", "--format", "json").out)["diagnostics"] == []


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("See `react-dom/client.js` and `django/contrib/auth/views.py`.", {"shop/views.py": ""}),
        (
            "## Files\n\n- Modify: `shop/cart.py`\n- Remove: `val open = state.parcels.filter { it.a != "
            "B.DONE }`",
            {},
        ),
        ("Append this to the README:\n\n[wiki page](../../wiki/Labels)", {}),
        ("Expected:\n2. REPORT.md updated, see `REPORT.md`", {"runs/07/07-REPORT.md": ""}),
        ("Independent Test: Open a request with both `config/keys.yml:7` and `*.pem` patterns", {}),
        ("- [ ] Validate that all printers work with existing labels in tests/printers_test.rs", {}),
        ("<read_first>\n- shop/coupons.py\n</read_first>\n\n- Modify: `shop/cart.py`", {}),
        ("## Files Affected\n\n- `shop/coupons.py`\n- `shop/cart.py`", {}),
        ("Read the existing `Keys.xcconfig`.", {".gitignore": "App/Config/Keys.xcconfig\n"}),
        ("See `scripts/ask.py:1`.", {"plugin/skill/scripts/ask.py": "", "scripts/run.py": ""}),
        ("See `depot/shop/price_list.py`.", {}),
    ],
)
def test_what_a_sentence_says_in_passing_is_a_notice_at_most(body, files):
    assert said(body, files) == []


def test_a_cited_file_that_git_removed_gets_a_warning():
    proposal = MemoryProposal(
        BASE, {PLAN: "See `shop/old.py`.\n\n- Modify: `README.md`"}, moved_on_base={"shop/old.py": ""}
    )
    assert faults(check_design(proposal, Settings())) == [("reference-missing", "shop/old.py")]


def test_a_plan_that_moves_in_with_a_part_of_its_code_is_not_due():
    text = "## PR1\n\n- Modify: `shop/cart.py`\n\n## PR2 (next quarter)\n\n- Create: `shop/coupons.py`\n"
    after = {PLAN: text, "shop/cart.py": "a = 1\n"}
    proposal = MemoryProposal(BASE | {"docs/coupons.md": text}, after, renames={PLAN: "docs/coupons.md"})
    assert faults(check_design(proposal, Settings())) == []


SLIPS = (
    "- Modify: `README.md`\n- Modify: `shop/billing/invoice.py`\n- Create: `db/V1__b.sql`\n\n"
    f"See `shop/price-list.py`.\n\n{python('from shop.cart import ghost')}"
)
WORK = {"shop/billing/invoice.py": "a = 1\n"}


@pytest.mark.parametrize(
    ("also", "options", "expected"),
    [
        ({}, {}, {"reference-missing", "import-missing"}),
        ({"shop/other.py": "a = 1\n"}, {}, {"reference-missing", "import-missing"}),
        (WORK, {}, set()),
        (WORK, {"settings": {"rules": {"import-missing": "warning"}}}, {"import-missing"}),
        (WORK, {"profile": "strict"}, {"reference-missing", "import-missing"}),
    ],
)
def test_with_its_work_a_plan_s_slips_are_notices(also, options, expected):
    result = check(SLIPS, path=PLAN, tree=BASE | {"db/V1__a.sql": ""}, also=also, **options)
    loud = {code for code, _ in faults(result)}
    assert (loud & {"reference-missing", "import-missing"}, "number-taken" in loud) == (expected, True)
    assert {"reference-missing", "import-missing"} <= {finding.code for finding in result.findings}


def graded(result):
    return [(finding.code, finding.severity) for finding in result.findings]


@pytest.mark.parametrize(
    ("entry", "code"),
    [("- Modify: whatever the build flags", "row-unreadable"), ("- Create: `/tmp/try.sh`", "path-outside")],
)
def test_a_row_that_names_no_file_of_ours_is_a_notice_in_a_plan(entry, code):
    body = f"**Files:**\n\n- Modify: `shop/cart.py`\n{entry}"
    assert graded(check_plan(body)) == [(code, "notice")]
    assert graded(check_plan(body, settings={"rules": {code: "warning"}})) == [(code, "warning")]


@pytest.mark.parametrize("entry", ["Modify: `shop/{name}.py`", "Modify: `path/to/file.py`", "Create: TBD"])
def test_an_unfilled_slot_in_a_plan_s_row_is_a_warning(entry):
    body = f"**Files:**\n\n- Modify: `shop/cart.py`\n- {entry}"
    assert graded(check_plan(body)) == [("row-unreadable", "warning")]


@pytest.mark.parametrize(
    "entry",
    [
        "**File**: `shop/cart.py` (generated)",
        '**File**: `shop/cart.py`\n**Changes**: an "Additions to the cart" entry',
        "**Files**: `shop/a.py` (new), `shop/cart.py`, `shop/b.py` (new)",
    ],
)
def test_a_file_that_is_not_called_new_may_exist(entry):
    assert said(entry) == []


@pytest.mark.parametrize(
    "entry", ["**File**: `shop/cart.py`\n**Action**: Create", "**Files**: `shop/cart.py`, `shop/b.py` (new)"]
)
def test_a_file_that_is_called_new_may_not(entry):
    assert said(entry) == ["path-exists"]


def test_a_moved_folder_at_the_root_plans_its_files_beside_a_deeper_namesake():
    plan = "**Files:**\n\n- Move: `old/` → `new/`\n- Move: `deploy/old/` → `deploy/new/`\n"
    moves = {"new/a.py": "old/a.py", "deploy/new/b.py": "deploy/old/b.py"}
    proposal = MemoryProposal(
        dict.fromkeys(moves.values(), ""), dict.fromkeys(moves, "") | {PLAN: plan}, moves
    )
    assert faults(check_design(proposal, Settings())) == []


@pytest.mark.parametrize(
    ("rules", "old"), [({}, "notice"), ({"line-missing": "warning"}, "warning")], ids=["default", "chosen"]
)
def test_an_edit_answers_only_for_the_warnings_that_it_brings(rules, old):
    plan = "# Coupons\n\n- Modify: `shop/cart.py`\n\nThe total is worked out at `shop/cart.py:420`.\n"
    edited = f"{plan}\nReuse `cart_totals()` from `shop/cart.py`.\n"
    result = check(edited, tree=BASE | {PLAN: plan}, path=PLAN, settings={"rules": rules})
    assert dict(graded(result)) == {"line-missing": old, "symbol-missing": "warning"}


def test_an_old_plan_s_number_that_has_been_taken_still_warns():
    plan = "# Coupons\n\n- Create: `db/migrations/0002_coupons.sql`\n"
    tree = BASE | {PLAN: plan, "db/migrations/0001_cart.sql": "", "db/migrations/0002_tax.sql": ""}
    assert graded(check(f"{plan}\nA note.\n", tree=tree, path=PLAN)) == [("number-taken", "warning")]
