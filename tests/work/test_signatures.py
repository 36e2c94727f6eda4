import pytest

from lld_guard.repo.proposal import Unread
from tests.support.designs import SHOP, check, codes, lld, row

BASE = dict.fromkeys(SHOP, "")


def drift(declared, code, **options):
    document = lld(row("shop/cart.py")) + f"## Function Signatures\n```python\n{declared}\n```\n"
    return check(document, also={"shop/cart.py": code}, **options)


@pytest.mark.parametrize(
    ("declared", "code"),
    [
        ("def f(a: int) -> str: ...", "def f(a: bytes) -> None: pass"),
        ("def f(a, b=1): ...", "def f(a, c=0, b=1, *rest, d=None, **more): pass"),
        ("def f(a, *, b): ...", "def f(a=1, b=2): pass"),
        ("def test_total(): ...\nclass TestCart:\n  def setup(self): ...", ""),
        ("# tests/test_cart.py\ndef make_cart(): ...", ""),
        ("def f(): ...", "from vendor import f"),
        ("def f(): ...", "def _f(): pass"),
        ("class C:\n  def f(self): ...", "def f(): pass"),
        ("# Every handler follows this pattern\n# (one for each route)\ndef handler(event): ...", ""),
        ("# Example:\ndef my_rule(): ...", ""),
        ("# Provided by #52\ndef f(): ...", ""),
        ("# shop/loyalty.py\ndef points(): ...", ""),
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
        "def f(a: int, c: int, b: int = 1) -> str",
        "def f(a: int, b: int = 1, *, c: int) -> str",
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
    [finding] = drift("class C:\n  def f(self): ...", "").findings
    assert finding.message == "`C.f` is declared, but no implemented file defines it."
    assert drift("def f(): ...", "", profile="docs").findings == ()


def test_each_files_absent_functions_are_one_finding_that_names_them_all():
    many = "".join(f"def f{n}(): ...\n" for n in range(9))
    document = lld(row("shop/cart.py"), row("shop/price_list.py")) + (
        f"## Signatures\n```python\ndef loose(): ...\n# cart.py\n{many}```\n"
        "### `shop/price_list.py`\n```python\ndef g(): ...\n```\n"
    )
    loose, cart, prices = check(document, also={"shop/cart.py": "", "shop/price_list.py": ""}).findings
    assert loose.message == "`loose` is declared, but no implemented file defines it."
    assert cart.message.endswith("`f7` and `f8` are declared, but `shop/cart.py` does not define them.")
    assert prices.message == "`g` is declared, but `shop/price_list.py` does not define it."


@pytest.mark.parametrize("lead", ["Each node follows this pattern:", "### Example", "**Usage:**"])
def test_a_fence_that_only_illustrates(lead):
    document = lld(row("shop/cart.py")) + f"## Signatures\n{lead}\n```python\ndef node(state): ...\n```\n"
    assert codes(check(document, also={"shop/cart.py": ""})) == []


def test_a_function_in_a_file_that_nobody_names_is_found_among_many():
    tree = BASE | {f"shop/m{n}.py": "" for n in range(200)} | {"lib/money.py": "def round_money(a, b): pass"}
    assert codes(drift("def round_money(a): ...", "", tree=tree)) == []
    assert codes(drift("def split_money(a): ...", "", tree=tree)) == ["signature-drift"]


@pytest.mark.parametrize(
    ("declared", "code"),
    [
        ("# Pattern matching\ndef f(): ...", ""),
        ("# shop/cart.py\ndef test_connection(): ...", ""),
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


@pytest.mark.parametrize(("last_box", "is_absent"), [(" ", False), ("x", True)])
def test_a_function_is_not_absent_while_its_feature_has_open_tasks(last_box, is_absent):
    design = "- Modify: `shop/cart.py`\n\n## Interfaces\n\n```python\ndef round_up(): ...\n```\n"
    tasks = f"- [x] 1. Add the total\n- [{last_box}] 2. Round it\n"
    also = {".kiro/specs/cart/tasks.md": tasks, "shop/cart.py": "def total():\n    return 1\n"}
    result = check(design, path=".kiro/specs/cart/design.md", also=also)
    assert ("signature-drift" in codes(result)) == is_absent
