"""What each form reads, and what only looks like a claim."""

import pytest

from tests.support.designs import claims

TYPED = "| File | Change Type |\n|---|---|\n"


def tree(*lines, heading="Approach"):
    return f"## {heading}\n```\n" + "\n".join(lines) + "\n```"


READ = [
    # Tables
    (f"## Anything\n{TYPED}| `a/b.py` | Modify |", ["modify a/b.py"]),
    (
        f"## Files Changed\n{TYPED}| a/b.py | Add |\n## Test Files\n{TYPED}| a/c.py | Modify |",
        ["add a/b.py", "modify a/c.py"],
    ),
    ("| Why | File | Action |\n|-|-|-|\n| gives `str | None` | `a/b.py` | Modify |", ["modify a/b.py"]),
    ("| Why | File | Change Type |\n|-|-|-|\n| this | that | `a/b.py` | Modify |", ["modify a/b.py"]),
    ("## New files\n| Path | Purpose |\n|-|-|\n| `a/b.py` | Rules |", ["add a/b.py"]),
    ("| File | Purpose |\n|-|-|\n| `a/b.py` | Rules |", ["~untyped a/b.py"]),
    ("| Part | Action |\n|-|-|\n| `a/b.py` | Modify |", ["modify a/b.py"]),
    ("| Package | Action |\n|-|-|\n| `decimal.js` | Update |", ["~modify decimal.js?"]),
    ("| From | To |\n|-|-|\n| `a/b.py` | `a/c.py` |", ["~rename a/b.py > a/c.py?"]),
    # Bullets
    ("- Modify: `a/b.py`", ["modify a/b.py"]),
    ("1. **Create**: a/b.py", ["add a/b.py"]),
    ("- [Remove] `a/b.py`", ["delete a/b.py"]),
    ("- [ ] T004 [P] [Add] `a/b.py`", ["add a/b.py"]),
    ("- 🆕 `a/b.py`", ["add a/b.py"]),
    ("- a/b.py (modified)", ["modify a/b.py"]),
    ("- `a/b.py`, `a/c.py` (new)", ["add a/b.py", "add a/c.py"]),
    ("- Modify: `a/b.py`; Create: `a/c.py`", ["modify a/b.py", "add a/c.py"]),
    ("- Modify: `a/b.py`, `a/c.py` (new)", ["modify a/b.py", "add a/c.py"]),
    ("- Modify: `a/b.py` — new helper for totals", ["modify a/b.py"]),
    ("- `a/b.py` **NEW**", ["add a/b.py"]),
    ("- Modify: `a/b.py` and create `a/c.py`", ["modify a/b.py", "~add a/c.py"]),
    ("- Totals: `a/b.py` (modify)", ["modify a/b.py"]),
    ("- Rename: `a/b.py` → `a/c.py`", ["rename a/b.py > a/c.py"]),
    ("- Modify: `a/b.py:10-20`, `a/c.py::total`", ["modify a/b.py", "modify a/c.py"]),
    ("- Modify: `a/b.tsx` and `.css`", ["modify a/b.tsx", "modify a/b.css"]),
    ("- Modify: `a/b.{h,c}`", ["modify a/b.h", "modify a/b.c"]),
    ("- Test: `t/test_b.py`", ["add-or-modify t/test_b.py"]),
    ("## Modified Files\n- `a/b.py`", ["modify a/b.py"]),
    ("Modified Files:\n- `a/b.py`", ["modify a/b.py"]),
    ("**New files:**\n- a/b.py\n\n**Deleted:**\n- a/c.py", ["add a/b.py", "delete a/c.py"]),
    ("- Create:\n  - `a/b.py`\n  - `a/c.py`", ["add a/b.py", "add a/c.py"]),
    ("## Files to Modify\n- `a/b.py` (new)", ["add a/b.py"]),
    ("## Files to Modify\n- `a/b.py`: new helper module", ["~add-or-modify a/b.py"]),
    ("## Files to Create or Modify\n- `a/b.py`", ["~untyped a/b.py"]),
    ("## Impact\n- Affected code:\n  - `a/b.py`", ["~untyped a/b.py?"]),
    ("## Files\n- Modify `a/b.py`: apply coupons", ["modify a/b.py"]),
    ("## Files\n- Delete: the old flag in `a/b.py`", ["modify a/b.py"]),
    ("## Files\n- Modify: every caller", ["modify nothing"]),
    # Labels
    ("**File**: `a/b.py`", ["~untyped a/b.py"]),
    ("**File**: `a/b.py`\n\nReplace the loop.", ["~untyped a/b.py?"]),
    ("**File**: `a/b.py`\n**Action**: Modify", ["modify a/b.py"]),
    ("**File**: `a/b.py`\n**Changes**: Create the rules", ["~untyped a/b.py"]),
    ("## Implement the rules\nFile: a/b.py", ["~untyped a/b.py"]),
    ("- **Files**: `a/b.py` (modify), `a/c.py` (create)", ["modify a/b.py", "add a/c.py"]),
    ("- Affected code: a/b.py, a/c.py", ["~untyped a/b.py?", "~untyped a/c.py?"]),
    ("**Location**: `a/b.py`", ["~untyped a/b.py"]),
    ("<task>\n<files>a/b.py</files>\n</task>", ["~untyped a/b.py"]),
    # Headings
    ("### [MODIFY] `a/b.py`", ["modify a/b.py"]),
    ("#### [NEW] [b.py](file:///home/me/shop/a/b.py)", ["add b.py"]),
    ("### 2. `a/b.py` (new)", ["add a/b.py"]),
    ("### Task 4: UPDATE `a/b.py`", ["modify a/b.py"]),
    ("### `a/b.py`\n**Action:** Delete", ["delete a/b.py"]),
    ("## Modified files\n### `a/b.py`", ["modify a/b.py"]),
    ("**1. `a/b.py`** (modified)", ["modify a/b.py"]),
    ("### [Add] `a/`", ["add a/"]),
    # Sentences
    ("Extend `a/b.py` with a field.", ["~modify a/b.py?"]),
    ("Edit a/b.py and a/c.py.", ["~modify a/b.py?", "~modify a/c.py?"]),
    ("We will add a flag to `a/b.py`.", ["~modify a/b.py?"]),
    ("Add a target in Makefile.", ["~add-or-modify Makefile"]),
    ("Remove the flag from `a/b.py`.", ["~modify a/b.py?"]),
    ("Update the guide (`a/b.md`).", ["~modify a/b.md?"]),
    ("Rewrite the top of `a/b.py`.", ["~modify a/b.py?"]),
    ("In `a/b.py`, replace the loop.", ["~modify a/b.py?"]),
    ("`a/b.py` will be deleted.", ["~delete a/b.py?"]),
    ("Then the totals. `a/b.py` gains a field.", ["~modify a/b.py?"]),
    ("Then the totals. `a/b.py` will hold them.", ["~add-or-modify a/b.py"]),
    ("Then the totals. `a/b.py`: add a key.", ["~add-or-modify a/b.py"]),
    ("This plan modifies `a/b.py` and creates `a/c.py`.", ["~modify a/b.py?", "~add a/c.py"]),
    ("A field will be added to `a/b.py`.", ["~modify a/b.py?"]),
    ("A field added to `a/b.py`.", ["~add-or-modify a/b.py"]),
    ("They go in a new module, `a/b.py`.", ["~add a/b.py"]),
    ("Create a short `a/b.md`.", ["~add-or-modify a/b.md"]),
    ("Move `a/b.py` to `c/`.", ["~rename a/b.py > c/b.py?"]),
    ("Optionally update `a/b.py`.", ["~modify a/b.py"]),
    ("Update `a/b.py` if it exists.", ["~modify a/b.py"]),
    ("- [ ] T004 [P] [US1] Create the model in a/b.py", ["~add-or-modify a/b.py"]),
    ("- [ ] Add tests in `tests/test_b.py`", ["~add-or-modify tests/test_b.py"]),
    ("- [ ] 1.2 Coupon model (a/b.py)", ["~untyped a/b.py"]),
    ("- [ ] 2. Banner\n  - Render it in `a/b.tsx`", ["~untyped a/b.tsx"]),
    ("- [x] Delete `a/b.py`", ["~delete a/b.py?"]),
    ("## Impact\n- Backend: `a/b.py`", ["~untyped a/b.py"]),
    ("### Totals (`a/b.py`)", ["~untyped a/b.py"]),
    ("| Task | Description |\n|-|-|\n| 1 | Update `a/b.py` to add totals |", ["~modify a/b.py?"]),
    ("<task>\n<action>Update a/b.py today.</action>\n</task>", ["~modify a/b.py?"]),
    # Trees
    (
        tree("src/", "├── a.py  # MODIFY: totals", "├── b.py", "└── c/", "    └── d.py  # NEW"),
        ["modify src/a.py", "add src/c/d.py"],
    ),
    (tree("src/", "|-- a.py (new)", "`-- b.py [DELETE]"), ["add src/a.py", "delete src/b.py"]),
    (tree("src/", "  c/  # NEW", "    d.py"), ["add src/c/", "add src/c/d.py"]),
    (tree("src/", "└── a.py  # 修改"), ["modify src/a.py"]),
    (tree("M  a/b.py", "A  a/c.py"), ["modify a/b.py", "add a/c.py"]),
    (tree("a/b.py", heading="Modified files"), ["modify a/b.py"]),
    (tree("src/", "└── a.py  # Update the totals"), ["~add-or-modify src/a.py"]),
    (
        tree("src/", "├── a.py", "└── b.py  # Create → pay", heading="Project structure"),
        ["~untyped src/a.py", "~add src/b.py"],
    ),
    (tree("src/", "└── a.py  # NEW", "    └── total()  # NEW"), ["add src/a.py"]),
    # Task blocks
    (
        "```yaml\nTask 1:\nMODIFY a/b.py:\n  - FIND: total\nCREATE a/c.py:\n```",
        ["modify a/b.py", "add a/c.py"],
    ),
    ("```\nTask 2: DELETE a/b.py\n```", ["delete a/b.py"]),
    ("```\n*** Update File: a/b.py\n```", ["modify a/b.py"]),
    # Diffs
    ("```diff\n--- a/x/y.py\n+++ b/x/y.py\n@@ -1 +1 @@\n```", ["~modify x/y.py?"]),
    ("```diff\n--- /dev/null\n+++ b/x/y.py\n```", ["~add x/y.py"]),
    ("```diff\n--- a/x/y.py\n+++ /dev/null\n```", ["~delete x/y.py?"]),
    # Commands
    ("```sh\ntouch a/b.py a/c.py\n```", ["~add a/b.py", "~add a/c.py"]),
    ("```sh\ncd . && git mv a/b.py a/c.py\n```", ["~add a/c.py"]),
    ("```sh\ncp a/b.py c/\n```", ["~add c/b.py"]),
    ("```sh\ncat > a/b.py <<EOF\n```", ["~add a/b.py"]),
    ("```sh\ncargo new till\n```", ["~add till/"]),
    # Snippets
    ("```python\n# a/b.py\nx = 1\n```", ["~untyped a/b.py"]),
    ("```ts\n// File: a/b.ts (new)\nlet x\n```", ["~add a/b.ts"]),
    ("## Modified files\n```python\n# a/b.py\nx = 1\n```", ["~untyped a/b.py"]),
]
NO_CLAIM = [
    # Tables
    "| Route | Action |\n|-|-|\n| `/users` | Delete |",
    "| File | Exists |\n|-|-|\n| `a/b.py` | yes |",
    "## References\n| File | Why |\n|-|-|\n| `a/b.py` | The pattern |",
    # Bullets
    "## Files\n- Modify: none",
    "## Files\n- Create: the endpoints",
    "## Related files\n- `a/b.py`",
    "## Alternatives\n- Modify: `a/b.py`",
    "**Do not modify:**\n- `a/b.py`",
    "- `a/b.py` → `a/c.py`",
    "<!-- - Modify: `a/b.py` -->",
    # Labels
    "**Owner**: `a/b.py`",
    "**File**: to be decided",
    "## References\n**File**: `a/b.py`",
    # Headings
    "### Delete",
    "## Modified files\n### `a/`",
    "### Input/output",
    # Sentences
    "See `a/b.py` for the pattern.",
    "Add a handler like the one in `a/b.py`.",
    "Do not modify `a/b.py`.",
    "The cache will delete `a/b.json` on exit.",
    "The job updates `a/b.json`.",
    "A field was added to `a/b.py` last year.",
    "Add `a/b.py` to the build.",
    "Remove `a/b.py` imports.",
    "Update https://example.com/a/b.py later.",
    "Update ~~`a/b.py`~~ nothing.",
    "- [ ] Run the checks in `a/b.py`",
    # Trees
    tree("src/", "└── a.py", heading="Current structure"),
    tree("src/", "└── a.py  # DELETE endpoint"),
    tree("src/", "└── a.py  # GET, PUT, DELETE"),
    "```python\nimport a.b  # NEW\n```",
    # Task blocks
    "```dockerfile\nADD app.py /srv\n```",
    "```yaml\nDELETE /users/1\n```",
    "```yaml\nADD a/b.py to the build\n```",
    # Diffs
    "```diff\n- x = 1\n+ x = 2\n```",
    "```diff\n--- /dev/null\n+++ /dev/null\n```",
    # Commands
    "```sh\ncp .env.example .env\n```",
    "```sh\ntouch /tmp/a.txt\n```",
    "```sh\nmv one\n```",
    # Snippets
    "## Existing patterns\n```python\n# a/b.py\nx = 1\n```",
    "```python\n# As in a/b.py\nx = 1\n```",
    "```python\n#!/usr/bin/env python\nx = 1\n```",
]


@pytest.mark.parametrize(("text", "expected"), READ)
def test_it_is_read(text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize("text", NO_CLAIM)
def test_a_lookalike_is_no_claim(text):
    assert claims(text) == []
