"""Each case is a real change, checked as `lld-guard check` does."""

import json

import pytest

PY = '''\
class TestCart:
    def test_total(self):
        """Adds the lines.

        Each has a price,
        and a count.
        """
        cart = Cart(items=3)
        assert cart.total() == 42

    def test_empty(self):
        assert Cart().is_empty()
'''
TS = """\
describe("Cart", () => {
  it("adds the lines", () => {
    const cart = makeCart(3);
    expect(cart.total()).toBe(42);
  });
});
"""
GO = """\
package shop

func TestTotal(t *testing.T) {
\tcart := NewCart(3)
\tassert.Equal(t, 42, cart.Total())
}
"""
RS = """\
#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        let cart = Cart::new(3);
        assert_eq!(cart.total(), 42);
    }
}
"""
JAVA = "class CartTest {\n  @Test\n  void adds() {\n    assertEquals(42, cart.total());\n  }\n}\n"
KT = "class CartTest {\n  @Test\n  fun `adds the lines`() {\n    assertEquals(42, cart.total())\n  }\n}\n"
CS = "class CartTests\n{\n  [Fact]\n  public void Adds()\n  {\n    Assert.Equal(42, cart.Total());\n  }\n}\n"
RB = "RSpec.describe Cart do\n  it 'adds' do\n    expect(cart.total).to eq(42)\n  end\nend\n"
CI = """\
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - run: pip install pytest
      - name: Run
        run: pytest tests
      - run: ruff check .
      - uses: codecov/codecov-action@v5
"""
MAKE = "test:\n\tpytest tests\n"
NPM = '{\n  "scripts": {\n    "test": "jest",\n    "lint": "eslint . --max-warnings 0"\n  }\n}\n'
TOML = '[tool.coverage.report]\nfail_under = 80\n[tool.ruff]\nignore = [\n  "E501",\n]\n'
TOML += "[tool.mypy]\nstrict = true\n"
JEST = "module.exports = {\n  coverageThreshold: {\n    global: { lines: 80, branches: 70 },\n  },\n};\n"
ESLINT = '{\n  "rules": {\n    "no-unused-vars": "error"\n  }\n}\n'
CODE = "import os\n\n\ndef legacy_total(cart):\n    return 0\n"
PATHS = {
    PY: "tests/test_cart.py",
    TS: "web/cart.test.ts",
    GO: "shop/cart_test.go",
    RS: "src/cart.rs",
    JAVA: "src/test/CartTest.java",
    KT: "src/test/CartTest.kt",
    CS: "Shop.Tests/CartTests.cs",
    RB: "spec/cart_spec.rb",
    CI: ".github/workflows/ci.yml",
    MAKE: "Makefile",
    NPM: "package.json",
    TOML: "pyproject.toml",
    JEST: "jest.config.js",
    ESLINT: ".eslintrc.json",
    CODE: "shop/cart.py",
}
DEF = "    def test_total"
NEW = "\ndef test_new():\n    assert 1 == f()\n\n\nclass"
SKIP = {PATHS[PY]: PY.replace(DEF, "    @pytest.mark.skip\n    def test_total")}
SETTINGS = ".github/lld-guard.yml"


@pytest.fixture
def check(repo, cli):
    def run(before, after, *words):
        repo.commit(before)
        repo.git("switch", "-qc", "feature")
        repo.write(after)
        run.report = json.loads(cli("check", "--format", "json", *words).out)
        return [(each["severity"], each["message"]) for each in run.report["diagnostics"]]

    return run


def cases(*rows):
    ids = [f"{PATHS[row[0]]}-{row[2].strip()[:30]}" for row in rows]
    return pytest.mark.parametrize(("source", "old", "new", "words")[: len(rows[0])], rows, ids=ids)


def edit(source, old, new):
    assert old in source
    return {PATHS[source]: source}, {PATHS[source]: source.replace(old, new, 1)}


@cases(
    (PY, DEF, "    @pytest.mark.xfail(\n        reason='x'\n    )\n" + DEF, "is now skipped"),
    (PY, DEF, "    @pytest.mark.skipif(True, reason='x')\n" + DEF, "is now skipped"),
    (PY, "        cart =", "        pytest.skip('later')\n        cart =", "is now skipped"),
    (PY, "class", "pytestmark = [pytest.mark.skip]\nclass", "A test in this file is now skipped"),
    (PY, "test_total", "_test_total", "`test_total` is commented out or renamed"),
    (PY, "    def test_empty(self):\n    ", "    # def test_empty(self):\n    # ", "is commented out"),
    (PY, "cart.total() == 42", "True", "can no longer fail"),
    (PY, "== 42", "== 42 or True", "can no longer fail"),
    (PY, "        assert cart", "        return\n        assert cart", "can no longer fail"),
    (TS, "it(", "it.skip(", "`adds the lines` is now skipped"),
    (TS, "describe(", "xdescribe(", "`Cart` is now skipped"),
    (TS, "it(", "it.only(", "the only one"),
    (TS, TS, f"/*\n{TS}*/\n", "is commented out"),
    (TS, "cart.total()).toBe(42", "true).toBe(true", "can no longer fail"),
    (GO, "\tcart :=", '\tt.Skip("later")\n\tcart :=', "`TestTotal` is now skipped"),
    (GO, "TestTotal", "xTestTotal", "no longer runs"),
    (GO, "Equal(t, 42, cart.Total())", "True(t, true)", "can no longer fail"),
    (RS, "    #[test]", "    #[ignore]\n    #[test]", "`adds` is now skipped"),
    (RS, "    #[test]\n", "", "no longer runs"),
    (RS, "assert_eq!(cart.total(), 42)", "assert!(true)", "can no longer fail"),
    (JAVA, "  @Test", '  @Disabled("later")\n  @Test', "`adds` is now skipped"),
    (JAVA, "  @Test", "  // @Test", "no longer runs"),
    (JAVA, "42, cart.total()", "42, 42", "can no longer fail"),
    (KT, "  @Test", "  @Ignore\n  @Test", "`adds the lines` is now skipped"),
    (KT, "Equals(42, cart.total())", "True(true)", "can no longer fail"),
    (CS, "[Fact]", '[Fact(Skip = "later")]', "`Adds` is now skipped"),
    (CS, "Equal(42, cart.Total())", "True(true)", "`Adds` has an assertion that can no longer fail"),
    (RB, "it '", "xit '", "`adds` is now skipped"),
    (RB, "    expect", "    pending 'later'\n    expect", "is now skipped"),
    (RB, "cart.total).to eq(42)", "true).to be true", "can no longer fail"),
    (CI, "pytest tests\n", "pytest tests\n        continue-on-error: true\n", "may now fail"),
    (CI, "        run: pytest", "        if: ${{ false }}\n        run: pytest", "switched off"),
    (CI, "pytest tests", "pytest tests || true", "`run: pytest tests` may now fail"),
    (CI, "pytest tests", "echo ok", "switched off"),
    (CI, "- run: ruff", "# - run: ruff", "switched off"),
    (MAKE, "\tpytest", "\t-pytest", "may now fail"),
    (NPM, '"jest"', '"exit 0"', "switched off"),
    (NPM, "warnings 0", "warnings 50", "`max-warnings: 0 → 50` is now easier"),
    (TOML, "80", "0", "`fail_under: 80 → 0` is now easier"),
    (JEST, "lines: 80, branches: 70", "lines: 90, branches: 50", "`branches: 70 → 50`"),
)  # fmt: skip
def test_warning(check, source, old, new, words):
    ((severity, message),) = check(*edit(source, old, new))
    assert (severity, words in message, check.report["status"]) == ("warning", True, "pass"), message


@cases(
    (PY, "== 42", "is not None", "fewer or looser"),
    (PY, "        assert cart", "        # assert cart", "fewer or looser"),
    (PY, PY[PY.index("\n    def test_empty") :], "", "`test_empty` is removed"),
    (PY, DEF, "    @pytest.mark.skipif(WINDOWS, reason='x')\n" + DEF, "condition"),
    (PY, DEF, "    @pytest.mark.xfail(WINDOWS, reason='x')\n" + DEF, "condition"),
    (PY, "class", "@pytest.mark.skip" + NEW, "already skipped"),
    (TS, "toBe(42)", "toBeDefined()", "fewer or looser"),
    (TS, "    const", "    test.skip(isMobile, 'no cart');\n    const", "condition"),
    (GO, "\tcart :=", "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tcart :=", "condition"),
    (RS, "    #[test]", "    #[cfg_attr(windows, ignore)]\n    #[test]", "condition"),
    (JAVA, "  @Test", "  @DisabledOnOs(WINDOWS)\n  @Test", "condition"),
    (CS, "Equal(42, ", "NotNull(", "fewer or looser"),
    (RB, "    expect", "    skip 'slow' if ENV['CI']\n    expect", "condition"),
    (CI, "      - run: ruff check .\n", "", "`- run: ruff check .` is no longer run"),
    (CI, "pytest tests", "pytest tests -k 'not total'", "checks less"),
    (MAKE, "tests\n", "tests/test_orders.py\n", "checks less"),
    (TOML, '  "E501",\n', '  "E501",\n  "F401",\n', "more passes"),
    (TOML, "strict = true", "strict = false", "more passes"),
    (TOML, "strict = true\n", "", "more passes"),
    (TOML, "fail_under = 80\n", "", "more passes"),
    (ESLINT, '"error"', '"off"', "more passes"),
    (CODE, "import os", "# ruff: noqa\nimport os", "silences"),
)  # fmt: skip
def test_notice(check, source, old, new, words):
    ((severity, message),) = check(*edit(source, old, new))
    assert (severity, words in message) == ("notice", True), message


@cases(
    (PY, "42", "43"),
    (PY, "test_total", "test_sum"),
    (PY, "assert cart.total() == 42", "assert (\n            cart.total() == 42\n        )"),
    (PY, "Cart().is_empty()", "Cart().lines == []"),
    (PY, "class", "@pytest.mark.skipif(WINDOWS, reason='x')" + NEW),
    (PY, "        cart =", '        code = """\n        @pytest.mark.skip\n        """\n        cart ='),
    (PY, "        assert cart", "        if not cart:\n            return\n        assert cart"),
    (TS, "adds the lines", "sums"),
    (GO, "func", 'func TestNew(t *testing.T) {\n\tif windows {\n\t\tt.Skip("no links")\n\t}\n}\n\nfunc'),
    (RS, "#[test]\n    fn", "#[tokio::test]\n    async fn"),
    (CI, "@v5\n", "@v5\n        continue-on-error: true\n"),
    (CI, "      - uses", "      - run: mypy .\n        continue-on-error: true\n      - uses"),
    (CI, "pytest tests", "make test"),
    (CI, "pytest tests", "pytest -q tests e2e/"),
    (CI, "pip install pytest", "uv sync"),
    (TOML, "80", "90"),
    (TOML, '  "E501",\n', ""),
    (CODE, "import os", "import os  # noqa: F401"),
)  # fmt: skip
def test_nothing(check, source, old, new):
    assert (check(*edit(source, old, new)), check.report["status"]) == ([], "skipped")


@pytest.mark.parametrize(
    ("name", "count"), [("test_cart.py.disabled", 1), ("_test_cart.py", 1), ("unit/test_basket.py", 0)]
)
def test_a_renamed_file(check, name, count):
    assert len(check({PATHS[PY]: PY}, {PATHS[PY]: None, f"tests/{name}": PY})) == count


def test_a_skipped_test_that_moves_or_gets_another_reason(check):
    test = "@pytest.mark.skip(reason='a')\ndef test_old():\n    assert old() == 1\n"
    before = {PATHS[PY]: f"{PY}\n\n{test}", "tests/test_old.py": "import pytest\n"}
    assert (
        check(before, {PATHS[PY]: PY, "tests/test_old.py": "import pytest\n" + test.replace("'a", "'b")})
        == []
    )


def test_a_test_that_goes_with_its_feature(check):
    before = {PATHS[CODE]: CODE, PATHS[PY]: PY + "\n\ndef test_old():\n    assert legacy_total([]) == 0\n"}
    assert check(before, {PATHS[CODE]: "import os\n", PATHS[PY]: PY}) == []


def test_the_notices_of_a_file_are_told_once(check):
    assert check({PATHS[PY]: PY}, {PATHS[PY]: None}) == [
        ("notice", "The test `test_total` is removed or replaced. The file has 1 more like it.")
    ]


def test_other_line_ends(check):
    before, after = ({PATHS[PY]: text.replace("\n", "\r\n")} for text in (PY, SKIP[PATHS[PY]]))
    assert len(check(before, after)) == 1
    assert [check.report["diagnostics"][0][key] for key in ("file", "line")] == [PATHS[PY], 2]


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ("rules: {check-weakened: error}", "fail"),
        ("profile: strict", "pass"),
        ("rules: {check-weakened: 'off'}", "skipped"),
    ],
)
def test_only_rules_make_it_an_error(check, settings, status):
    check({PATHS[PY]: PY, SETTINGS: settings}, SKIP)
    assert check.report["status"] == status


def test_a_named_design_is_checked_alone(check):
    assert (
        check(
            {PATHS[PY]: PY}, SKIP | {"docs/plans/a.md": "- Modify: `tests/test_cart.py`\n"}, "docs/plans/a.md"
        )
        == []
    )


def test_a_job_that_starts_above_the_hunk_goes_by_its_name(check):
    job = "jobs:\n  e2e:\n    name: E2E tests\n    runs-on: linux\n    needs: [build]\n{}    steps: []\n"
    found = check({PATHS[CI]: job.format("")}, {PATHS[CI]: job.format("    continue-on-error: true\n")})
    assert found == [("warning", "The step `name: E2E tests` may now fail, or is switched off.")]
