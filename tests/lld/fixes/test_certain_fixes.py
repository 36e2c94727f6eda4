"""`--fix` never guesses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from tests.support.designs import PLAN, SHOP, MemoryProposal, check_plan, faults


def findings(body, *files, history=None):
    base = dict.fromkeys([*SHOP, *files], "")
    proposal = MemoryProposal(base, {PLAN: f"# Coupons\n\n{body}\n"}, moved_on_base=history or {})
    return check_design(proposal, Settings()).findings


@pytest.mark.parametrize(
    ("written", "real"),
    [
        ("shop/PriceList.py", "shop/price_list.py"),
        ("shop/price-list.py", "shop/price_list.py"),
        ("ci/build.yml", "ci/build.yaml"),
        ("web/cart.ts", "web/cart.tsx"),
        ("src/shop/cart.py", "shop/cart.py"),
    ],
)
def test_another_spelling_of_one_real_path_is_certain(written, real):
    (finding,) = findings(f"- Modify: `{written}`", real)
    assert finding.fix.lines == (f"- Modify: `{real}`",)


@pytest.mark.parametrize(
    ("written", "real"),
    [
        ("shop/async_client.py", "shop/sync_client.py"),
        ("i18n/messages_es.properties", "i18n/messages_en.properties"),
        ("src/queue/mod.rs", "src/queue.rs"),
        ("src/queue/index.ts", "src/queue.ts"),
    ],
)
def test_a_near_name_is_only_advice(written, real):
    (finding,) = findings(f"- Modify: `{written}`", real, "src/queue/worker.txt")
    assert (finding.candidates, finding.fix) == ((real,), None)


def test_a_rename_that_git_records_is_certain():
    (finding,) = findings("- Modify: `shop/basket.py`", history={"shop/basket.py": "shop/cart.py"})
    assert finding.fix.lines == ("- Modify: `shop/cart.py`",)


def test_a_deleted_file_is_called_deleted():
    gone = "tests/smoke/run-test.sh"
    (finding,) = findings(f"- Modify: `{gone}`", "tests/e2e/run-test.sh", history={gone: ""})
    assert "It was deleted in a1b2c3d on 2026-01-02." in finding.guidance
    assert (finding.candidates, finding.fix) == ((), None)


def test_a_finished_rename_is_left_alone():
    result = check_plan("- Rename: `shop/orders.py` to `shop/order_book.py`", tree=["shop/order_book.py"])
    assert result.findings == ()


def test_a_delete_is_never_pointed_at_another_live_file():
    (finding,) = findings("- Delete: `tools/package.json`", "package.json")
    assert (finding.candidates, finding.fix) == ((), None)
    assert "gone already" in finding.guidance


def test_a_delete_that_history_has_carried_out_passes():
    assert not findings("- Delete: `tools/package.json`", "package.json", history={"tools/package.json": ""})


def test_a_change_cannot_ignore_its_own_wrong_path():
    result = check_plan("- Modify: `shop/ghost.py`", also={".gitignore": "ghost.py"})
    assert faults(result) == [("path-missing", "shop/ghost.py")]
    assert faults(check_plan("- Modify: `shop/ghost.py`", tree={".gitignore": "ghost.py"})) == []


def test_a_draft_that_moves_into_the_checked_paths_is_new():
    draft = "- Modify: `shop/ghost.py`"
    base = dict.fromkeys(SHOP, "") | {"notes/draft.md": draft}
    proposal = MemoryProposal(base, {PLAN: draft}, renames={PLAN: "notes/draft.md"})
    assert faults(check_design(proposal, Settings())) == [("path-missing", "shop/ghost.py")]


PATHS = st.builds(
    "{}{}.{}".format,
    st.sampled_from(["", "api/", "web/", "api/v1/", "api/v2/", "tests/e2e/", "tests/smoke/"]),
    st.sampled_from(["client", "clients", "sync_client", "async_client", "messages_en", "messages_es"]),
    st.sampled_from(["py", "js", "ts", "json"]),
)


@given(st.lists(PATHS, min_size=2, max_size=12, unique=True), st.sampled_from(["Modify", "Delete"]))
def test_no_fix_names_a_file_that_existed_beside_the_one_that_was_meant(paths, change):
    meant, *others = paths
    # With a file in each folder, the lost one takes no folder with it.
    folders = [f"{path.rpartition('/')[0]}/README.md".lstrip("/") for path in paths]
    for history in ({}, {meant: ""}):
        assert not any(f.fix for f in findings(f"- {change}: `{meant}`", *others, *folders, history=history))
