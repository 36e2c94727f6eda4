"""Plan mode, in a terminal, up to the dialog in which the person approves."""

import pytest

from tests.real_agents.box import BAD, GOOD, PLAN, only, put


@pytest.fixture(autouse=True)
def hooks(box):
    box.init()


def dialog(box):
    """The screen with the dialog, as one line. Some agents render backticks."""
    return " ".join(box.wait(box.agent.planning.dialog).replace("`", "").split())


def test_corrected_first(box):
    box.plan(*box.proposal(BAD), *box.proposal(GOOD, is_correction=True))
    box.wait(box.agent.planning.dialog)
    assert (box.heard().count(True), box.model.script) == (1, [])


@only("claude", "codex", "gemini")
def test_warning_with_the_dialog(box):
    box.plan(*box.proposal(f"{GOOD}\n```python\nfrom shop.price_list import get_prices\n```\n"))
    assert "has no get_prices" in dialog(box)


def test_let_through(box):
    *write, present = box.proposal(BAD)
    box.plan(*write, present, present, present)
    screen = dialog(box)
    assert box.heard().count(True) == 2
    # Copilot cannot show our messages.
    assert box.agent.name == "copilot" or "this plan has errors: shop/pricelist.py does not exist" in screen


def stop_beside_a_failing_design(box):
    def step(request):
        # A design that fails before the start event is taken for the person's own draft.
        box.until(box.answered)
        put(box.cwd / PLAN, BAD)
        return "Which shop is it?"

    return step


@only("claude", "codex", "copilot")
def test_may_stop(box):
    box.plan(stop_beside_a_failing_design(box))
    box.until(lambda: any("stop_hook_active" in payload for payload in box.answered()))
    assert box.replies() == []


@only("copilot")
def test_sent_back_after_approval(box):
    box.plan(*box.proposal(GOOD), stop_beside_a_failing_design(box))
    box.wait(box.agent.planning.dialog, "Down", "Enter")
    box.until(lambda: any(box.heard()))
