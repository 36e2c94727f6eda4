"""Picks the command, imports only that one, and turns every way of ending into an exit code."""

import argparse
import contextlib
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence

from lld_guard import __version__
from lld_guard.cli.entry import INTERRUPTED
from lld_guard.errors import ExitCode, GuardError
from lld_guard.redact import redact
from lld_guard.report.escape import terminal

# Each is a module of this package, with `configure(parser)`, `run(arguments)` and `EXAMPLES`.
COMMANDS = {
    "check": "check designs against the repository",
    "status": "show how far each plan has come",
    "summarize": "turn tool output into a short summary",
    "run": "run a command, and summarise its output if it fails",
    "explain": "say what a rule checks and how to satisfy it",
    "init": "add the workflow and settings to this repository",
    "hook": "answer a coding agent's hook, before anything is pushed",
    "new": "write the skeleton of a formal LLD",
    "stats": "show what the lineage teaches",
    "replay": "show what the bot would have done, taking each commit as a push",
    "demo": "watch the bot at work on a small example",
    "action": "the entry point in a GitHub workflow",
}
EPILOG = """\
examples:
  lld-guard demo                 see it work, with no setup
  lld-guard check --fix          check the designs you changed, and apply the certain fixes
  lld-guard run -- npm test      print only what failed

exit codes: 0 pass, 1 findings, 2 bad usage or settings, 3 breaker open, 4 could not check"""
PIPE_CLOSED = 141


def build_parser(command: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lld-guard",
        description="Check Low-Level Designs against the repository, stop loops, and summarise CI output.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"lld-guard {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, formatter_class=parser.formatter_class)
        if name == command:
            module = importlib.import_module(f"lld_guard.cli.{name}")
            subparser.description = module.__doc__
            subparser.epilog = f"examples:\n{module.EXAMPLES}"
            subparser.set_defaults(handler=module.run)
            module.configure(subparser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # An ASCII locale or a Windows code page must not break a report that quotes a document.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        arguments = build_parser(words[0] if words else None).parse_args(words or ["--help"])
        code = int(arguments.handler(arguments))
        sys.stdout.flush()
    except SystemExit as stop:
        # To an agent, exit code 2 from a hook means "go on working", which a typing error must not.
        return 1 if stop.code and words[:1] == ["hook"] else int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except GuardError as error:
        return _fail(str(error), error.exit_code)
    except OSError as error:
        return _end_quietly() if _is_closed_pipe(error) else _fail(str(error), ExitCode.COULD_NOT_CHECK)
    except Exception as error:
        if os.environ.get("LLD_GUARD_DEBUG"):
            raise
        hint = "This is a bug; LLD_GUARD_DEBUG=1 shows the traceback."
        return _fail(f"unexpected {type(error).__name__}: {error}\n{hint}", ExitCode.COULD_NOT_CHECK)
    return code


def _is_closed_pipe(error: OSError) -> bool:
    is_windows_form = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_windows_form


def _end_quietly() -> int:
    # Python flushes again on exit, and would complain then.
    with contextlib.suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return PIPE_CLOSED


def _fail(message: str, code: ExitCode) -> int:
    print(terminal(f"lld-guard: {redact(message)}"), file=sys.stderr)
    return code
