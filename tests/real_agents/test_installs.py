"""Each way to install the hooks, alone and beside the others."""

import pytest

from lld_guard.agents.hook import AGENTS
from scripts.plugin import ROOT
from tests.real_agents.box import BAD, GUARD, PLAN, only

# With plugins on, Codex fetches a catalogue from the network at each start.
with_plugin = only("claude", "gemini", "copilot")


def assert_each_event_is_checked_once(box, start="."):
    """An edit and two stops are refused, the third stop opens the breaker, and the last tells the person."""
    write = box.write(f"{start}/{PLAN}", BAD)
    box.cwd /= start
    box.play(write)
    assert box.heard("Stop and ask a person what") == [False, False, False, True]
    assert len(box.replies()) == 5


def test_for_one_person(box):
    box.init("--user")
    assert_each_event_is_checked_once(box, "shop")


@only("codex", "copilot")  # The others load no project hooks there.
def test_subfolder(box):
    box.init()
    assert_each_event_is_checked_once(box, "shop")


@only("copilot")
def test_claudes_hooks(box):
    box.sh(f"{GUARD} init --agent claude")
    assert_each_event_is_checked_once(box)


def test_released_hooks(box):
    sample = ROOT / f"tests/cli/released_hooks/1.2-{box.agent.name}.json"
    box.commit({AGENTS[box.agent.name].hooks_file: sample.read_text()})
    assert_each_event_is_checked_once(box)


@pytest.mark.parametrize("is_trusted", [True, False], ids=["trusted", "untrusted"])
@only("codex", "copilot")
def test_user_and_project(box, is_trusted):
    box.init()
    box.init("--user")
    for file in () if is_trusted else box.agent.home:
        (box.home / file).write_text((box.home / file).read_text().replace(str(box.cwd), "/elsewhere"))
    assert_each_event_is_checked_once(box)
    assert (len(box.answered()) > 6) == is_trusted


@with_plugin
def test_plugin(box):
    box.install_plugin()
    assert_each_event_is_checked_once(box)
    assert "checkable-plans" in box.model.log.read_text()


@with_plugin
def test_plugin_beside_all_others(box):
    box.install_plugin()
    box.init("--agent", "claude")
    box.init("--user")
    assert_each_event_is_checked_once(box)
    assert len(box.answered()) >= 12


@only("copilot")
def test_plugin_in_plan_mode(box):
    box.install_plugin()
    box.plan(*box.proposal(BAD))
    box.until(lambda: any(box.heard()))


@pytest.mark.parametrize(
    ("agent", "way"),
    [(name, "init") for name in ("claude", "codex", "gemini", "copilot")]
    + [(name, "install_plugin") for name in ("claude", "gemini", "copilot")],
)
def test_not_on_path(box, way):
    getattr(box, way)()
    box.recorder.unlink()
    shown = box.play(box.write(PLAN, BAD))
    assert len(box.model.told) == 2
    assert "not found" not in shown
    assert "lld-guard: not found" not in box.model.told[-1].replace("command ", "")
