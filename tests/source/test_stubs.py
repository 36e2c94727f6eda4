"""Which definitions hold nothing."""

import pytest

from lld_guard.source.comments import without_comments
from lld_guard.source.stubs import without_stubs


def stubs(ending, code):
    return without_stubs(without_comments(f"cart.{ending}", code).split("\n"))[1]


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("py", 'def apply(x):\n    raise NotImplementedError(\n        "later"\n    )\n'),
        ("py", "def apply[T](x: T) -> T:\n    raise NotImplementedError\n"),
        (
            "ts",
            'const apply = async (\n  x: T,\n): Promise<T> => {\n  throw new Error("Not implemented");\n};\n',
        ),
        ("ts", 'function apply(x): { total: number } {\n  throw new Error("Not implemented");\n}\n'),
        ("ts", '  async apply<T>(x: T): Promise<T> {\n    throw new Error("TODO");\n  }\n'),
        ("go", 'func (c *Cart) apply(x int) (int, error) {\n\treturn 0, errors.New("not implemented")\n}\n'),
        ("go", 'func apply(x int) interface{} {\n\tpanic("not implemented")\n}\n'),
        ("rs", "pub fn apply<T>(x: T) -> u32\nwhere\n    T: Into<u32>,\n{\n    todo!()\n}\n"),
        ("java", "  Map<String, Long> apply(int x) {\n    throw new UnsupportedOperationException();\n  }\n"),
        ("kt", 'fun apply(x: Int): Int = TODO("Not yet implemented")\n'),
    ],
)
def test_an_unwritten_body(ending, code):
    assert stubs(ending, code) == {"apply": True}


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("py", "def apply(row):\n    raise TodoNotFound(row)\n"),
        ("py", 'def apply(x):\n    """\n' + "    Words.\n" * 45 + '    """\n    return x\n'),
        ("py", "def apply(\n" + "    a: int,\n" * 40 + "):\n    return a\n"),
        ("py", "def apply(x):\n" + " " * 5000 + "return x\n"),
        ("py", "@overload\ndef apply(x: int) -> int: ...\ndef apply(x):\n    return x * 2\n"),
        ("ts", "function apply(state) {\n  return state.error ? [] : state.todos;\n}\n"),
        ("ts", 'const clean = (s) => s.replace(/\\/*$/, "");\nconst apply = (x) => x - 1;\n'),
        ("go", "func apply(x int) error {\n\treturn client.Apply(context.TODO(), x)\n}\n"),
        ("go", "func apply() {\nloop:\n\tfor { break loop }\n}\n"),
        (
            "java",
            "  public Dto apply(long id) {\n    return userRepository.find(id).map(this::toDomain);\n  }\n",
        ),
        ("java", "public record Coupon(String code) {}\n"),
        ("kt", "fun apply(text: String) = Todo(text, false)\n"),
    ],
)
def test_a_written_body(ending, code):
    assert stubs(ending, code) == {}


def test_a_subclass_writes_what_its_base_leaves_open():
    method = "    def apply(self):\n        {}\n"
    code = f"class Base:\n{method.format('pass')}class Percent(Base):\n{method.format('return 1')}"
    assert "apply" not in stubs("py", code)


def test_a_class_of_stubs_is_blanked_and_the_other_lines_keep_their_numbers():
    code = ["class Coupons:", "    def apply(self):", "        raise NotImplementedError", "LIMIT = 5"]
    assert without_stubs(code) == (["", "", "", "LIMIT = 5"], {"Coupons": True, "apply": True})


@pytest.mark.parametrize("code", ["class Refused(Exception):\n    pass\n", "def close():\n    return None\n"])
def test_what_may_be_complete_is_not_surely_unwritten(code):
    assert list(stubs("py", code).values()) == [False]
