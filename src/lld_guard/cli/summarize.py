"""Turn the output of compilers, linters and test runners into a short summary of what failed."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lld_guard.cli import log_options, output
from lld_guard.errors import UsageError
from lld_guard.logs.input.reading import BLOCK, file_source
from lld_guard.logs.results import Source
from lld_guard.report.model import Report

EXAMPLES = """\
  npm test 2>&1 | lld-guard summarize
  lld-guard summarize build.log junit.xml --exit-code 1
  lld-guard summarize job.log --root packages/web --format json"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("logs", nargs="*", metavar="LOG", help="logs or reports; none, or -, reads standard input")
    add("--root", default=".", metavar="DIR", help="the directory the tool ran in; need not exist")
    add("--exit-code", type=int, metavar="N", help="the tool's exit code; without it, the output decides")
    log_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    names = list(dict.fromkeys(arguments.logs or ["-"]))
    if not arguments.logs and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("name a log, or pipe a command's output in: npm test 2>&1 | lld-guard summarize")
    failed = None if arguments.exit_code is None else arguments.exit_code != 0

    def make_report() -> Report:
        summarizer = log_options.Summarizer(arguments, arguments.root)
        total = sum(Path(name).stat().st_size for name in names if Path(name).is_file())
        with output.progress(total or None, "B") as show:
            return Report.of(summarizer.summarize(_sources(names, show), arguments.name, failed))

    return output.reporting(arguments, make_report)


def _sources(names: Iterable[str], show: Callable[[int], None]) -> Iterator[Source]:
    done = 0

    def counted(chunks: Iterable[bytes]) -> Iterator[bytes]:
        nonlocal done
        for chunk in chunks:
            done += len(chunk)
            show(done)
            yield chunk

    for name in names:
        if name == "-":
            source = Source("standard input", iter(lambda: sys.stdin.buffer.read(BLOCK), b""))
        else:
            source = file_source(Path(name))
        yield replace(source, chunks=counted(source.chunks))
