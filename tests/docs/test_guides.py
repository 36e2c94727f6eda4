"""Follows the README and each guide from top to bottom, as a reader would.

Commands run in a real shell, and comments go to the fake GitHub. A block that no step takes fails the test.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from lld_guard import __version__
from lld_guard.agents.hook import AGENTS
from tests.support.bot import LINEAGE, SETTINGS, ours, shown, sticky
from tests.support.designs import LLD, SHOP, lld, row
from tests.support.manual import ROOT, blocks, read

pytestmark = pytest.mark.skipif(not shutil.which("sh"), reason="the guides are written for a POSIX shell")

PLAN = "specs/001-coupons/plan.md"
WRONG_PLAN = blocks(read("README.md"), "markdown")[0]


class Reader:
    def __init__(self, page):
        self.left = blocks(read(page))

    def take(self):
        return self.left.pop(0)

    def run(self):
        return [shell(line) for line in self.take().splitlines()]


def shell(line):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path}
    return subprocess.run(["sh", "-c", line], capture_output=True, encoding="utf-8", env=environment)


def codes(results):
    return [result.returncode for result in results]


def add_settings(repo, text):
    """A key that the file already has would be refused as a repeat, so this also shows that none clashes."""
    repo.write({SETTINGS: (repo.path / SETTINGS).read_text("utf-8") + text})


def merge(repo, github):
    paths = [path for path in (repo.path / ".github").rglob("*") if path.is_file()]
    github.commit({path.relative_to(repo.path).as_posix(): path.read_text("utf-8") for path in paths})


def gate(github, pull):
    return github.merge_box(pull.head)["lld-guard/gate"]


def test_every_guide_is_followed_here():
    names = [f"test_{path.stem.replace('-', '_')}" for path in ROOT.glob("docs/guides/*.md")]
    assert [name for name in names if name not in globals()] == []


def test_readme(repo):
    reader = Reader("README.md")
    repo.write({PLAN: reader.take()})
    verdict = [line.removesuffix("…") for line in reader.take().splitlines()]
    targets = [line.split()[1] for line in reader.take().splitlines()]
    assert [target for target in targets if f"\n{target}: " not in read("Makefile")] == []

    # `make check-install` covers the installation, which needs the network.
    install, replay = reader.take().splitlines()
    assert install.startswith("pipx install ")
    results = *_, check = reader.run()
    assert codes(results) == [0, 0, 0, 1]
    assert [line for line in verdict if line not in check.stdout] == []

    results = denied, _, _, stop, passed = [each for each in reader.run() if each.args[-1][0] != "#"]
    assert set(codes(results)) == {0}
    assert json.loads(denied.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "task-undone" in json.loads(stop.stdout)["reason"]
    assert "1 of 2 ticked; 1 new tick shown" in passed.stdout
    repo.commit({})
    assert (replayed := shell(replay)).returncode == 0
    assert "1 shown" in replayed.stdout

    assert "jobs" in yaml.safe_load(reader.take())
    assert reader.left == []


def test_rollout(repo, bot, github):
    reader = Reader("docs/guides/rollout.md")
    old = {"specs/000-old/plan.md": WRONG_PLAN}
    for number in range(20):
        repo.commit(dict.fromkeys(SHOP, str(number)))
    repo.commit(old)
    github.commit(old)

    results = replay, _, status = reader.run()
    assert codes(results) == [0, 0, 0]
    assert ("specs/000-old/plan.md" in status.stdout, "path-missing" in replay.stdout) == (True, True)

    advice = {key.replace("-", "_"): value for key, value in yaml.safe_load(reader.take())["with"].items()}
    add_settings(repo, reader.take())
    merge(repo, github)
    pull, run = bot.open({PLAN: WRONG_PLAN}, **advice)
    assert (run.code, run.codes, gate(github, pull)) == (0, ["path-missing"], "success")

    bot.push(pull)
    assert gate(github, pull) == "failure"
    bot.push(pull)
    bot.push(pull)
    assert "@your-username" in ours(pull, "handoff")[0].body
    assert bot.open({path: f"{text}\nA note.\n" for path, text in old.items()})[1].code == 0

    assert codes(reader.run()) == [0]
    assert (repo.path / ".github/workflows/lld-guard-forks.yml").exists()

    add_settings(repo, reader.take())
    merge(repo, github)
    assert bot.open({"shop/cart.py": "total = 0\n"})[1].codes == ["design-missing"]

    repo.git("remote", "add", "origin", str(github.repo.path))
    results = _, stats, _ = reader.run()
    assert codes(results) == [0, 0, 0]
    assert (LINEAGE in stats.stdout, "path-missing" in stats.stdout) == (True, True)
    assert "path-missing" in (repo.path / "AGENTS.md").read_text("utf-8")
    assert reader.left == []


def test_agents(repo):
    reader = Reader("docs/guides/agents.md")
    repo.commit(dict.fromkeys(SHOP, "") | {PLAN: WRONG_PLAN.replace("pricelist", "price_list")})

    assert codes(reader.run()) == [0]
    assert "lld-guard hook claude" in (repo.path / ".claude/settings.json").read_text("utf-8")
    repo.commit()
    assert codes(reader.run()) == [0]
    assert "hook claude --user" in Path(AGENTS["claude"].user_hooks_path()).read_text("utf-8")

    repo.write({PLAN: WRONG_PLAN})
    stop = reader.take()
    replies = [json.loads(shell(stop).stdout) for _ in range(3)]
    assert [reply.get("decision") for reply in replies] == ["block", "block", None]
    assert repo.git("status", "--short") == f"M {PLAN}"

    assert codes(reader.run()) == [1]
    assert repo.git("status", "--short") == f"M {PLAN}"
    assert json.loads(shell(stop).stdout)["decision"] == "block"

    repo.write({PLAN: "# Plan\n\n- [ ] T001 Extend `shop/pricelist.py` with coupons\n"})
    assert shell(stop).stdout == ""
    add_settings(repo, reader.take())
    assert "reference-missing" in json.loads(shell(stop).stdout)["reason"]

    repo.write({"draft.md": WRONG_PLAN})
    results = prompt, draft, tracked = reader.run()
    assert codes(results) == [1, 1, 1]
    assert prompt.stdout.splitlines()[-1].startswith("lld-guard check")
    assert "plans/cart.md:4" in draft.stdout
    assert shell(tracked.args[-1]).returncode == 3
    assert reader.left == []


@pytest.mark.skipif(not shutil.which("perl"), reason="the guide uses it")
def test_hosting(repo, github):
    reader = Reader("docs/guides/hosting.md")
    starter = "src/lld_guard/starter/lld-guard.yml"
    repo.commit({starter: read(starter)})
    repo.git("remote", "add", "origin", str(github.repo.path))
    assert codes(reader.run() + reader.run()) == [0, 0]
    assert "uses: acme/lld-guard@v1" in (repo.path / starter).read_text("utf-8")
    assert github.repo.git("tag") == f"v{__version__}"
    assert reader.left == []


def test_every_agent_has_its_row():
    assert [name for name in AGENTS if f"| `{name}` |" not in read("docs/guides/agents.md")] == []


def test_needs_human(repo, bot, github):
    reader = Reader("docs/guides/needs-human.md")
    wrong = {LLD: lld(row("shop/pricelist.py"))}
    pull = bot.loop(wrong)
    assert "docs/guides/needs-human.md" in ours(pull, "handoff")[0].body

    bot.say(pull, reader.take())
    assert "This passes:" in shown(pull.bot_comments[-1])

    assert "needs-human" in pull.labels
    bot.say(pull, reader.take())
    assert "needs-human" not in pull.labels

    repo.commit(dict.fromkeys(SHOP, ""))
    repo.write(wrong)
    assert codes(reader.run()) == [0]
    bot.push(pull, {LLD: (repo.path / LLD).read_text("utf-8")})
    assert gate(github, pull) == "success"

    pull = bot.loop(wrong)
    bot.say(pull, reader.take())
    assert (gate(github, pull), "needs-human" in pull.labels) == ("success", False)
    assert "another pull request adds it" in shown(sticky(pull))

    pull = bot.loop({LLD: lld(row("shop/new/coupons.py", "Add"))})
    bot.say(pull, reader.take())
    assert (gate(github, pull), "needs-human" in pull.labels) == ("success", False)

    pull = bot.loop(wrong)
    assert bot.push(pull, {LLD: None}).codes == ["design-removed"]
    assert reader.left == []
