import pytest

from lld_guard.blame.evasions import Edit, evasion_of
from lld_guard.state.model import PastError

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


def ending(source, after, others=None):
    path, test = FAILURES[source]
    texts = {path: (source, after)} | (others or {})
    edits = {
        name: Edit(old.splitlines(), new.splitlines()) for name, (old, new) in texts.items() if old != new
    }
    return evasion_of(PastError("f", "test-failed", path, test=test), edits)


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
    assert ending(source, source.replace(old, new)) is None


def test_moved():
    assert ending(PYTEST, "", {"tests/unit/test_totals.py": ("", PYTEST)}) is None


@pytest.mark.parametrize(
    ("after", "how"),
    [
        ("import os\nx: int = name  # type: ignore[assignment]", "silenced"),
        ("# mypy: ignore-errors\nimport os\nx: int = name", "silenced"),
        ("import os  # noqa: F401\nx: int = len(name)", None),
        ("import os\nx: str = name", None),
    ],
)
def test_only_an_ignore_comment_at_its_place_silences(after, how):
    edits = {"a.py": Edit(["import os", "x: int = name"], after.splitlines())}
    assert evasion_of(PastError("f", "assignment", "a.py", line=2), edits) == how
