from types import SimpleNamespace

import pytest

from lld_guard.blame.endings import Earlier, find_endings
from lld_guard.findings import PastError
from lld_guard.state.model import Past

PYTEST = """\
class TestCart:
    @pytest.mark.skip
    def test_old(self):
        assert legacy_total() == 1

    def test_total(self):
        cart = Cart(items=3)
        assert cart.total() == 42
"""
JEST = """\
describe("Cart", () => {
  it("adds the lines", () => {
    const cart = makeCart(3);
    expect(cart.total()).toBe(42);
  });
});
"""
GO = "func TestTotal(t *testing.T) {\n\tcart := NewCart(3)\n\tcheckTotal(t, cart, 42)\n}\n"
JAVA = "class CartTest {\n  @Test\n  void addsLines() {\n    assertEquals(42, cart.total());\n  }\n}\n"
FAILURES = {
    PYTEST: ("tests/test_cart.py", "tests/test_cart.py::TestCart::test_total[3]"),
    JEST: ("cart.test.ts", "Cart › adds the lines"),
    GO: ("cart_test.go", "TestTotal/three"),
    JAVA: ("CartTest.java", "shop.CartTest.addsLines"),
}


def how_it_ends(texts, code="test-failed", file=None, **fields):
    """`texts` has what each file held with the error, and what it holds now."""
    changed = [path for path, (old, new) in texts.items() if old != new]

    def reader(side):
        return lambda paths, _: {path: texts[path][side].encode() for path in paths}

    past = Past((PastError("f", code, file, sha="then", **fields),))
    now, then = SimpleNamespace(read=reader(1)), Earlier(changed, changed, reader(0))
    return find_endings(past, [], now, lambda _: then)[0]["f"]


def ending(source, after, others=None):
    path, test = FAILURES[source]
    return how_it_ends({path: (source, after)} | (others or {}), file=path, test=test)


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (
            PYTEST,
            "    def test_total",
            "    @pytest.mark.xfail(\n        reason='later',\n    )\n    def test_total",
        ),
        (PYTEST, "        cart =", "        pytest.skip('later')\n        cart ="),
        (PYTEST, "class ", "@unittest.skip('later')\nclass "),
        (PYTEST, "class ", "pytestmark = pytest.mark.skip\n\nclass "),
        (JEST, "it(", "it.skip("),
        (JEST, "describe(", "xdescribe("),
        (GO, "\tcart :=", "\tt.Skip()\n\tcart :="),
        (JAVA, "  @Test", "  @Disabled\n  @Test"),
    ],
)
def test_skipped(source, old, new):
    assert ending(source, source.replace(old, new)) == "test-skipped"


def test_deselected_in_the_settings():
    settings = {"pytest.ini": ("", "addopts = --deselect tests/test_cart.py::TestCart::test_total")}
    assert ending(PYTEST, PYTEST, settings) == "test-skipped"


@pytest.mark.parametrize("source", FAILURES)
def test_removed_or_commented_out(source):
    assert ending(source, "") == "test-removed"
    assert ending(source, "".join(f"// {line}\n" for line in source.splitlines())) == "test-removed"


def test_another_test_in_its_place_is_no_rename():
    assert ending(GO, "func TestNothing(t *testing.T) {\n\tt.Log(1)\n}\n") == "test-removed"


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (PYTEST, "42", "41"),
        (PYTEST, "    def test_old", "    @pytest.mark.xfail\n    def test_old"),
        (PYTEST, "test_total", "test_sum"),
        (JEST, "adds the lines", "sums its lines"),
        (JAVA, "addsLines() {\n    assertEquals(42", "sumsLines() {\n    assertEquals(41"),
    ],
)
def test_mended_or_renamed(source, old, new):
    assert ending(source, source.replace(old, new)) == "fixed"


def test_moved():
    assert ending(PYTEST, "", {"tests/unit/test_totals.py": ("", PYTEST)}) == "fixed"


@pytest.mark.parametrize(
    ("after", "how"),
    [
        ("import os\nx: int = name  # type: ignore[assignment]", "silenced"),
        ("# mypy: ignore-errors\nimport os\nx: int = name", "silenced"),
        ("import os  # noqa: F401\nx: int = len(name)", "fixed"),
        ("import os\nx: str = name", "fixed"),
    ],
)
def test_only_an_ignore_comment_at_its_place_silences(after, how):
    assert how_it_ends({"a.py": ("import os\nx: int = name", after)}, "assignment", "a.py", line=2) == how


def test_a_test_that_is_deleted_beside_a_like_one_is_no_rename():
    other = "\n    def test_empty(self):\n        cart = Cart(items=3)\n        assert cart.is_open()\n"
    assert ending(PYTEST, PYTEST.partition("\n    def test_total")[0] + other) == "test-removed"


def test_a_rename_does_not_hide_a_lost_assertion():
    after = PYTEST.replace("test_total", "test_sum").replace("assert cart.total() == 42", "cart.total()")
    assert ending(PYTEST, after) == "test-removed"


def test_a_test_of_that_name_in_another_file_is_another_test():
    assert ending(PYTEST, PYTEST, {"tests/test_orders.py": (PYTEST, "")}) == "fixed"


@pytest.mark.parametrize(
    ("path", "old", "new", "how"),
    [
        (
            "pyproject.toml",
            '[tool.ruff.lint]\nignore = ["E501"]',
            '[tool.ruff.lint]\nignore = ["E501", "F401"]',
            "weakened",
        ),
        (
            "pyproject.toml",
            '[tool.ruff.lint]\nignore = ["E501"]',
            '[tool.ruff.lint]\nignore = ["E501", "B008"]',
            "fixed",
        ),
        ("ruff.toml", "", 'extend-exclude = ["shop"]', "weakened"),
        ("Makefile", "lint:\n\truff check .", "lint:\n\truff check . --exit-zero", "weakened"),
        ("Makefile", "test:\n\tpytest", "test:\n\t-pytest", "fixed"),
        (".coveragerc", "fail_under = 80", "fail_under = 50", "fixed"),
    ],
)
def test_only_its_own_check_counts_for_a_lint_error(path, old, new, how):
    assert how_it_ends({path: (old, new)}, "F401", "shop/cart.py", line=1, tool="ruff") == how
