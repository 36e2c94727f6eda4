"""That the plugin's files are up to date is tested with the manual's."""

import json

import pytest

from lld_guard.agents.hook import AGENTS
from scripts.plugin import MANIFEST_FOLDERS, ROOT, SKILL
from tests.support.manual import blocks, read


@pytest.mark.parametrize("name", [*MANIFEST_FOLDERS, "gemini"])
def test_an_agent_finds_the_hooks_that_init_writes_for_one_person(repo, cli, name):
    hooks = ROOT / "hooks/hooks.json"
    if name != "gemini":
        (listed,) = json.loads(read(".claude-plugin/marketplace.json"))["plugins"]
        manifest = json.loads(read(f"{listed['source']}/{MANIFEST_FOLDERS[name]}/plugin.json"))
        hooks = ROOT / listed["source"] / manifest["hooks"]
    cli("init", "--agent", name, "--user")
    assert hooks.read_bytes() == (ROOT / AGENTS[name].user_hooks_path()).read_bytes()


def test_the_skills_example_is_read_whole_and_passes(repo, cli):
    (plan,) = blocks(read(SKILL), "markdown")
    repo.commit({"shop/cart.py": "", "tests/test_cart.py": ""})
    repo.write({"docs/plans/coupons.md": plan})
    report = json.loads(cli("check", "--format", "json").out)
    assert [row["change"] for row in report["documents"][0]["rows"]] == ["add", "modify", "add"]
    assert report["diagnostics"] == []
