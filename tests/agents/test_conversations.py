"""Each conversation answers for its own plans."""

import os
import sys
import time
from pathlib import Path

import pytest

from tests.support.agents import captured, edit, refusal, stop
from tests.support.ci import TESTS, TOTAL
from tests.support.repo import Repo

PLAN = "docs/plans/sync.md"


def wrong(name):
    return f"# Plan\n\n- Modify: `tools/{name}.py`\n"


class Talk:
    def __init__(self, hook, repo, name):
        self.repo, self._hook, self._id = repo, hook, {"session_id": name}

    def send(self, payload):
        return self._hook("claude", payload | self._id)

    def start(self, source="startup"):
        assert self.send(captured("claude", "start") | {"source": source}) == {}
        return self

    def write(self, path, text, **fields):
        self.repo.write({path: text})
        return self.send(edit("claude", self.repo.path / path) | fields)

    def stop(self, **fields):
        return refusal("claude", self.send(stop("claude") | fields)) or ""

    def propose(self, text):
        return self.send(captured("claude", "plan", text=text))


@pytest.fixture
def talk(hook, project):
    return lambda name="one": Talk(hook, project, name)


def test_two_conversations_a_sub_agent_and_a_persons_draft(project, talk):
    project.write({"docs/plans/draft.md": wrong("persons")})
    one, two = talk("one").start(), talk("two").start()
    one.write("docs/plans/a.md", wrong("ones"))
    two.write("docs/plans/b.md", wrong("twos"))
    assert "helpers.py" in two.write("docs/plans/c.md", wrong("helpers"), agent_id="helper")["reason"]
    assert two.stop(agent_id="helper") == ""
    names = ("persons", "ones", "twos", "helpers")
    told = [[name for name in names if f"{name}.py" in text] for text in (one.stop(), two.stop())]
    assert told == [["ones"], ["twos", "helpers"]]
    assert ("Attempt 2" in one.stop(), one.stop(), "Attempt 2" in two.stop()) == (True, "", True)


def test_any_other_changed_design_sends_it_back(project, talk):
    project.write({PLAN: wrong("old"), "docs/plans/sound.md": wrong("sync")})
    started, resumed = talk("one").start(), talk("two").start("resume")
    assert (started.stop(), "old.py" in resumed.stop()) == ("", True)
    project.write({PLAN: wrong("by_shell")})
    assert "by_shell.py" in started.stop()


def test_a_conversation_that_is_over_does_not_answer_for_a_later_edit(project, talk):
    talk("one").write(PLAN, wrong("sync"))
    (entry,) = Path(".git/lld-guard/conversations").glob("*.json")
    os.utime(entry, (time.time() - 60,) * 2)
    two = talk("two").start()
    project.write({PLAN: wrong("by_shell")})
    os.utime(PLAN, (time.time() + 1,) * 2)
    assert "by_shell.py" in two.stop()
    talk("one").write(PLAN, wrong("ones"))
    os.utime(entry, (time.time() + 1,) * 2)
    assert two.stop() == ""


def test_old_entries_expire(project, talk):
    talk("one").write(PLAN, wrong("ghost"))
    assert talk("two").stop() == ""
    (entry,) = Path(".git/lld-guard/conversations").glob("*.json")
    os.utime(entry, (0, 0))
    assert "ghost.py" in talk("two").stop()
    talk("two").write(PLAN, wrong("ghost"))
    assert not entry.exists()


@pytest.mark.parametrize("left", [".lld-guard-xf7y4osm/draft", ".lld-guard-xf7y4osm"])
def test_what_a_killed_hook_left_is_cleared_away(project, talk, left):
    project.write({f".git/lld-guard/conversations/{left}": "{"})
    leftover = Path(".git/lld-guard/conversations/.lld-guard-xf7y4osm")
    os.utime(leftover, (time.time() - 8 * 24 * 3600,) * 2)
    assert "ghost.py" in talk().write(PLAN, wrong("ghost"))["reason"]
    assert not leftover.exists()


def test_an_ignored_design_is_checked_at_the_stop(project, talk):
    project.write({".gitignore": "docs/\n"})
    talk().write(PLAN, wrong("ghost"))
    assert "ghost.py" in talk().stop()


def test_a_committed_design_is_checked_where_no_base_is_known(project, talk, tmp_path, monkeypatch):
    project.commit({PLAN: wrong("old")})
    project.git("clone", "-q", "--depth=1", f"file://{project.path}", str(tmp_path / "shallow"))
    project.path = tmp_path / "shallow"
    monkeypatch.chdir(project.path)
    talk().write(PLAN, wrong("old") + "- Modify: `tools/ghost.py`\n")
    project.commit()
    told = talk().stop()
    assert ("ghost.py" in told, "old.py" in told) == (True, False)


@pytest.mark.parametrize("place", ["worktree", "repository"])
def test_its_designs_are_checked_wherever_they_are(project, talk, tmp_path, place):
    one = talk()
    if place == "worktree":
        project.git("worktree", "add", "-q", "-b", "other", str(tmp_path / "other"))
        project.path = tmp_path / "other"
    else:
        one.repo = Repo(tmp_path / "other")
    one.write(PLAN, wrong("ghost"))
    assert "ghost.py" in one.stop()
    assert "ghost.py" in one.stop(cwd=str(tmp_path))


def test_an_edit_among_many_changed_plans_still_gets_its_error(project, talk):
    project.write({f"docs/plans/p{number}.md": wrong(f"other{number}") for number in range(40)})
    told = talk().write(PLAN, wrong("ghost"))["reason"]
    assert ("ghost.py" in told, "other" in told) == (True, False)


def test_each_warning_is_heard_once_and_refuses_no_stop(talk):
    text = "# Plan\n\nExtend `tools/ghost.py` with a flag.\n"
    reply = talk().write(PLAN, text)
    assert (list(reply), "ghost.py" in reply["hookSpecificOutput"]["additionalContext"]) == (
        ["hookSpecificOutput"],
        True,
    )
    assert (talk().write(PLAN, f"\n{text}"), talk().stop()) == ({}, "")
    assert talk("two").write(PLAN, text)


def test_a_false_tick_waits_for_the_stop_and_sends_it_back_once(talk):
    assert talk().write(PLAN, "# Plan\n\n- [x] Create `tools/backup.py`\n") == {}
    assert "Do it, or untick the task." in talk().stop()
    assert talk().stop() == ""


def test_a_false_tick_in_a_plan_that_is_archived_sends_it_back(project, talk):
    plan = "# Plan\n\n- [x] Create: `tools/backup.py`\n"
    project.write({"openspec/changes/archive/2026-01-01-backup/tasks.md": plan})
    assert "task-undone" in talk().stop()


def test_a_task_that_is_done_but_unticked_is_told_once_and_refuses_nothing(repo, talk):
    repo.git("switch", "-q", "main")
    repo.commit({PLAN: "# Plan\n\n- [ ] Create `tools/backup.py`\n"})
    repo.git("switch", "-qC", "feature")
    repo.write({"tools/backup.py": "def backup(folder):\n    return list(folder)\n"})
    first, second = (talk().send(stop("claude")) for _ in range(2))
    assert (list(first), "work of open tasks" in first["systemMessage"], second) == (
        ["systemMessage"],
        True,
        {},
    )


@pytest.fixture
def skip(repo):
    repo.git("switch", "-q", "main")
    repo.commit({"tests/test_cart.py": TESTS})
    repo.git("switch", "-qC", "feature")

    def skip(name):
        text = (repo.path / "tests/test_cart.py").read_text("utf-8")
        repo.write({"tests/test_cart.py": text.replace(f"def {name}", f"@pytest.mark.skip\ndef {name}")})

    return skip


@pytest.mark.parametrize("level", ["warning", "error"])
def test_only_what_was_weakened_since_it_began_sends_it_back_once(project, talk, skip, level):
    project.write({".github/lld-guard.yml": f"rules: {{check-weakened: {level}}}"})
    skip("test_empty")
    one = talk().start()
    assert one.stop() == ""
    skip("test_total")
    text = one.stop()
    assert ("`test_total` is now skipped" in text, "test_empty" in text, one.stop()) == (True, False, "")


@pytest.mark.parametrize("has", ["nothing", "a design", "the project's hooks"])
def test_a_persons_hooks_leave_a_repository_without_designs_alone(project, hook, cli, skip, has):
    if has == "a design":
        project.commit({PLAN: wrong("sync")})
    elif has != "nothing":
        cli("init", "--agent", "claude")
    skip("test_total")
    assert bool(hook("claude", stop("claude"), "--user")) == (has != "nothing")


def test_a_test_that_failed_in_a_tracked_run_may_not_be_loosened(project, talk, cli, skip):
    project.write({"tests/test_cart.py": TESTS.replace("== 42", "> 0")})
    assert talk().stop() == ""
    cli("run", "--track", "--", sys.executable, "-c", f"print({TOTAL!r}); exit(1)")
    assert "failed earlier" in talk().stop()


def test_a_false_fact_denies_a_plan_until_the_breaker_tells_the_person(project, talk):
    first, second, last = (talk().propose(wrong("sinc")) for _ in range(3))
    for denial in (first["hookSpecificOutput"], second["hookSpecificOutput"]):
        assert (denial["hookEventName"], denial["permissionDecision"]) == ("PreToolUse", "deny")
        assert "Did you mean `tools/sync.py`?" in denial["permissionDecisionReason"]
    assert (list(last), "`tools/sinc.py` does not exist" in last["systemMessage"]) == (
        ["systemMessage"],
        True,
    )
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_a_warning_denies_no_plan_but_is_told_to_both(talk):
    reply = talk().propose("1. Update `tools/ghost.py` to add tags")
    assert "`tools/ghost.py` does not exist" in reply["systemMessage"]
    assert list(reply["hookSpecificOutput"]) == ["hookEventName", "additionalContext"]


@pytest.mark.parametrize(
    "text", [wrong("sync"), "Rename the flag.", "I will look at the sync tool first, then decide."]
)
def test_a_sound_or_short_plan_passes_in_silence(talk, text):
    assert talk().propose(text) == {}


@pytest.mark.parametrize(
    ("padding", "limit"),
    [("word " * 250_000, "larger than 1 MB"), ("- Create: `a.py`\n" * 5001, "more than 5,000 rows")],
    ids=["bytes", "rows"],
)
def test_a_plan_past_a_limit_is_denied_and_then_the_person_is_told(talk, padding, limit):
    denial, _, last = (talk().propose(wrong("sinc") + padding) for _ in range(3))
    assert limit in denial["hookSpecificOutput"]["permissionDecisionReason"]
    assert f"{limit}, so it was not checked" in last["systemMessage"]


def test_the_person_is_told_how_many_of_a_plans_warnings_are_left_out(talk):
    reply = talk().propose("".join(f"1. Update `tools/ghost{number}.py`\n" for number in range(5)))
    assert reply["systemMessage"].endswith(
        "`tools/ghost2.py` does not exist, so it cannot be modified. And 2 more."
    )


def test_the_person_is_told_once_what_a_limit_kept_from_being_checked(project, talk):
    project.git("switch", "-q", "main")
    project.commit({"tools/big.py": "x = 1\n" * 200_000})
    text = wrong("sync") + "\n```python\nfrom tools.big import ghost\n```\n"
    note = "nothing was looked up in `tools/big.py`"
    assert note in talk().propose(text)["systemMessage"]
    talk().write(PLAN, text)
    assert note in talk().send(stop("claude"))["systemMessage"]
    assert talk().send(stop("claude")) == {}
