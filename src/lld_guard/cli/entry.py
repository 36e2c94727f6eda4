"""Where the program starts. A hook runs after every edit, so it does not wait for the parser of arguments."""

import sys

INTERRUPTED = 130


def main() -> int:
    try:
        return _run(sys.argv[1:])
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(words: list[str]) -> int:
    import gc

    # Most of what a run makes is needed until its end, so frequent searches for garbage only cost time.
    gc.set_threshold(300_000)
    code = _answer_hook(words)
    if code is None:
        from lld_guard.cli import main as commands

        code = commands.main()
    gc.freeze()  # Python would search once more on its way out.
    return code


def _answer_hook(words: list[str]) -> int | None:
    match [word for word in words if word != "--user"]:
        case ["hook", agent, *options] if not options or (len(options) == 2 and options[0] == "--base"):
            from lld_guard.agents.hook import AGENTS, answer

            if agent in AGENTS:
                return answer(agent, *options[1:], is_users="--user" in words)
    return None
