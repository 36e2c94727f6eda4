"""A plan is checked before the person is asked to approve it."""

import json
from pathlib import Path

import pytest

from tests.support.agents import captured, denial, in_plan_mode, proposal, refusal, save, stop

WRONG, RIGHT = (f"# Plan\n\n- Modify: `tools/{name}.py`\n" for name in ("sinc", "sync"))
DOUBTFUL = RIGHT + "\nExtend `tools/ghost.py` with a flag.\n"
PLAN = "docs/plans/sync.md"
every_agent = pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "copilot"])


@pytest.fixture
def propose(project, hook, monkeypatch):
    return lambda agent, text: hook(agent, proposal(agent, text, monkeypatch))


@every_agent
def test_a_false_plan_is_denied_until_it_is_corrected(propose, agent):
    reason = denial(agent, propose(agent, WRONG))
    assert ("Did you mean `tools/sync.py`?" in reason, "present the plan again" in reason) == (True, True)
    assert propose(agent, RIGHT) == {}


@every_agent
def test_denials_are_attempts(propose, agent):
    _, second, last = (propose(agent, WRONG) for _ in range(3))
    assert "Attempt 2" in denial(agent, second)
    assert list(last) == ["systemMessage"]
    assert "this plan has errors: `tools/sinc.py` does not exist" in last["systemMessage"]


@pytest.mark.parametrize("agent", ["codex", "gemini", "copilot"])
def test_a_warning_goes_to_the_person_in_a_reply_that_the_agent_accepts(propose, agent):
    reply = propose(agent, DOUBTFUL)
    assert (list(reply), "`tools/ghost.py`" in reply["systemMessage"]) == (["systemMessage"], True)


def test_claudes_denial_ends_with_what_the_person_should_see(propose):
    assert denial("claude", propose("claude", WRONG)).splitlines()[-1].startswith("lld-guard: this plan has")


def test_claudes_draft_is_told_to_the_person_and_is_no_attempt(propose, hook):
    draft = captured("claude", "draft")
    for text, said in [
        (DOUBTFUL, "may be wrong: `tools/ghost.py`"),
        *[(WRONG, "has errors: `tools/sinc")] * 3,
    ]:
        save(draft["tool_input"]["file_path"], text)
        reply = hook("claude", draft)
        assert (list(reply), said in reply["systemMessage"]) == (["systemMessage"], True)
    assert "ttempt" not in denial("claude", propose("claude", WRONG))
    save(draft["tool_input"]["file_path"], RIGHT)
    assert hook("claude", draft) == {}


def test_claudes_notes_are_no_draft(project, hook, tmp_path):
    notes = tmp_path / "home/.claude/projects/repo/memory/notes.md"
    save(notes, WRONG)
    assert hook("claude", captured("claude", "draft") | {"tool_input": {"file_path": str(notes)}}) == {}


def test_claudes_draft_in_the_project_is_also_a_design(project, hook):
    project.write({PLAN: WRONG})
    reply = hook(
        "claude", captured("claude", "draft") | {"tool_input": {"file_path": str(project.path / PLAN)}}
    )
    assert ("sinc.py" in reply["reason"], "sinc.py" in reply["systemMessage"]) == (True, True)


def test_codex_in_plan_mode_answers_only_for_the_plan_of_this_turn(project, hook, propose):
    project.write({PLAN: WRONG})
    payload = captured("codex", "plan")
    assert propose("codex", RIGHT) == hook("codex", in_plan_mode("codex", payload)) == {}
    assert PLAN in refusal("codex", hook("codex", payload | {"turn_id": "next"}))


def test_copilot_may_stop_in_plan_mode_and_not_after_it(project, hook):
    project.write({PLAN: WRONG})
    payload = in_plan_mode("copilot", stop("copilot"))
    assert hook("copilot", payload) == {}
    (record,) = captured("copilot", "plan_records")
    record["data"]["newMode"] = "interactive"
    with Path(payload["transcriptPath"]).open("a") as transcript:
        transcript.write(json.dumps(record) + '\n{"type":"user.message","data":')
    assert refusal("copilot", hook("copilot", payload))


@pytest.mark.parametrize("text", ['{"type":"task_started"}', '"task_started" }'])
def test_a_transcript_that_cannot_be_read_excuses_no_stop(project, hook, text):
    project.write({PLAN: WRONG})
    save(stop("codex")["transcript_path"], text)
    assert refusal("codex", hook("codex", stop("codex")))


def test_without_a_plan_file_copilots_summary_is_checked(project, hook):
    reply = hook("copilot", captured("copilot", "plan") | {"toolArgs": {"summary": WRONG}})
    assert "sinc.py" in denial("copilot", reply)


@pytest.mark.parametrize("name", ["sync.md", PLAN])
def test_geminis_plan_is_found_from_the_project_or_from_its_folder(project, hook, monkeypatch, name):
    monkeypatch.setenv("GEMINI_PLANS_DIR", str(project.path / "docs/plans"))
    payload = captured("gemini", "plan") | {"tool_input": {"plan_filename": name}}
    assert "there is no plan in" in hook("gemini", payload)["systemMessage"]
    project.write({PLAN: WRONG})
    assert "sinc.py" in denial("gemini", hook("gemini", payload))
