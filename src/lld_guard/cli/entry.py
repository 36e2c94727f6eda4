"""Where the program starts. A hook runs after every edit, so it does not wait for the parser of arguments."""

import sys


def main() -> int:
    match sys.argv[1:]:
        case ["hook", agent, *options] if not options or (len(options) == 2 and options[0] == "--base"):
            from lld_guard.agents.hook import answer
            from lld_guard.agents.registry import AGENTS

            if agent in AGENTS:
                return answer(agent, *options[1:])
    import gc

    from lld_guard.cli import main as commands

    # Most of what a run makes is needed until its end, so frequent searches for garbage only cost time.
    gc.set_threshold(50_000)
    code = commands.main()
    gc.freeze()  # Python would search once more on its way out.
    return code
