"""What the default settings must neither pass unchecked, nor block, nor damage."""

import json

import pytest

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from tests.support.designs import PLAN, SHOP, MemoryProposal, check, check_plan, codes, errors, faults

BASE = dict.fromkeys(SHOP, "")
OPEN = "# Coupons\n\n- [ ] Create: `shop/coupons.py`\n"
TICKED = OPEN.replace("[ ]", "[x]")
UNDONE = [("task-undone", "shop/coupons.py")]
ARCHIVINGS = [
    ("openspec/changes/coupons/tasks.md", "openspec/changes/archive/2026-01-02-coupons/tasks.md"),
    ("docs/exec-plans/active/coupons.md", "docs/exec-plans/completed/coupons.md"),
    ("docs/plans/coupons.md", "docs/plans/done/coupons.md"),
]


def changing(before, after, **options):
    return check_design(MemoryProposal(BASE | before, after, **options), Settings())


@pytest.mark.parametrize(("live", "archived"), ARCHIVINGS)
def test_an_archived_plan_answers_for_the_ticks_of_this_change(live, archived):
    moved = changing({live: OPEN}, {archived: TICKED}, renames={archived: live})
    rewritten = changing({live: OPEN}, {live: None, archived: TICKED})
    added, edited = changing({}, {archived: TICKED}), changing({archived: OPEN}, {archived: TICKED})
    assert [faults(each) for each in (moved, rewritten, added, edited)] == [UNDONE] * 4


@pytest.mark.parametrize(("live", "archived"), ARCHIVINGS)
def test_an_archive_without_new_ticks_stays_out(live, archived):
    moved = changing({live: TICKED}, {archived: TICKED + "\nDone.\n"}, renames={archived: live})
    assert (moved.documents, changing({archived: TICKED}, {"shop/cart.py": "a = 1"}).documents) == ((), ())


@pytest.mark.parametrize(
    "task",
    [
        "- [✓] Create `shop/coupons.py`",
        "- [✅] Create `shop/coupons.py`",
        "- [✔\ufe0f] Create `shop/coupons.py`",
        "- ✅ Create `shop/coupons.py`",
        "### [x] Create `shop/coupons.py`",
        "### [x] Coupons\n\n- Create: `shop/coupons.py`",
        "| Done | Task |\n|---|---|\n| [x] | Create `shop/coupons.py` |",
        "| Task | Done |\n|---|---|\n| Create `shop/coupons.py` | [x] |",
    ],
)
def test_every_way_to_tick_a_task_is_checked(task):
    result = check_plan(task)
    assert (faults(result), result.documents[0].tasks.total, result.documents[0].tasks.done) == (UNDONE, 1, 1)


@pytest.mark.parametrize("box", ["[>]", "\\[ ]", "\\[ \\]", "☐"])
def test_every_way_to_leave_a_task_open_is_counted(box):
    result = check_plan(f"- {box} Create `shop/coupons.py`")
    assert (faults(result), result.documents[0].tasks.total, result.documents[0].tasks.done) == ([], 1, 0)


def test_a_list_of_benefits_holds_no_tasks():
    (document,) = check_plan(
        "- ✅ Faster checkout\n- ✅ No new dependency\n- Modify: `shop/cart.py`"
    ).documents
    assert document.tasks.total == 0


def test_cursor_s_todos_are_tasks():
    todos = (
        "---\nname: Coupons\ntodos:\n"
        "  - id: a\n    content: Create `shop/coupons.py`\n    status: completed\n"
        '  - status: pending\n    content: "Create `shop/sales.py`"\n'
        "  - id: c\n    content: >-\n      Create\n      `shop/tax.py`\n    status: completed\n"
        "isProject: false\n---\n"
    )
    result = check(f"{todos}\n# Coupons\n", path=".cursor/plans/coupons.plan.md")
    assert (result.documents[0].tasks.total, result.documents[0].tasks.done) == (3, 2)
    assert faults(result) == [*UNDONE, ("task-undone", "shop/tax.py")]


@pytest.mark.parametrize("heading", ["Constitution Check", "Open Questions", "Review checklist"])
def test_boxes_about_the_plan_itself_do_not_finish_it(heading):
    path = "specs/001-a/plan.md"
    plan = f"# A\n\n## {heading}\n\n- [x] Simple\n\n## Files\n\n- Modify: `shop/ghost.py`\n"
    result = check_design(MemoryProposal(BASE | {path: plan}, {}), Settings(), named=[path])
    assert (result.documents[0].state, codes(result)) == ("not-started", ["path-missing"])


@pytest.mark.parametrize("count", [20, 21, 201])
def test_many_documents_beside_a_plan_do_not_soften_its_error(count):
    notes = {f"docs/plans/note-{number}.md": "A note." for number in range(count)}
    result = changing(notes, {"docs/plans/implementation-plan.md": "- Modify: `shop/ghost.py`"})
    assert [each.code for each in errors(result)] == ["path-missing"]
    assert any("Only 200 of the documents" in note for note in result.notes) == (count > 200)


def test_many_missing_paths_do_not_soften_the_last_error():
    result = check_plan("\n".join(f"- Delete: `shop/ghost{number}.py`" for number in range(101)))
    assert len(errors(result)) == 101
    assert "Only 100 missing paths were looked up in history." in result.notes


def test_a_note_names_the_limit_on_code_blocks():
    result = check_plan("- Modify: `shop/cart.py`\n\n" + "```python\nx = 1\n```\n\n" * 1001)
    assert any("only the first 1,000 code blocks" in note for note in result.notes)


@pytest.mark.parametrize(
    ("code", "body"),
    [
        (
            "import-missing",
            "```python\n" + "".join(f"from shop.cart import a{n}\n" for n in range(1000)) + "```",
        ),
        ("number-taken", "".join(f"- Create: `db/0001_a{n}.sql`\n" for n in range(4000))),
    ],
    ids=["imports", "numbers"],
)
def test_findings_stop_at_the_cap(code, body):
    result = check_plan(body, tree=BASE | {"shop/cart.py": "b = 1\n", "db/0001_init.sql": ""})
    assert codes(result).count(code) == 20
    assert any(f"only the first 20 findings of `{code}`" in note for note in result.notes)


def test_an_import_after_thousands_of_unclosed_calls_is_still_checked():
    code = "f(\n" * 3000 + "from shop.cart import a\n"
    assert "import-missing" in codes(
        check_plan(f"```python\n{code}```", tree=BASE | {"shop/cart.py": "b = 1\n"})
    )


def test_a_plan_is_not_blocked_for_its_own_later_rename():
    change = {PLAN: "- Modify: `depot/ask.go`", "depot/ask.go": None, "depot/request.go": "package depot\n"}
    assert errors(changing({"depot/ask.go": "package ask\n"}, change)) == []


@pytest.mark.parametrize(("row", "blocked"), [("`depot/fax.go` (deleted)", 0), ("Modify: `depot/fax.go`", 1)])
def test_a_plan_that_moves_in_is_not_blocked_for_the_history_that_it_records(row, blocked):
    text = f"# Labels\n\n## Finished last month\n\n- {row}\n"
    before = {"docs/labels.md": text, "depot/label.go": ""}
    result = changing(
        before, {"docs/plans/labels.md": text}, renames={"docs/plans/labels.md": "docs/labels.md"}
    )
    assert len(errors(result)) == blocked


def test_a_bare_name_is_found_beside_a_path_whose_middle_is_left_out():
    tree = ["server/src/main/depot/label/Label.kt", "server/src/main/depot/label/Printer.kt"]
    body = "**Modified:** `Label.kt`, `Printer.kt`\n- Modify: `server/.../label/Label.kt`"
    assert faults(check_plan(body, tree=tree)) == []


@pytest.mark.parametrize("word", ["suppression", "modifier", "remover", "mover", "extender"])
def test_in_english_no_english_word_is_a_foreign_verb(word):
    assert faults(check_plan(f"- `shop/rules.py` ({word})")) == []


def test_in_french_those_words_are_verbs():
    result = check_plan("Les fichiers de la boutique :\n\n- Modifier : `shop/ghost.py`")
    assert [each.code for each in errors(result)] == ["path-missing"]


def test_perhaps_hedges():
    assert faults(check_plan("- Modify: `shop/ghost.py` (perhaps)")) == [
        ("reference-missing", "shop/ghost.py")
    ]


@pytest.mark.parametrize(
    "plan",
    [
        "- [ ] Run `npm create vite@latest frontend`\n- [ ] Create: `frontend/src/api.ts`\n"
        "- [ ] Modify: `frontend/src/index.ts`\n",
        "- Delete: `shop/price-list.py`\n",
    ],
)
def test_fix_points_no_row_at_the_wrong_live_file(repo, cli, plan):
    repo.commit(BASE | {"src/index.ts": ""})
    repo.write({PLAN: plan})
    assert "does not exist" in cli("check", "--fix", "--all").out
    assert (repo.path / PLAN).read_text() == plan


def test_a_named_folder_that_git_ignores_is_checked(repo, cli):
    repo.commit(BASE | {".gitignore": ".claude/plans/\n"})
    repo.write({".claude/plans/coupons.md": "- Modify: `shop/ghost.py`\n"})
    assert cli("check", ".claude/plans").code == 1


def test_status_names_the_limit_on_history(repo, cli):
    repo.commit(BASE | {f"docs/plans/p{n}.md": f"- [x] Create `shop/new{n}.py`\n" for n in range(150)})
    assert "Only 100 missing paths were looked up in history." in cli("status").out


@pytest.mark.parametrize("gap", ["shallow", "long"])
def test_status_calls_no_tick_false_where_history_may_hide_its_file(repo, cli, monkeypatch, tmp_path, gap):
    repo.commit(BASE | {PLAN: TICKED, "shop/coupons.py": "RATE = 1\n"})
    for change in ({"shop/coupons.py": None}, {}, {}, {}):
        repo.commit(change)
    if gap == "shallow":
        repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
        monkeypatch.chdir(tmp_path / "shallow")
    else:
        monkeypatch.setattr("lld_guard.git.searching.MAX_COMMITS", 2)
    report = json.loads(cli("status", "--format", "json").out)
    assert (report["diagnostics"], "could not be checked" in report["notes"][0]) == ([], True)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Add the `t{n}` target, and run `make t{n}`.", "unknown commands"),
        ("Add `sum_{n}()`.\n\nReuse `sum_{n}()` from `shop/cart.py`.", "unknown names"),
    ],
)
def test_a_notice_names_the_limit_on_unknown_commands_and_names(line, said):
    body = "\n\n".join(line.format(n=n) for n in range(201))
    result = check_plan(body, tree=BASE | {"Makefile": "test:\n", "shop/cart.py": "b = 1\n"})
    assert f"Only the first 200 {said} were checked." in [finding.message for finding in result.findings]
