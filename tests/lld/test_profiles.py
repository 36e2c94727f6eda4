import pytest

from lld_guard.checker.settings import check_settings
from lld_guard.config.settings import Settings
from lld_guard.errors import UsageError
from lld_guard.lld.profiles import profile_names
from tests.support.designs import HEAD, check, codes, lld, row

UNDECLARED = lld(row("new/a.py", "Add"))
STRICT = {"extends": "strict"}


def outcome(document=UNDECLARED, **options):
    result = check(document, **options)
    return result.documents[0].profile, {f.code: f.severity for f in result.findings}


def test_detection():
    assert outcome() == ("feature", {"parent-missing": "error"})
    assert outcome(tree=["README.md", ".github/release.sh", "docs/conf.py"]) == ("scaffold", {})
    guide = f"## Files Changed\n{HEAD}{row('README.md')}\n## Requirements\n## Definition of Done"
    assert outcome(guide) == ("docs", {})


def test_custom_blocks_only_missing_paths_and_unreadable_rows():
    document = lld(row("new/a.py", "Add"), row("gone.py"), row("{path}"))
    levels = {"parent-missing": "warning", "path-missing": "error", "row-unreadable": "error"}
    assert outcome(document, profile="custom") == ("custom", levels)
    assert outcome("Free text.", profile="custom") == ("custom", {"file-list-missing": "warning"})


@pytest.mark.parametrize(
    ("settings", "profile", "level"),
    [
        ({"rules": {"parent-missing": False}}, "feature", None),
        ({"rules": {"parent-missing": "Warn"}}, "feature", "warning"),
        ({"profile": "strict", "rules": {"parent-missing": "notice"}}, "strict", "notice"),
        ({"profile": {"other/**": "strict", "docs/lld": "scaffold"}}, "scaffold", None),
        ({"profile": {"other/**": "strict"}}, "feature", "error"),
        ({"profile": "strict", "profiles": {"scaffold": {"paths": "LLD-04*.md"}}}, "scaffold", None),
        ({"profiles": {"scaffold": ["docs/lld/**"], "docs": None}}, "scaffold", None),
        ({"profiles": {"feature": {"rules": {"parent-missing": "off"}}}}, "feature", None),
        ({"profile": "a", "profiles": {"a": {"extends": "b"}, "b": {"extends": "custom"}}}, "a", "warning"),
        (
            {
                "profile": "a",
                "rules": {"parent-missing": "off"},
                "profiles": {"a": {"rules": {"parent-missing": "error"}}},
            },
            "a",
            "error",
        ),
    ],
)
def test_settings(settings, profile, level):
    check_settings(Settings.model_validate(settings))
    assert outcome(settings=settings) == (profile, {"parent-missing": level} if level else {})


def test_own_sections():
    settings = {"profiles": {"feature": {"sections": ["Rollback Plans", "Cost & Limits"]}}}
    [finding] = check(lld(row("shop/cart.py")) + "## 7. Rollback plan", settings=settings).findings
    assert finding.replacement == "## Cost & Limits"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rules": {"path_missing": "off"}}, r"rules\.path_missing: .*`path-missing`"),
        ({"rules": {"document-unreadable": "off"}}, "never passes"),
        ({"rules": {"design-removed": "warning"}}, "reset the breaker"),
        ({"profiles": {"docs/**": "docs"}}, "use `profile`"),
        ({"profile": "scafold"}, "profile: .*`scaffold`"),
        ({"profile": {"a": "doc"}}, "profile: .*`docs`"),
        ({"allow": {"silence": "path-exist"}}, r"allow\.silence: .*`path-exists`"),
        ({"allow": {"profiles": ["x"]}}, r"allow\.profiles: .*feature, scaffold"),
        ({"profiles": {"a": {"rules": {"title": "off"}}}}, r"profiles\.a\.rules\.title: .*`title-issue`"),
        ({"profiles": {"a": {"extends": "strikt"}}}, r"profiles\.a\.extends: .*`strict`"),
        ({"profiles": {"a": {"extends": "b"}, "b": {"extends": "a"}}}, "extending itself"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(UsageError, match=message):
        check_settings(Settings.model_validate(settings))


def test_names():
    assert profile_names(Settings(profiles={"mine": {}, "docs": {}}))[-2:] == ["plan", "mine"]


@pytest.mark.parametrize(
    "pick", ["<!-- lld-guard: profile scaffold -->\n", "---\nprofile: 'scaffold'\n---\n"]
)
def test_a_document_picks_its_profile_only_where_allowed(pick):
    refused = check(pick + UNDECLARED, settings={"allow": {"profiles": ["docs"]}})
    assert codes(refused) == ["parent-missing"]
    assert "`allow.profiles`" in refused.notes[0]
    allowed = {"profile": "strict", "allow": {"profiles": True}}
    assert outcome(pick + UNDECLARED, settings=allowed) == ("scaffold", {})
    assert outcome(pick + UNDECLARED, settings=allowed, profile="feature")[0] == "feature"


@pytest.mark.parametrize(
    ("top", "note", "left"),
    [
        ("<!-- lld-guard: ignore path-exists, path-missing (made by the build) -->\n", "", []),
        ("<!-- lld-guard: ignore path-missing gone/a.py -->\n", "", ["gone/b.py"]),
        ("", "<!-- lld-guard: ignore path-missing -->", ["gone/b.py"]),
        ("```\n<!-- lld-guard: ignore path-missing -->\n```\n", "", ["gone/a.py", "gone/b.py"]),
        ("", "`<!-- lld-guard: ignore path-missing -->`", ["gone/a.py", "gone/b.py"]),
    ],
)
def test_silencing_errors(top, note, left):
    document = top + lld(row("gone/a.py", note=note), row("gone/b.py"))
    result = check(document, settings={"allow": {"silence": ["path-missing"]}})
    assert ([f.subject for f in result.findings], result.documents[0].silenced) == (left, 2 - len(left))
    refused = check(document)
    assert (len(refused.findings), len(refused.notes)) == (2, int(len(left) < 2))


def test_a_warning_may_always_be_silenced():
    result = check(lld(row("shop/cart.py", "Add", "<!-- lld-guard: ignore path-exists -->")))
    assert (codes(result), result.documents[0].silenced) == ([], 1)


@pytest.mark.parametrize(
    ("comment", "note"),
    [("ignore all", "neither"), ("ignore path-gone", "no rule"), ("profile mine", "no such profile")],
)
def test_a_comment_that_makes_no_sense_is_noted(comment, note):
    assert note in check(f"<!-- lld-guard: {comment} -->\n{UNDECLARED}").notes[0]


@pytest.mark.parametrize("settings", [{"profile": "strict"}, {"profile": "own", "profiles": {"own": STRICT}}])
@pytest.mark.parametrize(
    "tasks",
    [
        "- [ ] T001 Add the flag to shop/cart.py",
        "- Create: `shop/flags/new.py`\n- Modify: `shop/cart.py`\n\n- [ ] T001 Meet FR-001 in `shop/cart.py`",
    ],
)
def test_strict_asks_for_a_formal_llds_form_only_in_its_places(tasks, settings):
    def found(text, path):
        return outcome(f"# Tasks\n\n{text}\n", path=path, settings=settings)[1]

    assert found(tasks, "specs/001-x/tasks.md") == {}
    assert found(tasks, "docs/lld/tasks.md")["section-missing"] == "error"
    assert found("- [ ] T001 Update `shop/carts.py`", "specs/001-x/tasks.md") == {
        "reference-missing": "error"
    }


def test_a_strict_profile_of_ones_own_keeps_its_sections_in_a_plan():
    settings = {"profile": "own", "profiles": {"own": STRICT | {"sections": ["Rollback"]}}}
    found = outcome("# Plan\n\n- Modify: `shop/cart.py`\n", path="docs/plans/a.md", settings=settings)
    assert found == ("own", {"section-missing": "error"})
