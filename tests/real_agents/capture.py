"""Stores the last run's payloads for the quick tests: `python -m tests.real_agents.capture AGENTS`."""

import json
import re
import sys
from pathlib import Path

from tests.support.agents import PAYLOADS

# Each payload's name, the test that gets it, and which of that test's calls it is.
COMMON = {"start": ("round_trip", 0), "edit": ("round_trip", 1), "stop": ("round_trip", 2)}
WANTED = {
    "claude": COMMON | {"draft": ("let_through", 1), "plan": ("let_through", 2)},
    "codex": COMMON | {"plan": ("let_through", 1)},
    "gemini": COMMON | {"plan": ("let_through", 2)},
    "copilot": COMMON
    | {"plan": ("let_through", 2), "done": ("autopilot", 2), "stop_through_claude": ("claudes_hooks", 2)},
}
# The lines of a transcript that name the mode and the plan.
PLAN_RECORD = re.compile(r'"type":"(task_started|Plan|session\.mode_changed)"')


def portable(text: str) -> object:
    text = re.sub(r"/mnt/[\w.-]+/(repo|home)", lambda found: f"${found[1].upper()}", text)
    return json.loads(re.sub(r"-mnt-[\w-]+-repo", "repo", text))


def capture(runs: Path, agent: str) -> dict[str, object]:
    found = {
        name: portable(sorted(runs.glob(f"{test}-{agent}/hooks/*.in"))[index].read_text())
        for name, (test, index) in WANTED[agent].items()
    }
    transcripts = runs.glob(f"let_through-{agent}/home/.{agent}/session*/**/*.jsonl")
    lines = [
        line for path in transcripts for line in path.read_text().split("\n") if PLAN_RECORD.search(line)
    ]
    return found | ({"plan_records": list(map(portable, lines[:2]))} if lines else {})


if __name__ == "__main__":
    for name in WANTED:
        payloads = capture(Path(sys.argv[1], "runs"), name)
        (PAYLOADS / f"{name}.json").write_text(json.dumps(payloads, indent=2) + "\n")
