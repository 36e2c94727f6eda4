from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.cli.fixing import MAX_FIX_ROUNDS
from lld_guard.findings import Finding, Fix, Severity
from lld_guard.lld.fixes.applying import apply_fixes
from tests.support.designs import HEAD, SHOP, check, errors, lld, row, with_list

BROKEN = lld(
    row("pkg/a.py", "Add", "Crème"),
    "| [shop/price-list.py](../../shop/price-list.py)  |Modify| Not shop/price-list.py – é |",
    row("new/b.py", "Add"),
    row("pkg/", "Add (Directory)", "à\xa0part"),
).replace("# 41", "# 141")
MENDED = lld(
    row("pkg/", "Add (Directory)", "à\xa0part"),
    row("pkg/a.py", "Add", "Crème"),
    "| [shop/price_list.py](../../shop/price_list.py)  |Modify| Not shop/price-list.py – é |",
    row("new/", "Add (Directory)", "New directory"),
    row("new/b.py", "Add"),
)


def fixed(content, **options):
    return apply_fixes(content, check(content, **options).findings)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_one_pass_mends_all_and_keeps_every_other_byte(codec, end):
    broken, mended = (text.replace("\n", end).encode(codec) for text in (BROKEN, MENDED))
    assert fixed(broken) == mended
    assert fixed(mended) == mended


def test_mixed_line_ends_stray_bytes_and_no_last_end():
    head = b"## Files Changed\r\n\xff\x96\n\n" + HEAD.encode()
    file, directory = row("pkg/a.py", "Add", "é").encode(), row("pkg/", "Add").encode()
    assert fixed(head + file + b"\r\n" + directory) == head + directory + b"\r\n" + file


def test_a_name_that_the_encoding_cannot_spell_is_left():
    finding = Finding("path-missing", Severity.ERROR, "", "", fix=Fix(1, 1, ("магазин/price_list.py",)))
    assert apply_fixes("é".encode("cp1252"), [finding]) is None


@pytest.mark.parametrize("content", [BROKEN.encode("utf-16-be"), BROKEN.encode("utf-16") + b"\n"])
def test_a_file_that_cannot_be_written_back_exactly_is_left(content):
    assert fixed(content) is None


def test_fixes_that_clash_or_miss_the_document_are_left_out():
    fixes = [Fix(1, 1, ("x",)), Fix(1, 2, ("y",)), Fix(9, 9, ("z",))]
    findings = [Finding("c", Severity.ERROR, "m", "f", fix=fix) for fix in fixes]
    assert apply_fixes(b"a\nb\n", findings) == b"x\nb\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  * Create: `new/a.py`", "  * Create: `new/`\n  * Create: `new/a.py`"),
        (
            "> Action | Path\n> --|--\n> New | new/a.py",
            "> Action | Path\n> --|--\n> | Add (Directory) | `new/` |\n> New | new/a.py",
        ),
    ],
)
def test_a_new_row_is_written_like_its_neighbour(before, after):
    assert fixed(with_list(before).encode(), profile="feature").decode() == with_list(after)


DIRECTORIES = [
    "",
    "shop/",
    "Shop/",
    "a/",
    "a/b/",
    "a/b/c/",
    "src/",
    "src/a/",
    "shop/new/",
    "Makefile/",
    "docs/",
]
NAMES = ["", "", "x.py", "cart.py", "price-list.py", "price_list.py", "*.py", "{p,q/r}.py", "guide.md"]
TYPES = ["Add", "Add", "Add", "Modify", "Modify", "Delete", "Add/Modify", "Rename", "Odd"]
PATHS = st.builds(str.__add__, st.sampled_from(DIRECTORIES), st.sampled_from(NAMES))
CELLS = st.one_of(PATHS.map("`{}`".format), PATHS, st.builds("`{}` → `{}`".format, PATHS, PATHS))
LAYOUTS = [
    (HEAD, "| {0} | {1} | x |"),
    ("| Action | Path |\n|-|-|\n", "| {1} | {0} |"),
    ("### New files\n| File | Why |\n|-|-|\n", "| {0} | x |"),
    ("### Moved files\n| File | Why |\n|-|-|\n", "| {0} | x |"),
    ("### Tasks\n", "- {1}: {0}"),
    ("### Shop\n", "#### [{1}] {0}\nWhy."),
]


def parts_with(cells):
    return st.builds(
        lambda layout, entries: layout[0] + "\n".join(layout[1].format(*entry) for entry in entries),
        st.sampled_from(LAYOUTS),
        st.lists(st.tuples(cells, st.sampled_from(TYPES)), min_size=1, max_size=7),
    )


@given(
    st.lists(parts_with(CELLS), min_size=1, max_size=2), st.sampled_from(["feature", "strict", "scaffold"])
)
def test_each_fix_repairs_its_finding_and_causes_no_error(parts, profile):
    def blocking(content):
        return Counter(f.fingerprint for f in errors(check(content, tree=SHOP, profile=profile)))

    content = with_list("\n\n".join(parts)).encode()
    before = blocking(content)
    for finding in errors(check(content, profile=profile)):
        if fix := finding.fix:
            # As GitHub applies a suggestion.
            lines = content.decode().split("\n")
            lines[fix.start - 1 : fix.end] = fix.lines
            assert blocking("\n".join(lines)) <= before - Counter([finding.fingerprint])
    # One fix can make another certain, which is why `check --fix` goes on until nothing changes.
    for _ in range(MAX_FIX_ROUNDS):
        earlier, content = content, fixed(content, profile=profile)
        assert blocking(content) <= blocking(earlier)
        if content == earlier:
            break
    assert fixed(content, profile=profile) == content


def test_no_directory_is_declared_where_a_file_stands_even_for_a_row_s_second_path():
    (finding,) = errors(check(lld("| `new/a.py`, `Makefile/b.py` | Add | |")))
    assert (finding.subject, finding.fix) == ("Makefile/b.py", None)


def test_a_late_directory_of_an_unknown_type_is_told_to_move_too():
    (finding,) = errors(check(lld(row("new/a.py", "Add"), row("new/", "Odd"))))
    assert finding.guidance.startswith("Write `Add (Directory)`, and move this row above line 7.")
    assert finding.replacement == ""


def test_a_directory_with_a_file_s_name_is_not_told_to_be_modified():
    (finding,) = check(lld(row("Makefile/", "Add"))).findings
    assert (finding.code, finding.replacement) == ("path-exists", "")


INSERTED_ABOVE = ("parent-missing", "placeholder-prefix")
PASTED_OVER = ("path-missing", "change-type-unknown", "row-unreadable", "path-outside", "path-exists")


@given(parts_with(PATHS.map("`{}`".format) | PATHS.map("`/srv/{}`".format)))
def test_each_pasted_replacement_removes_its_finding_and_causes_no_error(part):
    document = with_list(part)
    result = check(document)
    for finding in result.findings:
        if finding.replacement and finding.code in INSERTED_ABOVE + PASTED_OVER:
            lines = document.split("\n")
            lines[finding.line - 1 : finding.line - (finding.code in INSERTED_ABOVE)] = [finding.replacement]
            left = len(errors(result)) - (finding.severity == "error")
            assert len(errors(check("\n".join(lines)))) <= left, finding


@pytest.mark.parametrize(
    "rows",
    [
        ["| `shop/cart.py` | Move to `\x07/basket.py` | |"],
        ["| `price-list.py` → `x.py` | Move | |", row("price-list.py")],
        [row("new/a.py"), row("new/a.py", "Add")],
    ],
)
def test_fixes_that_once_uncovered_an_error_or_needed_a_second_pass(rows):
    content = lld(*rows).encode()
    mended = fixed(content, profile="strict")
    before, after = (
        {f.fingerprint for f in errors(check(text, profile="strict"))} for text in (content, mended)
    )
    assert after <= before
    assert fixed(mended, profile="strict") == mended


def test_every_task_of_a_plan_is_corrected():
    plan = with_list("- Modify: `shop/Cart.py`\n- Modify: `shop/Cart.py:10`")
    assert fixed(plan.encode()).decode() == plan.replace("Cart", "cart")
