"""An edit, a stop and the breaker."""

import json
import re

import pytest

from tests.real_agents.box import BAD, FIX, GOOD, GUARD, PLAN, RIGHT, WRONG, only
from tests.real_agents.model import Call
from tests.support.ci import TESTS

# What is committed first, what the agent then writes, and the rule that is to send it back.
SENT_BACK_ONCE = {
    "false_tick": ({}, {PLAN: GOOD.replace("[ ] Create", "[x] Create")}, "task-undone"),
    "stub_behind_a_tick": (
        {},
        {
            PLAN: f"{GOOD}- [x] Implement `apply_coupon()` in `coupon_rules.py`\n",
            "coupon_rules.py": "def apply_coupon():\n    raise NotImplementedError\n",
        },
        "task-undone",
    ),
    "skipped_test": (
        {"test_cart.py": TESTS},
        {"test_cart.py": f"@pytest.mark.skip\n{TESTS}"},
        "check-weakened",
    ),
}


@pytest.fixture(autouse=True)
def hooks(box):
    box.init()


def test_round_trip(box):
    box.play(box.write(PLAN, BAD), "Done.", box.fix())
    assert box.heard() == [True, True, False]


def test_never_fixed(box):
    shown = box.play(box.write(PLAN, BAD))
    assert box.heard("Stop and ask a person what") == [False, False, False, True]
    assert sum("could not fix" in reply.get("systemMessage", "") for reply in box.replies()) == 1
    # Headless, only Gemini prints a hook's messages.
    assert shown.count("could not fix") == (box.agent.name == "gemini")


@pytest.mark.parametrize("case", SENT_BACK_ONCE)
def test_sent_back_once(box, case):
    before, written, rule = SENT_BACK_ONCE[case]
    box.commit(before)
    # Most agents overwrite only a file that they have read.
    removal = box.agent.shell(f"rm -f {' '.join(written)}")
    box.play(removal, *(box.write(name, text) for name, text in written.items()))
    assert box.heard(rule) == [False] * (1 + len(written)) + [True]


def test_through_the_shell(box):
    box.play(box.agent.shell(f"mkdir -p specs/001-coupons && printf %s '{BAD}' > {PLAN}"))
    assert box.heard()[:2] == [False, True]


def test_sub_agent(box):
    box.model.sub_script = [box.write(PLAN, BAD)]
    box.play(*box.agent.delegate)
    assert [FIX in request for request in box.model.sub_told[:2]] == [False, True]
    assert any(box.heard())


def test_worktree(box):
    box.sh("git worktree add ../repo-tree")
    box.cwd = box.folder / "repo-tree"
    test_round_trip(box)


@only("copilot")
def test_autopilot(box):
    done = Call("task_complete", {"summary": "Done."})
    box.play(box.write(PLAN, BAD), done, box.fix(), done, flags="--autopilot")
    assert box.heard() == [True, True, False]


def test_no_text_to_paste_is_escaped(box):
    tail = " to return `List<Price>`"
    box.play(box.write(PLAN, BAD.replace(WRONG, WRONG + tail)), "Done.")
    told = json.dumps(json.loads(box.model.told[2]), ensure_ascii=False)
    assert set(re.findall(re.escape(RIGHT) + ".*?`.*?`", told)) == {RIGHT + tail}
    assert box.heard()[:2] == [True, True]


@only("codex")
def test_a_reset_in_the_sandbox_asks_for_a_person(box):
    box.play(box.agent.shell(f"{GUARD} check --reset"))
    assert box.heard("A person must run") == [True]
