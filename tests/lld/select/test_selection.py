import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.config.settings import Settings
from lld_guard.lld.select.selection import fixed_parts, is_archived, is_lld
from lld_guard.repo.globs import matches
from tests.support import manual


@pytest.mark.parametrize(
    "path",
    [
        "docs/lld/archive/a.md",
        "tests/LLD-001.md",
        "docs/plans/archive/LLD-001.md",
        "docs/plans/2027/a.mdx",
        "Specs/001-a/PLAN.md",
        "apps/web/.kiro/specs/a/tasks.md",
        ".kiro/specs/vendor/design.md",
        "openspec/changes/mobile/add-tax/tasks.md",
        ".planning/phases/01-cart/01-PLAN-topic.md",
        "PRPs/a.md",
    ],
)
def test_with_no_settings_these_are_designs(path):
    assert is_lld(path, Settings())


@pytest.mark.parametrize(
    "path",
    [
        "docs/guide.md",
        "docs/stories/acme.md",
        "plans/pricing.md",
        "website/docs/plans/pricing.md",
        "specs/001-a/spec.md",
        "docs/plans/Index.md",
        "docs/plans/plan_template.md",
        "docs/plans/Done/a.md",
        "openspec/changes/archive/2026-01-01-a/tasks.md",
        "PRPs/templates/base.md",
        "tests/fixtures/specs/a/plan.md",
        "examples/shop/.kiro/specs/a/tasks.md",
        ".planning/phases/01-cart/01-PLANNING.md",
    ],
)
def test_with_no_settings_pages_templates_and_archives_are_not(path):
    assert not is_lld(path, Settings())


def test_a_teams_own_glob_selects_all_that_it_says():
    assert is_lld("docs/plans/done/a.md", Settings(paths=("docs/plans/**/*.md",)))


PIECES = ["a", "B", "/", "\\", ".", "*", "**", "?", "[ab]", "[!a]", "[", "]", "{a,b}", "{,.}", "{", "}"]
GLOBS = st.builds(
    str.__add__,
    st.sampled_from(["", "!", "./"]),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join),
)


@given(GLOBS)
def test_a_path_that_matches_holds_the_fixed_parts_of_its_glob(glob):
    for path in ("a", "b", "A/b", "a.b", "b/.a", "a/a/B", "[a", "{a}"):
        holds_them = any(all(part in path.casefold() for part in parts) for parts in fixed_parts(glob))
        assert holds_them or not matches(path, (glob,))


def test_a_design_is_archived_by_its_folder_alone():
    paths = ["openspec/changes/archive/a/tasks.md", "plans/Completed/a.md", "plans/archive-orders/done.md"]
    assert list(map(is_archived, paths)) == [True, True, False]


def test_the_readmes_workflow_alone_catches_the_readmes_plan(github, bot):
    readme = manual.read("README.md")
    workflow = next(block for block in manual.blocks(readme, "yaml") if "pull_request:" in block)
    assert "with:" not in workflow
    github.commit({".github/workflows/lld-guard.yml": workflow, "shop/price_list.py": ""})
    _, run = bot.open({"specs/001-coupons/plan.md": manual.blocks(readme, "markdown")[0]})
    assert (run.code, run.codes) == (1, ["path-missing"])


@pytest.mark.parametrize(
    "path",
    [
        "_bmad-output/implementation-artifacts/spec-3-2-coupons.md",
        "_bmad-output/specs/spec-coupons/stories/1-model.md",
        ".planning/quick/260101-abc-coupons/260101-abc-PLAN.md",
        ".planning/workstreams/a/phases/01-coupons/01-01-PLAN.md",
    ],
)
def test_the_newer_folders_of_bmad_and_gsd_are_selected_by_default(path):
    assert is_lld(path, Settings())
