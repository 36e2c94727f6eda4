"""Each agent's payloads, and where it looks in a reply.

They were captured from the real agents, except for Cursor's, which are written from its documentation.
"""

import json
import os
from pathlib import Path

PAYLOADS = Path(__file__).parents[1] / "agents/payloads"
# What the agents wrote, and where.
_PLAN = "$REPO/specs/001-coupons/plan.md"
_TEXT = "# Plan: Coupons at checkout\n\n- [ ] Create: `shop/coupons.py`\n- [ ] Modify: `shop/pricelist.py`\n"


def captured(agent, name, path=_PLAN, text=_TEXT):
    """As if it came from the current folder and home, about this `path` or `text`."""
    stored = json.dumps(json.loads((PAYLOADS / f"{agent}.json").read_text("utf-8"))[name])
    for old, new in ((_PLAN, path), ("$REPO", Path.cwd()), ("$HOME", os.environ["HOME"]), (_TEXT, text)):
        stored = stored.replace(json.dumps(old)[1:-1], json.dumps(str(new))[1:-1])
    return json.loads(stored)


def patch(name):
    files = f"*** Update File: tools/sync.py\n@@\n-a\n+b\n*** Add File: {name}\n+x\n"
    return f"*** Begin Patch\n{files}*** End Patch\n"


def edit(agent, name):
    return captured(agent, "edit", Path(name).absolute())


def stop(agent):
    return captured(agent, "stop")


def save(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


def in_plan_mode(agent, payload, text=None):
    """Writes the transcript of a turn in plan mode, in which Codex has proposed this `text`."""
    records = captured(agent, "plan_records", text=text)[: 2 if text else 1]
    path = payload.get("transcript_path") or payload["transcriptPath"]
    save(path, "".join(json.dumps(record) + "\n" for record in records))
    return payload


def proposal(agent, text, monkeypatch):
    """The payload that comes before the dialog, with the plan in the place where this agent keeps it."""
    payload, home = captured(agent, "plan", text=text), Path(os.environ["HOME"])
    if agent == "gemini":
        monkeypatch.setenv("GEMINI_PLANS_DIR", str(home / "plans"))
        save(home / "plans/a.md", text)
    if agent == "copilot":
        save(home / ".copilot/session-state" / payload["sessionId"] / "plan.md", text)
    return in_plan_mode(agent, payload, text) if agent == "codex" else payload


def denial(agent, reply):
    if agent in ("claude", "copilot"):
        fields = reply.get("hookSpecificOutput", {}) if agent == "claude" else reply
        return fields["permissionDecisionReason"] if fields.get("permissionDecision") == "deny" else None
    return refusal(agent, reply)


def feedback(agent, reply):
    if event := {"codex": "PostToolUse", "gemini": "AfterTool"}.get(agent):
        assert list(reply) == ["hookSpecificOutput"]
        assert reply["hookSpecificOutput"]["hookEventName"] == event
        return reply["hookSpecificOutput"]["additionalContext"]
    return reply[{"claude": "reason", "cursor": "additional_context", "copilot": "additionalContext"}[agent]]


def refusal(agent, reply):
    if agent == "cursor":
        return reply.get("followup_message")
    return reply["reason"] if reply.get("decision") == ("deny" if agent == "gemini" else "block") else None
