import pytest

from lld_guard.source.comments import without_comments


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", '"""gone\ngone"""\nkept = "# kept"  # gone\nx = """\n# kept\n"""'),
        ("a.ts", "/* gone\n * gone */\nconst kept = '//kept' // gone\nglob(`a/*/kept`)"),
        ("a.rs", " * gone\n */\nfn kept<'a>() { kept } /// gone"),
        ("a.rs", 'let kept = r#"\nbin="${path%/*}"\nrm "$bin"/*\n"#;\nfn kept() {} /* gone */'),
        ("a.vue", "<!-- gone -->\n<a href=https://kept>kept</a>"),
        ("a.ts", "assert.match(kept, /<!-- kept/);\ntest('kept', () => {}) // gone"),
        ("a.sql", "select '--kept' -- gone"),
        ("a.ex", '  @doc """\n  gone\n  """\n  def kept, do: "#{kept}"'),
        ("Makefile", "kept: # gone"),
        ("a.md", "# kept // kept"),
    ],
)
def test_comments_go_and_lines_keep_their_numbers(path, text):
    code = without_comments(path, text)
    assert ("gone" in code, code.count("kept"), code.count("\n")) == (
        False,
        text.count("kept"),
        text.count("\n"),
    )
