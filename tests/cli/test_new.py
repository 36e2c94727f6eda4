import json

import pytest

LLD = "docs/lld/LLD-041.md"
SETTINGS = ".github/lld-guard.yml"


def report(cli, *words):
    return json.loads(cli("check", "--format", "json", *words).out)


def test_the_skeleton_asks_for_its_file_list_and_its_slots(repo, cli, monkeypatch):
    repo.commit({"shop/cart.py": ""})
    monkeypatch.chdir("shop")
    assert LLD in cli("new", "#41", "Coupons\nat", "café").out
    text = (repo.path / LLD).read_text("utf-8")
    assert text.startswith("# 41 - Coupons at café\n")
    codes = [d["code"] for d in report(cli, "--profile", "strict")["diagnostics"]]
    assert codes == ["slot-unfilled", "row-unreadable"]
    repo.write({LLD: text.replace("{path}", "shop/cart.py")})
    assert report(cli)["status"] == "pass"
    assert [d["code"] for d in report(cli, "--profile", "strict")["diagnostics"]] == ["slot-unfilled"]


def test_a_tracker_key_serves_as_an_issue(repo, cli):
    repo.commit({"shop/cart.py": ""})
    assert cli("new", "plat-12", "Coupons").code == 0
    assert (repo.path / "docs/lld/LLD-PLAT-12.md").read_text().startswith("# PLAT-12 - Coupons\n")


def test_nothing_is_overwritten(repo, cli):
    repo.write({LLD: "mine"})
    result = cli("new", 41, "Coupons")
    assert (result.code, (repo.path / LLD).read_text()) == (2, "mine")
    assert "already exists" in result.err


def test_the_settings_give_the_place_and_the_sections(repo, cli):
    repo.commit({SETTINGS: "paths: ['plans/*.lld.md']\nprofiles: {feature: {sections: [Rollback]}}"})
    cli("new", 41, "Coupons")
    text = (repo.path / "plans/041.lld.md").read_text()
    assert "## Rollback" in text
    assert "## Requirements" not in text


def test_a_profile_is_written_in_only_where_allowed(repo, cli):
    repo.commit({SETTINGS: "allow: {profiles: [docs]}", "a.py": ""})
    cli("new", 41, "Guide", "--profile", "docs")
    assert "Signatures" not in (repo.path / LLD).read_text()
    assert report(cli)["documents"][0]["profile"] == "docs"
    assert "set `profile`" in cli("new", 42, "Other", "--profile", "custom").out


def test_a_place_that_cannot_be_guessed(repo, cli):
    repo.commit({SETTINGS: "paths: ['*/design.md']"})
    assert "--output" in cli("new", 41, "Coupons").err
    assert cli("new", 41, "Coupons", "--output", "a/design.md").code == 0
    assert (repo.path / "a/design.md").exists()


@pytest.mark.parametrize("words", [["x", "T"], ["0", "T"], ["41", " "], ["41", "T", "--profile", "odd"]])
def test_bad_usage_writes_nothing(repo, cli, words):
    assert cli("new", *words).code == 2
    assert not (repo.path / "docs").exists()
