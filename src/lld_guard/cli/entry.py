"""Where the program starts. A hook runs after every edit, so it does not wait for the parser of arguments."""

import sys


def main() -> int:
    match sys.argv[1:]:
        case ["hook", agent, *options] if not options or (len(options) == 2 and options[0] == "--base"):
            from lld_guard.agents.hook import answer
            from lld_guard.agents.registry import AGENTS

            if agent in AGENTS:
                return answer(agent, *options[1:])
    from lld_guard.cli import main as commands

    return commands.main()
