"""Show what the lineage teaches: the commonest errors, how fast they get fixed, loops and waivers."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from pathlib import Path

from lld_guard.cli import output
from lld_guard.errors import ExitCode
from lld_guard.git.worktree import open_worktree
from lld_guard.redact import redacted
from lld_guard.repo.tree import Tree
from lld_guard.report import escape, json_format
from lld_guard.stats.figures import Figures, count
from lld_guard.stats.formats import as_markdown, as_text
from lld_guard.stats.records import assemble
from lld_guard.stats.sections import sections, skip_notes
from lld_guard.stats.sources import File, Sources, named_source, usual_sources

EXAMPLES = """\
  lld-guard stats                                  the lineage branch, and docs/lineage
  lld-guard stats --since 14d                      the last two weeks
  lld-guard stats --format markdown > lessons.md   with charts that GitHub draws
  lld-guard stats --hints >> AGENTS.md             so that the next first draft passes"""


def configure(parser: argparse.ArgumentParser) -> None:
    add, usual = parser.add_argument, "the branch lld-guard/lineage, and docs/lineage"
    add("sources", metavar="SOURCE", nargs="*", help=f"a folder or a revision to read (default: {usual})")
    add("--hints", action="store_true", help="print a short note for AGENTS.md or a drafting prompt instead")
    add("--since", type=_day, metavar="DAY", help="count only from this day, as 2026-03-01, 14d or 4w")
    output.add_arguments(parser, ("text", "json", "markdown"))


def _day(text: str) -> date:
    if ago := re.fullmatch(r"(\d{1,4}) ?(d|w)(?:ays?|eeks?)?(?: ago)?", text.strip().lower()):
        return datetime.now(UTC).date() - timedelta(int(ago[1]) * (7 if ago[2] == "w" else 1))
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is no day; write it as 2026-03-01, 14d or 4w") from None


def run(arguments: argparse.Namespace) -> int:
    here, since = Path.cwd(), arguments.since
    named = {name: named_source(here, name, since) for name in arguments.sources}
    sources, notes = (named, []) if named else usual_sources(here, since)
    with output.progress(None, " files") as show:
        lineage = assemble(_files(sources, show))
    if since:
        lineage.flakes = [flake for flake in lineage.flakes if flake.day >= since.isoformat()]
        notes = [f"Only records since {since} are counted.", *notes]
    figures = redacted(count(lineage, list(sources), notes))

    if arguments.hints:
        _print_hints(figures, here, arguments)
    elif arguments.format == "json":
        _print_json(asdict(figures))
    elif arguments.format == "markdown":
        print(as_markdown(sections(figures, show_all=arguments.all)))
    else:
        print(as_text(sections(figures, show_all=arguments.all), colour=output.wants_colour()))
    return ExitCode.PASS


def _files(sources: Sources, show: Callable[[int], None]) -> Iterator[File]:
    for done, file in enumerate(chain.from_iterable(sources.values())):
        show(done)
        yield file


def _print_hints(figures: Figures, here: Path, arguments: argparse.Namespace) -> None:
    from lld_guard.stats import hints

    block = hints.render(figures, Tree({}, open_worktree(here).paths()))
    # Standard output goes into a file that agents read, so remarks for the user go elsewhere.
    for note in (*figures.notes, *skip_notes(figures, show_all=arguments.all)):
        print(escape.terminal(note), file=sys.stderr)
    if arguments.format == "json":
        _print_json({"hints": block})
    else:
        print(block)


def _print_json(content: dict[str, object]) -> None:
    print(json_format.dump({"version": json_format.VERSION} | content), end="")
