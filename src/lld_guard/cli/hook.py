"""Answer a coding agent's hook: its payload on standard input, the reply in its own protocol.

After an edit to a design, the agent gets the design's errors and new warnings. When it wants to stop while
one of its designs fails, it is sent back, until the breaker opens.
`lld-guard init --agent AGENT` sets this up.
"""

import argparse

from lld_guard.agents.hook import AGENTS, answer

EXAMPLES = """\
  echo '{"hook_event_name": "Stop"}' | lld-guard hook claude    what Claude Code would be told
  lld-guard hook codex --base origin/release                    in a hook, against another branch"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("agent", choices=AGENTS, metavar="AGENT", help=", ".join(AGENTS))
    add("--base", metavar="REV", help="what the change is against (default: the default branch)")
    user = "for a person's hook: if the project has ours too, only one checks"
    add("--user", action="store_true", help=user)


def run(arguments: argparse.Namespace) -> int:
    return answer(arguments.agent, arguments.base, is_users=arguments.user)
