import codecs
import unicodedata

import pytest

from tests.support.designs import HEAD, SHOP, check, codes, lld, row, rows, with_list

TREE = (*SHOP, "docs/café.md")
DOCUMENT = lld(row("docs/café.md", note="Crème – “new”"), row("shop/gone.py"))
TABLE = HEAD + row("shop/cart.py")
SAVED = {
    "bom": DOCUMENT.encode("utf-8-sig"),
    "crlf": DOCUMENT.replace("\n", "\r\n"),
    "cr": DOCUMENT.replace("\n", "\r"),
    "utf-16": DOCUMENT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + DOCUMENT.encode("utf-16-be"),
    "utf-16 without a mark": DOCUMENT.encode("utf-16-le"),
    "utf-32": DOCUMENT.encode("utf-32"),
    "windows-1252": DOCUMENT.encode("cp1252"),
    "no-break spaces": DOCUMENT.replace(" ", "\xa0"),
    "zero-width spaces": DOCUMENT.replace("shop/", "shop/\u200b"),
    "decomposed": unicodedata.normalize("NFD", DOCUMENT),
    "colour codes": DOCUMENT.replace("| File", "\x1b[1m| File\x1b[0m"),
    "form feed": DOCUMENT.replace("Coupons", "Cou\x0cpo\u2028ns"),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved(way):
    result = check(SAVED[way], tree=TREE)
    assert rows(result) == [("docs/café.md", "modify"), ("shop/gone.py", "modify")]
    assert [(f.code, f.line) for f in result.findings] == [("path-missing", 8)]


def test_decomposed_names_in_the_repository():
    assert codes(check(lld(row("docs/café.md")), tree=[*SHOP, "docs/cafe\u0301.md"])) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\ntitle: 7 - Other\ntags:\n  - a\n---\n", ""),
        ("+++\ndraft = true\n+++\n", ""),
        ("---\n", ""),
        ("Here is the design.\n\n", ""),
        ("# Notes\n\n", "\n# 9 - An appendix\n"),
        ("```markdown\n", "```\n"),
        ("Sure!\n\n````md\n", "\n```python\nx = 1\n```\n````\n\nAnything else?\n"),
        ("```\n", "\n```python\nx = 1\n```\n```\n"),
        ("```markdown\n---\na: b\n---\n", "```\n"),
        ("```\n# a comment\n```\n\n", ""),
        ("```markdown\n## Files Changed\n" + HEAD + row("x.py") + "\n```\n\n", ""),
    ],
)
def test_what_stands_around_the_design(before, after):
    result = check(before + DOCUMENT + after, tree=TREE)
    assert [(f.code, f.line) for f in result.findings] == [("path-missing", 8 + before.count("\n"))]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"```\n{TABLE}\n```", "code block"),
        (f"~~~markdown\n{TABLE}\n~~~", "code block"),
        ("    " + TABLE.replace("\n", "\n    "), "code block"),
        (f"<!--\n\n{TABLE}\n\n-->", "comment"),
        ("<table><tr><td>shop/cart.py</td></tr></table>", "HTML table"),
        ("| Who | Why |\n|---|---|\n| Us | Speed |", "column"),
        (HEAD, "lists no files"),
        (HEAD + "| None | - | - |", "lists no files"),
    ],
)
def test_what_is_no_file_list(body, cause):
    [finding] = check(with_list(body)).findings
    assert (finding.code, finding.line) == ("file-list-missing", 3)
    assert cause in finding.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Done! I have updated the design.", "not a design"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
)
def test_what_is_no_design(content, cause):
    [finding] = check(content).findings
    assert finding.code == "file-list-missing"
    assert cause in finding.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x" * (2**20 + 1), "1 MB"),
        (lld(*["|a.py|Add||"] * 5001), "5,000 rows"),
        (lld(*(f"|a{n}*|Add||" for n in range(2001))), "2,000 globs"),
        ("- " * 40 + "deep\n" + DOCUMENT, "tangled"),
        ("> # a\nb\n" * 3000, "tangled"),
    ],
    ids=["size", "rows", "globs", "depth", "quotes"],
)
def test_limits_fail_under_any_profile(content, cause):
    [finding] = check(content, profile="custom").findings
    assert (finding.code, finding.severity) == ("document-unreadable", "error")
    assert cause in finding.message


def test_the_most_rows_allowed():
    result = check(lld(*(row(f"shop/m{n}.py", "Add") for n in range(5000))))
    assert (len(rows(result)), codes(result)) == (5000, [])
