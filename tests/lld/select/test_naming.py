import pytest

from lld_guard.lld.select.naming import Naming

NUMBERED = {n: f"docs/lld/LLD-{n:03}.md" for n in (1, 2, 3, 4, 5, 7, 8, 12, 41, 404, 2026, 260105, 20260105)}
KEYED = "docs/plans/2026-01-05-PLAT-12-coupons.md"
FEATURE = ["specs/002-gift-cards/plan.md", "specs/002-gift-cards/tasks.md"]
TRACK = "conductor/tracks/gift_wrap_20260105/plan.md"
LOWER = "docs/plans/python-3-upgrade.md"
SPACED = "docs/plans/sale prices.md"
DESIGNS = [*NUMBERED.values(), KEYED, *FEATURE, TRACK, LOWER, SPACED, "docs/plans/plan.md"]


@pytest.mark.parametrize(
    ("description", "branch", "issues"),
    [
        ("Closes #41", "", [41]),
        ("implements LLD-041, fixes: #7 and #8", "", [7, 8, 41]),
        ("Closes [#7](https://example.com/issues/3), #8", "", [7, 8]),
        ("See #41. <!-- Closes #1 --> `Fixes #2`\n```\nCloses #3\n```\nCloses a/b#4", "", []),
        ("", "41-coupons", [41]),
        ("", "feature/41_coupons", [41]),
        ("", "agent/issue-41", [41]),
        ("", "lld-041-impl", [41]),
        ("", "issue-2-factor-auth", [2]),
        ("", "2026-01-05/41-coupons", [41]),
    ],
)
def test_naming_an_issue(description, branch, issues):
    assert Naming(description, branch).among(DESIGNS) == [NUMBERED[issue] for issue in issues]


@pytest.mark.parametrize(
    "branch",
    [
        "feature/2-factor-auth",
        "feat-3-way-merge",
        "fix/404-page",
        "python-3",
        "2026-01-cleanup",
        "fix/2026-01-05",
        "2026/01/05-cleanup",
        "backup/20260105",
        "260105-cleanup",
        "2026-q1-cleanup",
        "release/41",
        "hotfix/1.2",
        "plans",
        "PLAT-123",
    ],
)
def test_a_branch_that_names_nothing(branch):
    assert Naming("", branch).among(DESIGNS) == []


@pytest.mark.parametrize(
    ("description", "branch", "designs"),
    [
        ("Closes PLAT-12.", "", [KEYED]),
        ("Fixes #41 and [PLAT-12](https://example.com/browse/PLAT-12)", "", [NUMBERED[41], KEYED]),
        ("Implements https://example.com/browse/PLAT-12", "", [KEYED]),
        ("Like PLAT-12. Closes OPS-12", "", []),
        ("", "ana/plat-12-coupons", [KEYED]),
        ("", "feature-PLAT-12", [KEYED]),
        ("", "python-3-upgrade", [LOWER]),
        ("", "002-gift-cards", FEATURE),
        ("", "feature/gift-wrap", [TRACK]),
        ("Implements `002-gift-cards`", "", FEATURE),
        ("The plan is in specs/002-gift-cards/.", "", FEATURE),
        (f"Design: `{FEATURE[0]}`", "", FEATURE[:1]),
        (f"As in ./{LOWER}:12.\r\n", "", [LOWER]),
        ("docs\\plans\\python-3-upgrade.md", "", [LOWER]),
        (f"[the plan](../blob/main/{LOWER})", "", [LOWER]),
        ("https://github.com/a/b/blob/fix/x/docs/plans/sale%20prices.md?plain=1#L3", "", [SPACED]),
        (f"See `{SPACED}`", "", [SPACED]),
        (f"<!-- {LOWER} --> old/{LOWER} {LOWER}.bak docs/plans/ specs/ . /", "", []),
    ],
)
def test_naming_a_key_a_feature_or_a_path(description, branch, designs):
    naming = Naming(description, branch)
    assert naming.among(DESIGNS) + naming.mentioned(DESIGNS) == designs
