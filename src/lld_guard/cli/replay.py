"""Show what the bot would have done on a pull request, taking each commit as a push. Nothing is written."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lld_guard.checker.settings import check_settings
from lld_guard.cli import output
from lld_guard.cli.naming import nothing_matches
from lld_guard.config.loading import load_settings
from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError, ExitCode, UsageError
from lld_guard.findings import plural, quote
from lld_guard.git import commands as git
from lld_guard.hosts.local import LocalHost
from lld_guard.redact import redact
from lld_guard.report import escape, json_format
from lld_guard.report.formats import Style, render
from lld_guard.report.model import Status
from lld_guard.report.view import headline
from lld_guard.review.replay import Push, replay

EXAMPLES = """\
  lld-guard replay main..HEAD                      this branch, commit by commit
  lld-guard replay main..feature --format markdown  the comments that it would have got
  lld-guard replay HEAD~50..HEAD --config new.yml   what those settings would have said"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("range", metavar="BASE..HEAD", help="the commits; settings are read from BASE")
    parser.add_argument("--config", type=Path, metavar="FILE", help="settings to preview, in place of BASE's")
    output.add_arguments(parser, ("text", "json", "markdown"))


def run(arguments: argparse.Namespace) -> int:
    base, dots, head = arguments.range.replace("...", "..").partition("..")
    if not base or not dots:
        raise UsageError(
            f"give the commits as BASE..HEAD, for example main..HEAD, not {quote(arguments.range)}"
        )
    root = git.find_root(Path.cwd())
    if root is None:
        raise CouldNotCheckError("there is no git repository here to replay")
    settings = load_settings(arguments.config, root, check_settings) if arguments.config else None
    commits = git.commits_between(root, base, head or "HEAD")
    host = LocalHost(root, base, git.current_branch(root) if head in ("", "HEAD") else head)
    pushes = []
    with output.progress(len(commits), "commit") as show:
        for push in replay(host, commits, settings):
            pushes.append(replace(push, subject=redact(push.subject)))
            show(len(pushes))

    if arguments.format == "json":
        reports = [json_format.to_json(push.report) | {"sha": push.sha} for push in pushes]
        print(json_format.dump({"version": json_format.VERSION, "pushes": reports}), end="")
    elif not pushes:
        print(escape.terminal(f"There are no commits in {arguments.range}."))
    else:
        style = Style(output.wants_colour(), arguments.all)
        for number, push in enumerate(pushes, 1):
            lines = _markdown(number, push) if arguments.format == "markdown" else _text(number, push, style)
            print("\n".join(lines), end="\n\n")
    if pushes and all(push.report.status is Status.SKIPPED for push in pushes):
        print(escape.terminal(_why_nothing(settings, base)), file=sys.stderr)
    return pushes[-1].report.exit_code if pushes else ExitCode.PASS


def _why_nothing(settings: Settings | None, base: str) -> str:
    if settings:
        return nothing_matches(settings, "changes in these commits")
    return (
        f"These commits change no file that the settings at {quote(base)} select. "
        "To preview other settings, add `--config FILE`."
    )


def verdict_line(push: Push) -> str:
    verdict = push.report.verdict
    status, title = push.report.status, headline(push.report)
    parts = [f"{status}: {title.removeprefix('Passed: ')}"]
    if verdict and verdict.attempt:
        parts.append(f"attempt {verdict.attempt}")
    if verdict and verdict.reason:
        parts.append(f"breaker open ({verdict.reason})")
    return ", ".join(parts)


def label_changes(push: Push) -> list[str]:
    added = [f"added the label {label}" for label in push.labels_added]
    return added + [f"removed the label {label}" for label in push.labels_removed]


def _text(number: int, push: Push, style: Style) -> Iterator[str]:
    yield escape.terminal(f"=== Push {number}, {push.sha[:7]} {push.subject}\n{verdict_line(push)}")
    if push.report.findings or push.report.error:
        yield "\n" + render(push.report, "text", style).rstrip()
    done = [f"{verb} a comment" for verb, _ in push.comments] + label_changes(push)
    done += [f"suggested {plural(len(push.suggestions), 'fix', 'fixes')}"] if push.suggestions else []
    done += [f"committed {path}" for path in push.files]
    if done:
        yield escape.terminal("\nThe bot would have:\n" + "\n".join(f"  {each}" for each in done))


def _markdown(number: int, push: Push) -> Iterator[str]:
    yield f"## Push {number}, `{push.sha[:7]}`: {escape.text(push.subject)}\n"
    yield escape.text("; ".join([verdict_line(push), *label_changes(push)]))
    for _, text in push.comments:
        yield f"\n---\n\n{escape.terminal(text)}"
