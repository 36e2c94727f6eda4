import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.checker.settings import check_settings
from lld_guard.config.loading import MAX_SETTINGS_BYTES, load_settings, parse_settings
from lld_guard.config.settings import Settings
from lld_guard.errors import UsageError

SAMPLE = """\
# Réglages
paths:
  - "design/*.md"
lineage: off
breaker:
  repetition: 4
  label: no
"""
EXPECTED = Settings.model_validate(
    {"paths": ["design/*.md"], "lineage": "off", "breaker": {"repetition": 4, "label": "no"}}
)


def parse(text):
    return parse_settings(textwrap.dedent(text).encode(), "s.yml", check_settings)


def complaint(content):
    with pytest.raises(UsageError) as caught:
        parse_settings(content.encode() if isinstance(content, str) else content, "s.yml", check_settings)
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE.encode(),
        SAMPLE.encode("cp1252"),
        *(("\ufeff" + SAMPLE).encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")),
        SAMPLE.replace("\n", "\r\n").encode(),
        SAMPLE.replace("\n", "\r").encode(),
        SAMPLE.replace(" ", "\xa0").encode(),
        f"---\n{SAMPLE}---\n".encode(),
        SAMPLE.rstrip().encode(),
        b'{"paths": ["design/*.md"], "lineage": "off", "breaker": {"repetition": 4, "label": "no"}}',
    ],
)
def test_the_same_settings_however_they_are_saved(content):
    assert parse_settings(content, "s.yml", check_settings) == EXPECTED


@pytest.mark.parametrize(
    "text", ["", "\n", "# nothing\n", "---\n", "null", "{}", "paths:\nbreaker:\n  stall: ~\n"]
)
def test_what_is_left_blank_keeps_its_default(text):
    assert parse(text) == Settings()


@pytest.mark.parametrize("word", ["off", "on", "no", "true", "1.10", "007", "2026-01-02", "12:30"])
def test_a_word_stays_as_it_was_written(word):
    assert parse(f"breaker:\n  label: {word}").breaker.label == word


def test_truth_values_are_read_where_they_are_wanted():
    settings = parse("allow: {profiles: true, silence: False}\nrules: {path-exists: off}")
    assert (settings.allow.profiles, settings.allow.silence) == (("*",), ())
    assert settings.rules == {"path-exists": "off"}


def test_profiles_may_share_keys_or_be_empty():
    profiles = parse("""
        profiles:
          one: &shared {extends: docs, sections: [Goal]}
          two: {<<: *shared, sections: [Risks]}
          three:
    """).profiles
    assert (profiles["two"].extends, profiles["two"].sections) == ("docs", ("Risks",))
    assert profiles["three"].extends is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\npths: [a]", "s.yml:2: unknown key `pths`. Did you mean `paths`?"),
        ("pths:", "s.yml:1: unknown key `pths`. Did you mean `paths`?"),
        ("always_planned: []", "Did you mean `always-planned`?"),
        (
            "breaker:\n  stall: 5\n  Budget: 3",
            "s.yml:3: unknown key `breaker.Budget`. Did you mean `budget`?",
        ),
        ("breaker:\n  zzz: 3", "Use one of `repetition`, `stall`, `budget`, `label`, `notify`."),
        (
            "profiles:\n  a:\n    extend: b",
            "s.yml:3: unknown key `profiles.a.extend`. Did you mean `extends`?",
        ),
        ("breaker:\nstall: 4", "s.yml:2: unknown key `stall`. It belongs under `breaker`: indent it."),
        ("breaker:\n  lineage: pr", "It belongs at the top level"),
        ("lineage: brunch", "s.yml:1: `lineage` cannot be `brunch`. Did you mean `branch`?"),
        ("lineage: false", "`lineage` cannot be `false`. Use one of `branch`, `pr`, `off`."),
        ("rules:\n  path-exists:", "s.yml:2: `rules.path-exists` cannot be empty. Use one of `error`"),
        ("breaker:\n  stall: 1", "s.yml:2: `breaker.stall` must be greater than or equal to 2."),
        ("breaker:\n  budget: true", "`breaker.budget` must be a whole number, not `true`."),
        ("breaker:\n  budget: 2.5", "`breaker.budget` must be a whole number, not `2.5`."),
        ("breaker:\n  notify: me", "`breaker.notify` must be a list, not `me`. Write each item"),
        ("breaker:\n  notify:\n    - ok\n    - a b", "s.yml:4: `breaker.notify[1]` cannot be `a b`."),
        ("paths:\n  - a\n  -\n", "s.yml:3: `paths[1]` must be text, not empty."),
        ("paths:\n  - a: b", "must be text, not a mapping. Put quotes"),
        ("profile:\n  a.md: [docs]", "s.yml:2: `profile.a.md` must be text, not a list."),
        ("logs:\n  patterns:\n    - name: x", "s.yml:3: `logs.patterns[0]` lacks the key `regex`."),
        ("logs:\n  patterns:\n    - regex: (", "s.yml:3: `logs.patterns[0].regex`: '(' is not a regular"),
        ("logs:\n  patterns:\n    - {regex: a, nam: b}", "Did you mean `name`?"),
        ("```yaml\nlineage: pr\n```", "Remove the Markdown fence"),
        ("paths: []\n<<<<<<< HEAD\nlineage: pr\n=======\n", "Resolve the merge conflict."),
        ("rules:\n  path-mising: off", "s.yml:2: rules.path-mising: unknown rule"),
        ("\nprofile: strct", "s.yml:2: profile: unknown profile `strct`. Did you mean `strict`?"),
        ("profiles:\n  v1.0:\n    paths: a\n    extends: dcs", "s.yml:4: profiles.v1.0.extends: unknown"),
        ("allow:\n  silence: [path-mising]", "s.yml:2: allow.silence: unknown rule"),
        ("- paths", "s.yml:1: the file must be a mapping of keys to values, not a list."),
        ("lineage:pr", "Write `key: value`, with a colon and a space."),
        ("lineage: pr\n\nlineage: off", "s.yml:3: `lineage` is already set on line 1."),
        ("breaker:\n\tstall: 4", "Indent with spaces, not tabs."),
        ("paths:\n  - **/*.md", "is an alias. Put quotes around a glob."),
        ("paths:\n  - *md", "s.yml:2: a value that starts with `*` is an alias."),
        ("paths:\n  - !drafts/a.md", "s.yml:2: YAML tags are not supported."),
        ("paths: !!python/name:os.getcwd ''", "YAML tags are not supported."),
        ("breaker:\n  notify: [@me]", "Put quotes around a value that starts with"),
        ('paths: ["docs\\designs"]', "Use single quotes"),
        ("paths: [a,\n  b\nlineage: pr", "from line 1"),
        ("lineage: pr\n---\npaths: []", "s.yml:3: a second YAML document"),
        ("[a]: b", "a key must be a word"),
        ("<<: word", "`<<` takes an alias of a mapping."),
        ("%YAML 1.3\n---\nlineage: pr", "not valid YAML"),
        ('lineage: "\\U99999999"', "not valid YAML"),
        ("allow: &a {<<: *a}", "not valid YAML"),
        ("lineage: pr".encode("utf-16-le"), "s.yml:1: control character U+0000."),
    ],
)
def test_a_fault_is_named_with_its_place_and_remedy(text, expected):
    assert expected in complaint(text)


def test_all_faults_come_at_once_but_the_list_ends():
    lines = complaint("".join(f"key{number}: 1\n" for number in range(25))).splitlines()
    assert [line.split(":")[1] for line in lines[:-1]] == [str(number) for number in range(1, 11)]
    assert lines[-1] == "and 15 more"


def test_a_secret_or_a_long_value_is_not_repeated():
    message = complaint(f"lineage: {'x' * 39} ghp_{'aB3' * 12} {'y' * 900}")
    assert "aB3" not in message
    assert len(message) < 200


def test_an_alias_bomb_is_refused():
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    assert "more than 20,000 values" in complaint(f"a0: &a0 x\n{levels}")


@pytest.mark.parametrize(
    "glob", ["{a,b}" * 25, r"\{a,b}" * 25, "{1..999999999}", "{a," * 3000 + "}" * 3000], ids=range(4)
)
@pytest.mark.parametrize(
    "text",
    ["paths: ['G']", "exclude: 'G'", "always-planned: 'G'", "profile: {? 'G' : docs}", "profiles: {a: 'G'}"],
)
def test_a_glob_that_would_expand_without_bound_is_refused(text, glob):
    assert "more than 1,000 globs" in complaint(text.replace("G", glob))


def test_a_huge_list_is_refused():
    assert "more than 20,000 values" in complaint(f"paths: [{'a,' * 100_000}]")


def test_an_alias_of_itself_is_refused():
    assert "`paths[0]` must be text" in complaint("paths: &a [*a]")


@pytest.mark.parametrize(
    "text",
    [
        "[" * 100_000,
        "paths: " + "{a: " * 5000,
        "- " * 5000,
        "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 2000)),
    ],
    ids=["lists", "mappings", "blocks", "aliases"],
)
def test_deep_nesting_is_refused(text):
    assert re.search("nested more than 20 deep|maximum nesting depth", complaint(text))


@given(
    st.lists(st.sampled_from([*" \n\t:-[]{},&*!|>'\"#?%", "a", "  ", ": ", "- ", "<<", *vars(Settings())]))
)
def test_any_text_gives_settings_or_a_usage_error(pieces):
    try:
        assert isinstance(parse_settings("".join(pieces).encode(), "s.yml", check_settings), Settings)
    except UsageError as error:
        assert str(error).startswith("s.yml:")


def test_the_usual_file_is_optional_and_a_named_one_is_not(tmp_path):
    assert load_settings(None, tmp_path, check_settings) == Settings()
    for path in (tmp_path / "gone.yml", tmp_path):
        with pytest.raises(UsageError, match="cannot read the settings file"):
            load_settings(path, tmp_path, check_settings)


def test_the_usual_file_is_found_and_its_twin_is_not_ignored(repo):
    repo.write({".github/lld-guard.yaml": SAMPLE})
    with pytest.raises(UsageError, match="rename"):
        load_settings(None, repo.path, check_settings)
    repo.write({".github/lld-guard.yml": SAMPLE})
    assert load_settings(None, repo.path, check_settings) == EXPECTED


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "s.yml").write_text("#" * (MAX_SETTINGS_BYTES + 1))
    with pytest.raises(UsageError, match="256 KB at most"):
        load_settings(tmp_path / "s.yml", tmp_path, check_settings)
