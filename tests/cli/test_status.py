import json

import pytest

PLANS = {
    "docs/plans/coupons.md": "- [x] Create `shop/coupon.py`\n- [x] Update `shop/cart.py`\n"
    "- [ ] Update `shop/tax.py`\n",
    "docs/plans/search.md": "- [ ] Create `shop/search.py`\n",
    "docs/plans/old-a.md": "- [x] Modify: `shop/outgrown.py`\n",
    "docs/plans/old-b.md": "- [x] Create `shop/cart.py`\n",
}


@pytest.fixture
def plans(repo):
    repo.commit({"shop/cart.py": "", "shop/tax.py": "RATE = 19\n", **PLANS})
    repo.commit({"shop/tax.py": None, "shop/billing/vat.py": "RATE = 19\n"})


def test_it_shows_where_each_plan_stands(plans, cli):
    result = cli("status")
    first, tick, moved, second, _, finished = result.out.splitlines()
    assert result.code == 0
    assert first.split() == ["in-progress", "██████░░░░", "2/3", "docs/plans/coupons.md"]
    assert "Line 1: The task is ticked, but `shop/coupon.py` does not exist." in tick
    assert "It was moved to `shop/billing/vat.py`" in moved
    assert second.split() == ["not-started", "░░░░░░░░░░", "0/1", "docs/plans/search.md"]
    assert finished == "2 plans finished: `docs/plans/old-a.md`, `docs/plans/old-b.md`."


def test_its_json_is_the_report_of_check(plans, cli):
    report = json.loads(cli("status", "--format", "json").out)
    assert report.keys() == json.loads(cli("check", ".", "--format", "json").out).keys()
    assert [each["state"] for each in report["documents"]] == ["in-progress", "done", "done", "not-started"]


def test_markdown_for_one_plan(plans, cli):
    text = cli("status", "docs/plans/search.md", "--format", "markdown").out
    assert text.startswith("- `docs/plans/search.md`: not-started ░░░░░░░░░░ ")


def test_it_says_when_there_is_no_plan(repo, cli):
    assert cli("status").out == "No file that matches the default `paths` was found.\n"


def test_check_says_that_a_plan_is_finished(plans, cli):
    result = cli("check", "docs/plans/old-a.md")
    assert (result.code, "is finished" in result.out, "outgrown" in result.out) == (0, True, False)


def test_ticking_every_box_does_not_hide_a_file_that_was_never_made(plans, repo, cli):
    repo.commit({"docs/plans/all.md": "- [x] Create `shop/never.py`\n- [x] Create `shop/tax.py`\n"})
    out = cli("status", "docs/plans/all.md").out
    assert ("`shop/never.py` does not exist" in out, "tax.py" in out) == (True, False)


@pytest.fixture
def features(repo):
    design = "# Design\n\n- Modify: `shop/outgrown.py`\n"
    files = {f"openspec/changes/{name}/design.md": design for name in ("flag", "tax", "tips")}
    files |= {
        "openspec/changes/flag/proposal.md": design,
        "openspec/changes/flag/tasks.md": "- [x] Update `shop/cart.py`\n",
        "openspec/changes/tax/tasks.md": "- [x] Update `shop/cart.py`\n- [ ] Create `shop/tax.py`\n",
    }
    repo.commit({"shop/cart.py": "", **files})


def test_a_feature_is_one_row_with_the_state_of_its_tasks(features, cli):
    tax, stale, tips, _, _, finished = cli("status").out.splitlines()
    assert tax.split() == ["in-progress", "█████░░░░░", "1/2", "openspec/changes/tax/"]
    assert stale.startswith("    `design.md`, line 3: `shop/outgrown.py` does not exist")
    assert tips.split() == ["not-started", "openspec/changes/tips/design.md"]
    assert finished == "1 plan finished: `openspec/changes/flag/`."


@pytest.mark.parametrize(("path", "count"), [("flag", 3), ("flag/design.md", 2)])
def test_a_features_documents_have_the_state_of_its_tasks(features, cli, path, count):
    report = json.loads(cli("status", f"openspec/changes/{path}", "--format", "json").out)
    assert ([each["state"] for each in report["documents"]], report["diagnostics"]) == (["done"] * count, [])


def test_a_file_that_several_tasks_name_is_missed_once(repo, cli):
    repo.commit({"shop/cart.py": "", "docs/plans/tax.md": "- [ ] Modify: `shop/tax.py`\n" * 3})
    assert cli("status").out.count("`shop/tax.py` does not exist") == 1
