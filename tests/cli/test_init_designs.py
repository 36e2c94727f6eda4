"""How `init` finds the places where designs are kept, and how a run that skips points to them."""

import json

import pytest

from lld_guard.checker.settings import check_settings
from lld_guard.config.loading import load_settings
from lld_guard.config.settings import Settings
from lld_guard.lld.select.selection import is_lld

SETTINGS = ".github/lld-guard.yml"
NARROW = "paths: [docs/lld]"
PLAN = "# Coupons\n\n## Files\n\n- Modify: `shop/cart.py`\n- Create: `shop/coupon.py`\n"
WRONG = PLAN.replace("cart.py", "carts.py")
PROSE = "# Our plans\n\nThe team plan costs ten euros a month, and `shop/cart.py` adds the tax.\n"


def selected(repo, *paths):
    settings = load_settings(None, repo.path, check_settings)
    return [path for path in paths if is_lld(path, settings)]


@pytest.mark.parametrize(
    ("design", "later", "others"),
    [
        (
            ".kiro/specs/a/tasks.md",
            ".kiro/specs/archive-orders/design.md",
            [".kiro/specs/archive/c/tasks.md", ".kiro/steering/tech.md"],
        ),
        ("apps/{web}/.kiro/specs/a/tasks.md", "apps/{web}/.kiro/specs/b/tasks.md", []),
        (
            "specs/001-a/plan.md",
            "specs/002-b/tasks.md",
            ["specs/001-a/spec.md", ".specify/templates/plan.md"],
        ),
        (
            "openspec/changes/a/tasks.md",
            "openspec/changes/b/proposal.md",
            ["openspec/changes/archive/c/tasks.md"],
        ),
        ("openspec/changes/mobile/add-tax/tasks.md", "openspec/changes/mobile/add-tips/tasks.md", []),
        (
            ".planning/phases/01-cart/01-PLAN-topic.md",
            ".planning/phases/02-tax/02-01-PLAN.md",
            [".planning/phases/01-cart/01-RESEARCH.md"],
        ),
        ("docs/stories/1.2.story.md", "docs/stories/1.3.login.md", ["docs/stories/story_template.md"]),
        (".cursor/plans/a.plan.md", ".cursor/plans/b.md", [".cursor/rules/plans.md"]),
        (".claude/plans/a.md", ".claude/plans/b.md", [".claude/commands/plan.md"]),
        ("thoughts/shared/plans/a.md", "thoughts/kim/plans/b.md", ["thoughts/shared/research/a.md"]),
        ("PRPs/a.md", "PRPs/b.md", ["PRPs/templates/base.md", "PRPs/completed/c.md", "PRPs/README.md"]),
        ("conductor/tracks/a/plan.md", "conductor/tracks/b/plan.md", ["conductor/archive/c/plan.md"]),
        ("docs/plans/a.md", "docs/plans/2027/b.md", ["docs/plans/_template.md", "docs/plans/index.md"]),
        ("engineering/rfcs/a.md", "engineering/rfcs/b.md", ["engineering/rfcs/0000_template.md"]),
    ],
)
def test_each_familys_place_is_selected_without_its_templates_and_archives(repo, cli, design, later, others):
    repo.commit({"shop/cart.py": "", **dict.fromkeys([design, *others], PLAN)})
    assert f"pass  {design}: 2 file claims checked" in cli("init").out
    assert selected(repo, design, later, *others) == [design, later]
    assert "To check them" not in cli("init").out


def test_a_teams_own_folder_for_each_feature_is_selected(repo, cli):
    repo.commit(
        {"shop/cart.py": "", "work/a/plan.md": PLAN, "work/b/plan.md": PLAN, "work/b/notes.md": PROSE}
    )
    cli("init")
    assert selected(repo, "work/c/plan.md", "work/b/notes.md") == ["work/c/plan.md"]


def test_ordinary_documents_are_not_taken_for_designs(repo, cli):
    prose = dict.fromkeys(["plans/pricing.md", "docs/stories/acme.md", "docs/design/colours.md"], PROSE)
    lists = ["docs/tutorial/plan.md", "docs/howto/a.md", "skills/plan/SKILL.md", "tests/specs/a/plan.md"]
    repo.commit({"shop/cart.py": "", **prose, **dict.fromkeys(lists, PLAN)})
    assert "file list too" not in cli("init").out
    assert load_settings(None, repo.path, check_settings).paths == Settings().paths


def test_no_user_guide_or_living_spec_is_selected(repo, cli):
    sentences = "".join(f"It SHALL do this. Create `shop/{name}.py` for it.\n\n" for name in "abcd")
    files = {
        "docs/stores-beta/user-guide.md": f"# Stores: Plan in Its Own Repo\n\n{sentences}",
        "docs/setup/first-steps.md": PLAN.replace("Coupons", "Plan your shop"),
        **{f"openspec/specs/{name}/spec.md": f"# Specification\n\n{sentences}" for name in "abc"},
        **{f"openspec/specs/{name}/spec.md": PLAN for name in "de"},
    }
    repo.commit({"shop/cart.py": "", "plans/tax.md": sentences, **files})
    cli("init")
    assert selected(repo, "plans/tax.md", *files) == ["plans/tax.md"]


def test_a_teams_own_task_lists_are_selected(repo, cli):
    tasks = "".join(f"- [ ] Create `shop/{name}.py`\n" for name in "abc")
    repo.commit({"shop/cart.py": "", "team/tasks/coupons.md": tasks})
    cli("init")
    assert selected(repo, "team/tasks/tax.md") == ["team/tasks/tax.md"]


def test_a_tool_with_no_open_design_yet_gets_its_place(repo, cli):
    repo.commit({SETTINGS: NARROW, "openspec/changes/archive/a/tasks.md": PLAN})
    out = cli("init").out
    assert "Found no design yet" in out and '  - "openspec/changes/**/' in out


def test_the_newest_few_are_judged(repo, cli):
    repo.commit({"shop/cart.py": "", **{f".claude/plans/z{n}.md": PLAN for n in range(6)}})
    repo.commit({".claude/plans/a.md": WRONG})
    repo.write({".claude/plans/b.md": PLAN})
    lines = cli("init").out.partition("Found 8 designs; of the newest 5, 1 would fail")[2].splitlines()
    assert lines[1].startswith("  pass  .claude/plans/b.md")
    assert lines[2] == "  fail  .claude/plans/a.md: 2 file claims checked, 1 error"
    assert "line 5" in lines[3] and "`shop/cart.py`" in lines[3]


def test_settings_that_exist_are_told_what_they_lack(repo, cli):
    repo.commit({SETTINGS: NARROW, "specs/001-a/plan.md": PLAN})
    assert '  - "specs/*/{plan,tasks}.md"' in cli("init").out
    assert (repo.path / SETTINGS).read_text() == NARROW


def test_settings_without_paths_are_told_to_keep_the_default_ones(repo, cli):
    repo.commit({SETTINGS: "", "plans/a.md": PLAN})
    items = [line for line in cli("init").out.splitlines() if line.startswith("  - ")]
    repo.write({SETTINGS: "\n".join(["paths:", *items])})
    assert selected(repo, "plans/b.md", "PRPs/a.md", "PRPs/completed/a.md") == ["plans/b.md", "PRPs/a.md"]


@pytest.mark.parametrize("files", [{}, {"plans/a.md": PLAN}])
def test_init_never_selects_less_than_no_settings_do(repo, cli, files):
    repo.commit({"shop/cart.py": "", **files})
    cli("init")
    later = ["specs/001-a/plan.md", "docs/plans/a.md", "docs/lld/a.md"]
    assert selected(repo, *later) == later


def test_a_skipped_check_names_the_setting_in_one_note(repo, cli):
    repo.commit({"shop/cart.py": "", SETTINGS: NARROW})
    repo.write({"specs/001-a/plan.md": WRONG, "specs/001-a/tasks.md": WRONG, "docs/guide.md": PLAN})
    report = json.loads(cli("check", "--format", "json").out)
    (note,) = report["notes"]
    assert (report["status"], "add `specs/*/{plan,tasks}.md` to `paths`" in note) == ("skipped", True)
    assert note in cli("check").out.replace("\n", " ")


@pytest.mark.parametrize("settings", ["exclude: [specs]", "paths: ['*.lld.md', '!specs']"])
def test_a_place_that_was_left_out_on_purpose_is_not_mentioned(repo, cli, settings):
    repo.commit({SETTINGS: settings})
    repo.write({"specs/001-a/plan.md": WRONG})
    assert "where designs are kept" not in cli("check").out


def test_a_team_with_task_lists_learns_how_to_make_them_block(repo, cli):
    tasks = "# Tasks\n\n- [ ] 1. Update `shop/cart.py` with the totals\n"
    repo.commit({"shop/cart.py": "", ".kiro/specs/coupons/tasks.md": tasks})
    assert "reference-missing: error" in cli("init").out


def test_designs_among_other_documents_are_offered_by_their_folder(repo, cli):
    notes = {f"team/work/{name}.md": PROSE for name in "abc"}
    repo.commit({"shop/cart.py": "", "team/work/plan-1.md": PLAN, "team/work/plan-2.md": PLAN, **notes})
    assert "if they are designs: `team/work/*.md`.\nA list of your own replaces" in cli("init").out
