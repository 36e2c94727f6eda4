import pytest

from lld_guard.config.settings import Settings
from lld_guard.lld.design import check_design
from lld_guard.lld.issue_numbers import issues_implemented
from lld_guard.repo.proposal import Unread
from tests.support.designs import LLD, SHOP, MemoryProposal, check, codes, lld, row

BASE = dict.fromkeys(SHOP, "")
DESIGN = lld(row("shop/cart.py"), row("shop/coupons.py", "Add"), row("README.md"))
DONE = {"shop/cart.py": "", "shop/coupons.py": "", "README.md": ""}


def subjects(result):
    return [(f.code, f.subject) for f in result.findings]


@pytest.mark.parametrize(
    ("description", "branch", "issues"),
    [
        ("Closes #41", "", {41}),
        ("implements LLD-041, fixes: #7 and #8", "", {41, 7, 8}),
        ("See #41. <!-- Closes #1 --> `Fixes #2`\n```\nCloses #3\n```\nCloses a/b#4", "", set()),
        ("", "41-coupons", {41}),
        ("", "feature/41_coupons", {41}),
        ("", "agent/issue-41", {41}),
        ("", "lld-041-impl", {41}),
        ("", "python-3", set()),
        ("", "2026-01-cleanup", set()),
        ("", "release/41", set()),
        ("", "hotfix/1.2", set()),
    ],
)
def test_naming_an_issue(description, branch, issues):
    assert issues_implemented(description, branch) == issues


def test_a_design_alone_is_not_compared():
    for also in ({}, {"README.md": "x"}, {"shop/price_list.py": "x"}):
        result = check(DESIGN, also=also)
        assert (result.plan, result.findings) == ((), ())


def test_a_picture_or_the_settings_beside_a_design_are_no_code():
    after = {LLD: DESIGN, "plans/flow.svg": "", ".github/lld-guard.yml": ""}
    assert check_design(MemoryProposal(BASE, after, branch="41-coupons"), Settings()).plan == ()


def test_a_design_of_documents_is_implemented_by_documents():
    result = check(lld(row("README.md"), row("docs/guide.md")), also={"README.md": "x"})
    assert subjects(result) == [("change-unmade", "docs/guide.md")]


def test_planned_against_done():
    routine = [
        "tests/test_x.py",
        "web/a.spec.ts",
        "docs/a.png",
        "uv.lock",
        "web/package-lock.json",
        "gen/a.py",
    ]
    also = dict.fromkeys(routine, "") | {"shop/cart.py": None, "README.md": "x", "shop/extra.py": ""}
    result = check(DESIGN, also=also, settings={"always-planned": "gen/**"})
    assert [(item.path, item.planned, item.done, item.outcome) for item in result.plan] == [
        ("shop/cart.py", "modify", "delete", "different"),
        ("shop/coupons.py", "add", None, "unmade"),
        ("README.md", "modify", "modify", "done"),
        ("shop/extra.py", None, "add", "unplanned"),
    ]
    assert codes(result) == ["change-unmade", "change-unmade", "change-unplanned"]
    assert {f.severity for f in result.findings} == {"warning"}
    assert result.findings[-1].replacement.startswith("| `shop/extra.py` | Add |")


@pytest.mark.parametrize(
    ("rows", "also", "expected"),
    [
        ([row("shop/*.py")], {"shop/cart.py": "", "shop/new.py": ""}, []),
        ([row("shop/billing/", "Delete")], {"shop/billing/invoice.py": None}, []),
        ([row("pkg/", "Add")], {"pkg/a.py": ""}, []),
        (
            [row("pkg/", "Add"), row("pkg/a.py", "Add")],
            {"pkg/a.py": "", "pkg/b.py": ""},
            ["change-unplanned"],
        ),
        ([row("shop/cart.py"), row("Makefile", "Exists")], {"shop/cart.py": ""}, []),
        ([row("shop/cart.py → shop/bag.py", "Move")], {"shop/cart.py": None, "shop/bag.py": ""}, []),
        ([row("shop/cart.py → shop/bag.py", "Move")], {"shop/bag.py": ""}, ["change-unmade"]),
    ],
)
def test_what_a_row_covers(rows, also, expected):
    result = check(lld(*rows), also=also)
    assert result.plan
    assert codes(result) == expected


def test_an_unplanned_rename():
    after = {LLD: DESIGN, "shop/prices.py": ""} | DONE
    result = check_design(MemoryProposal(BASE, after, {"shop/prices.py": "shop/price_list.py"}), Settings())
    assert "`shop/price_list.py → shop/prices.py` | Rename" in result.findings[0].replacement


def test_several_designs_share_their_plans():
    second = {"docs/lld/b.md": lld(row("Makefile")), "Makefile": "", "extra.py": ""}
    assert subjects(check(DESIGN, also=DONE | second)) == [("change-unplanned", "extra.py")]


def test_a_merged_design_is_found_by_its_issue_and_only_compared():
    earlier = [
        row("shop/gone.py", "Delete"),
        row("Makefile", "Add"),
        row("old.py → shop/price_list.py", "Move"),
    ]
    before = BASE | {LLD: lld(row("shop/cart.py"), row("README.md"), *earlier), "docs/lld/LLD-410.md": ""}
    result = check_design(MemoryProposal(before, {"shop/cart.py": "x"}, description="Closes #41"), Settings())
    assert ([d.path for d in result.documents], subjects(result)) == ([LLD], [("change-unmade", "README.md")])
    only_documents = MemoryProposal(before, {"README.md": "x"}, branch="41-coupons")
    assert check_design(only_documents, Settings()).documents == ()
    assert codes(check_design(only_documents, Settings(), implements=[LLD])) == ["change-unmade"]


@pytest.mark.parametrize(("content", "why"), [("Prose.", "lists no files"), (Unread("too-large"), "1 MB")])
def test_a_merged_design_that_cannot_be_compared_is_noted(content, why):
    proposal = MemoryProposal(BASE | {LLD: content}, {"shop/cart.py": "x"}, branch="41-coupons")
    result = check_design(proposal, Settings())
    assert result.findings == ()
    assert why in result.notes[0]


def drift(declared, code, **options):
    document = lld(row("shop/cart.py")) + f"## Function Signatures\n```python\n{declared}\n```\n"
    return check(document, also={"shop/cart.py": code}, **options)


@pytest.mark.parametrize(
    ("declared", "code"),
    [
        ("def f(a, b=1)", "def f(a: int, b: int = 1) -> str: pass"),
        ("def f(\n  a: int,  # :)\n) -> str:\n    FOR EACH a DO it", "def f(a): pass"),
        ("def f(a: Optional[List['A']]) -> dict: ...", "def f(a: None | list[m.A]) -> dict[str, int]: pass"),
        ("def f(a: Callable[[Union[A, B]], C]): ...", "def f(a: 'Callable[[B | A], C]'): pass"),
        ("def f(a=5, *rest, c, b=..., **k): ...", "def f(a=LIMIT, *more, b=2, c, **kw): pass"),
        ("def f(self, a): ...", "class C:\n  def f(self, a): pass"),
        (
            "class C:\n  async def f(self): ...\ndef g(): ...",
            "class C:\n  async def f(self): pass\ndef g(): pass",
        ),
        ("class C:\n  def f(self): ...", "class B:\n  def f(self): pass\nclass C(B): pass"),
        ('def f():\n  """Use so:\n  def g(): ...\n  """', "if X:\n  def f(): '\\d'"),
        ("class C:\n  def __init__(self, a): ...", "@dataclass\nclass C:\n  a: int"),
        ("def f():\n  def helper(): ...", "def f(): pass"),
        (
            "def f():\n  # Before: lock\n  ...\n# Before\ndef g(): ...\n# After\ndef g(a): ...",
            "def f(): pass\ndef g(a): pass",
        ),
        (
            "class A:\n  class B:\n    def f(): ...\n  def g(): ...",
            "class A:\n  def g(): 1\n  class B:\n    def f(): 1",
        ),
        ("def f(a):\n    ...", "import sys; sys.exit(1)\ndef f(a): pass"),
    ],
)
def test_signatures_that_agree(declared, code):
    result = drift(declared, code)
    assert (result.findings, result.notes) == ((), ())


@pytest.mark.parametrize(
    "code",
    [
        "def f(a: int) -> str",
        "def f(b: int = 1, a: int = 0) -> str",
        "def f(a: int, b: int) -> str",
        "def f(a: int, b: int = 2) -> str",
        "def f(a: str, b: int = 1) -> str",
        "def f(a: int, b: int = 1) -> bytes",
        "def f(a: int, *, b: int = 1) -> str",
        "async def f(a: int, b: int = 1) -> str",
    ],
)
def test_signatures_that_differ_are_both_shown(code):
    [finding] = drift("def f(a: int, b: int = 1) -> str: ...", f"{code}: pass").findings
    assert finding.code == "signature-drift"
    assert finding.message == (
        f"`def f(a: int, b: int=1) -> str` is declared, but `shop/cart.py` has `{code.replace(' = ', '=')}`."
    )
    assert finding.excerpt[0][1].startswith("def f(")


def test_an_absent_function():
    [finding] = drift("class C:\n  def f(self): ...", "def f(): pass").findings
    assert "no implemented file defines `C.f`" in finding.message
    assert drift("def f(): ...", "", profile="docs").findings == ()


@pytest.mark.parametrize(
    ("declared", "code"),
    [
        ("class C:\n  def f(self): ...", "class C: pass\nclass D:\n  def f(self): pass"),
        ("class C:\n  def __init__(self, a): ...", "class C:\n  a: int"),
        ("# Before:\ndef f(): ...\n# After:\ndef f(a): ...", "def f(): pass"),
        ("# Current user\ndef f(): ...", ""),
    ],
)
def test_what_does_not_excuse_a_function(declared, code):
    assert codes(drift(declared, code)) == ["signature-drift"]


def test_a_function_is_also_sought_in_the_file_that_a_comment_names():
    tree = BASE | {"shop/price_list.py": "def price(item): pass"}
    assert codes(drift("# shop/price_list.py, as it is\ndef price(item): ...", "x = 1", tree=tree)) == []


@pytest.mark.parametrize("declared", ["def f(a, ...) -> some list", "FUNCTION f TAKES a", "def f(a"])
def test_pseudocode_is_counted(declared):
    result = drift(declared, "")
    assert result.findings == ()
    assert result.notes[0].startswith("Passed over 1 signature")


@pytest.mark.parametrize("code", ["def f(:", "\0", Unread("too-large")])
def test_code_that_cannot_be_read_is_noted(code):
    result = drift("def f(): ...", code)
    assert result.findings == ()
    assert "Could not read `shop/cart.py`" in result.notes[0]
