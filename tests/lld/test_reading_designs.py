"""Whole plans, from Markdown to verdict: nothing is skipped silently, and structure wins over wording."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.designs import SHOP, check, check_plan, faults, rows

GHOST = "- Modify: `shop/ghost.py`"
BLOCKED = [("path-missing", "shop/ghost.py")]


@pytest.mark.parametrize(
    "heading",
    ["Rollback command", "Future pricing", "Examples page", "Path validation", "No changes to the API"],
)
def test_a_heading_that_only_holds_such_a_word_sets_nothing_aside(heading):
    assert faults(check_plan(f"## {heading}\n\n{GHOST}")) == BLOCKED


@pytest.mark.parametrize(
    "heading", ["Alternatives considered", "Out of scope", "7. Future work", "No changes needed"]
)
def test_a_section_that_is_set_aside_gets_a_notice(heading):
    (notice,) = check_plan(f"- Modify: `shop/cart.py`\n\n## {heading}\n\n{GHOST}").findings
    assert notice.severity == "notice"
    assert f"`{heading}`" in notice.message
    assert "`shop/ghost.py`" in notice.message


@pytest.mark.parametrize(
    "broken",
    [
        "```markdown\n## Usage\n```sh\nshop run\n```\n```",
        "```python\nimport shop",
        "<!-- check this later",
    ],
)
def test_what_follows_a_broken_fence_or_comment_is_read(broken):
    assert faults(check_plan(f"## Task 1\n\n{broken}\n\n## Task 2\n\n{GHOST}")) == BLOCKED


def test_what_cannot_be_mended_is_reported_with_its_lines():
    (warning,) = check_plan(f"- Modify: `shop/cart.py`\n\n```markdown\n## Usage\n\n{GHOST}").findings[:1]
    assert (warning.code, warning.line) == ("text-unread", 5)
    assert "lines 5 to 8" in warning.message


@pytest.mark.parametrize(
    "body",
    [
        f"{GHOST} (add tests)",
        f"{GHOST} - if the cart is empty, return early",
        f"{GHOST} — already imports Decimal",
        f"{GHOST}\n\nNo changes to any other repository.",
        "- Modify: `@shop/ghost.py`",
        f"- Test: `shop/ghost.py`\n{GHOST}",
    ],
)
def test_the_words_around_a_marked_path_do_not_excuse_it(body):
    assert faults(check_plan(body)) == BLOCKED


@pytest.mark.parametrize("hedge", ["maybe", "if needed", "potentially", "as needed"])
def test_all_hedges_warn_alike(hedge):
    assert faults(check_plan(f"{GHOST} ({hedge})")) == [("reference-missing", "shop/ghost.py")]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("#### Add Test: dates\n\n**File**: `tests/test_cart.py`", [("tests/test_cart.py", None)]),
        ("Add to `shop/cart.py`:", [("shop/cart.py", "modify")]),
        ("Add a `code` field to `Cart` in `shop/cart.py`.", [("shop/cart.py", "modify")]),
        ("### Shop (new)\n- `shop/panel.py` — `expanded: bool`", [("shop/panel.py", "add")]),
        ("- `shop/cart.py` — add `Decimal`", [("shop/cart.py", None)]),
        ("| File | Change |\n|---|---|\n| `shop/cart.py` | Coupon field |", [("shop/cart.py", None)]),
        ("## Files\n\n- DELETE /api/plans/{id}", []),
        ("## Files\n\n**Changes**: A small class like the cart", []),
        ("## Open Questions\n\n- Modify `shop/cart.py` too?", []),
        ("- [ ] T001 Add rate limiting in shop/limits.py", [("shop/limits.py", "add-or-modify")]),
        ("File: `shop/limits.py`\n\n```python\nclass Limit: ...\n```", [("shop/limits.py", None)]),
        ("Update `billing/invoice.py`.", [("shop/billing/invoice.py", "modify")]),
        ("- Modify: `shop/.../invoice.py`", [("shop/billing/invoice.py", "modify")]),
        ("See `kit:core/GUIDE.md`.", []),
        (
            "| Action | Old Path | New Path |\n|---|---|---|\n| Modified | `shop/cart.py` | `shop/cart.py` |",
            [("shop/cart.py", "modify")],
        ),
        ("Modified files:\n- LICENSE", [("LICENSE", "modify")]),
        ("Update the README with an example.", []),
    ],
)
def test_sound_plans_are_read_as_they_are_meant(body, expected):
    result = check_plan(body, tree=[*SHOP, "LICENSE"], settings={"rules": {"file-list-missing": "off"}})
    assert (rows(result), faults(result)) == (expected, [])


def test_a_crate_is_found_without_its_source_folder():
    assert faults(check_plan("Update `ui/lib.rs`.", tree=["crates/ui/src/lib.rs"])) == []


def test_a_plan_in_tags_is_read():
    plan = (
        "---\nphase: 01\nfiles_modified:\n  - shop/cart.py\n---\n\n<context>\n@docs/lost.md\n</context>\n\n"
        "<task>\n<files>shop/price_list.py</files>\n<read_first>shop/ghost.py, "
        "01-RESEARCH.md</read_first>\n</task>\n"
    )
    folder = ".planning/phases/01-cart"
    result = check(plan, path=f"{folder}/01-PLAN-topic.md", tree=[*SHOP, f"{folder}/01-RESEARCH.md"])
    assert [path for path, _ in rows(result)] == ["shop/cart.py", "shop/price_list.py"]
    assert [f.subject for f in result.findings if f.code == "reference-missing"] == [
        "docs/lost.md",
        "shop/ghost.py",
    ]


def test_no_cap_makes_an_error():
    stories = {
        f"docs/stories/1.{n}.story.md": f"- Modify: `shop/s{n - 1}.py`\n- Create: `shop/s{n}.py`"
        for n in range(1, 61)
    }
    last = "docs/stories/1.61.story.md"
    result = check("- Modify: `shop/s60.py`", path=last, tree=dict.fromkeys(SHOP, "") | stories)
    assert [finding for finding in result.findings if finding.severity == "error"] == []
    assert len(result.documents) == 1


@pytest.mark.parametrize(
    "command", ["pnpm --filter ui run ghost", "npm run -w ui ghost", "python scripts/ghost.py"]
)
def test_a_missing_script_is_found_however_it_is_called(command):
    tree = {"package.json": "{}", "ui/package.json": '{"name": "ui", "scripts": {"test": "vitest"}}'}
    result = check_plan(f"- Create: `a.py`\n\n```sh\n{command}\n```", tree=tree | {"scripts/build.py": ""})
    assert [code for code, _ in faults(result)] == ["command-missing"]


HEADINGS = [
    "Task 1",
    "Rollback command",
    "Alternatives considered",
    "Out of scope",
    "References",
    "Files (new)",
]
AROUND = [
    *(f"{'#' * level} {heading}" for heading in HEADINGS for level in (2, 3)),
    *("```", "```python", "````", "~~~", "```markdown", "<!--", "<!-- a note -->", "**Example:**"),
    *("Some prose.", "", "- [ ] A step", "- [x] A step", "<details>", "> A quote", "| a | b |"),
]
REMARKS = ["", " (add tests)", " (maybe)", " - if the cart is empty, return early", " (handled in #52)"]


@given(
    st.lists(
        st.sampled_from([*AROUND, *(f"- Modify: `PATH`{remark}" for remark in REMARKS * 3)]), max_size=14
    )
)
def test_every_path_after_modify_is_a_row_or_is_named_in_a_finding(pieces):
    lines = [piece.replace("PATH", f"shop/ghost{number}.py") for number, piece in enumerate(pieces)]
    result = check_plan("\n".join(lines))
    read = {path for path, _ in rows(result)}
    told = " ".join(finding.message for finding in result.findings)
    unread_from = min((f.line for f in result.findings if f.code == "text-unread"), default=len(lines) + 3)
    for number, line in enumerate(lines):
        path = f"shop/ghost{number}.py"
        is_in_a_comment = "<!--" in lines[:number] and any("-->" in other for other in lines[number:])
        assert path not in line or path in read or path in told or number + 3 > unread_from or is_in_a_comment
