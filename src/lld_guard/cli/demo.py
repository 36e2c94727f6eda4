"""Build a small repository in a temporary folder, and replay an agent's pushes through the real pipeline."""

import argparse
import os
import tempfile
import textwrap
from pathlib import Path

from lld_guard.cli import output
from lld_guard.cli.replay import label_changes, verdict_line
from lld_guard.demo import play
from lld_guard.errors import ExitCode
from lld_guard.findings import Severity
from lld_guard.report.formats import Style, render
from lld_guard.review.conversation import visible_text
from lld_guard.review.replay import Push

EXAMPLES = "  lld-guard demo | less"


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(arguments: argparse.Namespace) -> int:
    # Inside a git hook, these would point every git command at the user's own repository.
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[name]
    style = Style(output.wants_colour())
    with tempfile.TemporaryDirectory(prefix="lld-guard-demo-", ignore_cleanup_errors=True) as folder:
        pushes = play(Path(folder))
    print(
        "An agent opens a pull request with a design. This is what lld-guard posts and commits for each push."
    )
    for number, push in enumerate(pushes, 1):
        title = f"━━━ Push {number}: {push.subject}"
        print(f"\n\x1b[1m{title}\x1b[0m" if style.colour else f"\n{title}")
        _show(push, style, is_first=number == 1)
    print("\nNext: `lld-guard init` sets this up in your repository, and `lld-guard check` runs it locally.")
    return ExitCode.PASS


def _show(push: Push, style: Style, *, is_first: bool) -> None:
    print("; ".join([verdict_line(push), *label_changes(push)]))
    for verb, text in push.comments:
        heading, errors, _ = text.partition("\n- ")
        is_repeat = push.report.blocking and errors and verb == "edited" and "**new**" not in text
        _box(f"Comment {verb}", f"{heading}\n[the same errors follow]" if is_repeat else text)
    for suggestion in push.suggestions:
        _box(f"Suggestion on {suggestion.path}:{suggestion.end}", visible_text(suggestion.body))
    if push.report.count(Severity.WARNING) and not push.report.blocking:
        _box("The check run", render(push.report, "text", style))
    for path, text in push.files.items():
        if is_first and path.endswith(".md"):
            _box(f"Lineage committed: {path}", text)
        else:
            print(f"\nLineage committed: {path}", end="")
    print()


def _box(title: str, text: str) -> None:
    print(f"\n┌ {title}\n{textwrap.indent(text.strip(), '│ ', lambda line: True)}\n└")
