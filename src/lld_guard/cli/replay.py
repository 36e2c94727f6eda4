"""Show what the bot would have done on a pull request, taking each commit as a push. Nothing is written.

With --each, each commit is its own pull request, under this checkout's settings, and it exits with 0.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lld_guard.checker.settings import check_settings, read_settings
from lld_guard.cli import output
from lld_guard.cli.naming import nothing_matches
from lld_guard.config.loading import load_settings
from lld_guard.config.settings import Settings
from lld_guard.errors import CouldNotCheckError, ExitCode, UsageError
from lld_guard.findings import CHECK_WEAKENED, Finding, Severity, plural, quote
from lld_guard.git import commands as git
from lld_guard.git.worktree import open_worktree
from lld_guard.hosts.local import LocalHost
from lld_guard.redact import redact
from lld_guard.report import escape, json_format
from lld_guard.report.formats import Style, render
from lld_guard.report.view import headline
from lld_guard.results import DocumentResult
from lld_guard.review.replay import Push, replay, replay_each
from lld_guard.wording import shorten

EXAMPLES = """\
  lld-guard replay --each HEAD~50..HEAD            the last 50 changes, each as a pull request
  lld-guard replay main..HEAD                      this branch, commit by commit
  lld-guard replay main..feature --format markdown  the comments that it would have got
  lld-guard replay main..HEAD --config new.yml      what those settings would have said"""
_RULES_NAMED = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("range", metavar="BASE..HEAD", help="the commits; settings are read from BASE")
    parser.add_argument("--each", action="store_true", help="judge each first-parent commit on its own")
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
    head = head or "HEAD"
    settings: Settings | None
    if arguments.each:
        settings = read_settings(open_worktree(root, "HEAD"), arguments.config)
        commits = _changes(root, base, head)
        replayed = replay_each(LocalHost(root, head), commits, settings)
    else:
        settings = load_settings(arguments.config, root, check_settings) if arguments.config else None
        commits = git.commits_between(root, base, head)
        host = LocalHost(root, base, git.current_branch(root) if head == "HEAD" else head)
        replayed = replay(host, commits, settings)
    pushes = []
    with output.progress(len(commits), "commit") as show:
        for push in replayed:
            pushes.append(replace(push, subject=redact(push.subject)))
            show(len(pushes))

    if arguments.format == "json":
        reports = [json_format.to_json(push.report) | {"sha": push.sha} for push in pushes]
        print(json_format.dump({"version": json_format.VERSION, "pushes": reports}), end="")
    elif not pushes:
        print(escape.terminal(f"There are no commits in {arguments.range}."))
    elif arguments.each:
        lines = _survey(pushes, show_all=arguments.all)
        is_text = arguments.format == "text"
        print("\n".join(escape.terminal(x) if is_text else x and f"- {escape.text(x)}" for x in lines))
    else:
        style = Style(output.wants_colour(), arguments.all)
        for number, push in enumerate(pushes, 1):
            lines = _markdown(number, push) if arguments.format == "markdown" else _text(number, push, style)
            print("\n".join(lines), end="\n\n")
    if pushes and not any(push.report.error or _documents(push) for push in pushes):
        print(escape.terminal(_why_nothing(settings, base)), file=sys.stderr)
    return pushes[-1].report.exit_code if pushes and not arguments.each else ExitCode.PASS


def _changes(root: Path, base: str, head: str) -> list[str]:
    """`HEAD~50` may lie before the first commit of a young repository or a shallow clone."""
    start = re.fullmatch(r"(.+)~\d+", base)
    if not start or git.find_commit(root, base) or not git.find_commit(root, start[1]):
        return git.commits_between(root, base, head)
    return git.run(root, "rev-list", "--first-parent", "--reverse", git.resolve(root, head)).decode().split()


def _survey(pushes: Sequence[Push], *, show_all: bool) -> Iterator[str]:
    """A line for each change that would have been remarked on, and then the totals."""
    rules: Counter[str] = Counter()
    outcomes: Counter[str] = Counter()
    for push in pushes:
        found = [each for each in push.report.findings if each.severity is not Severity.NOTICE]
        outcome = "not checked" if push.report.error else "blocked" if push.report.blocking else "warned"
        outcome = outcome if found or push.report.error else "passed"
        more = f" (and {len(found) - 1:,} more; see --all)" if found[1:] and not show_all else ""
        start = f"{push.sha[:7]} {outcome:<7} {shorten(push.subject, 40):<40}"
        said = map(_in_one_line, push.report.findings if show_all else found[:1])
        yield from (f"{start}  {text}{more}" for text in ([push.report.error] if push.report.error else said))
        outcomes[outcome] += 1
        rules.update({each.code for each in found})
    weakened = sum(any(each.code == CHECK_WEAKENED for each in push.report.findings) for push in pushes)
    planned = [documents for push in pushes if (documents := _documents(push))]
    ticks = Counter(tick.verdict for documents in planned for each in documents for tick in each.ticks)
    yield from [""] * (show_all or outcomes["passed"] < len(pushes))
    yield (
        f"{plural(len(pushes), 'change')}, {len(planned):,} with a plan: "
        f"{outcomes['blocked']:,} blocked, {outcomes['warned']:,} with only warnings"
        + (f", {outcomes['not checked']:,} not checked." if outcomes["not checked"] else ".")
    )
    yield (
        f"Ticks: {ticks['shown']:,} shown, {ticks['undone']:,} undone, {ticks['unverified']:,} unverified."
        + " (The code matches the task, contradicts it, or does neither.)" * bool(ticks)
    )
    slight = weakened - rules[CHECK_WEAKENED]
    notices = f" --all also shows the notices of {plural(slight, 'other')}." if slight else ""
    yield f"Weakened checks: in {plural(rules[CHECK_WEAKENED], 'change')}.{notices}"
    if rules:
        loudest = ", ".join(f"{quote(code)} {count:,}" for code, count in rules.most_common(_RULES_NAMED))
        yield f"Rules that spoke most, by changes: {loudest}."


def _documents(push: Push) -> Sequence[DocumentResult]:
    return push.report.design.documents if push.report.design else ()


def _in_one_line(finding: Finding) -> str:
    place = f" in {quote(f'{finding.file}:{finding.line or 1}')}" if finding.file else ""
    return f"{finding.code}{' (notice)' * (finding.severity is Severity.NOTICE)}{place}: {finding.message}"


def _why_nothing(settings: Settings | None, base: str) -> str:
    if settings:
        advice = "Try more commits, or `lld-guard init`, which looks in other places."
        return f"{nothing_matches(settings, 'changes in these commits')} {advice}"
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
