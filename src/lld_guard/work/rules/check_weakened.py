"""A change weakens a test or a check."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import unified_diff

from lld_guard.decoding import decode
from lld_guard.findings import CHECK_WEAKENED, Finding, PastError, Severity, fingerprint
from lld_guard.lld.judging import Judgement
from lld_guard.lld.profiles import Profile
from lld_guard.lld.rule import Page, Rule
from lld_guard.repo.proposal import Entry, Proposal, Unread
from lld_guard.repo.tree import name_in
from lld_guard.wording import listing, show
from lld_guard.work.weakening import RETIRED, WORD, Kind, Weakening, find_weakenings, is_watched, tools_in

MAX_FILES_COMPARED = 50
MAX_BYTES_COMPARED = 500_000
_GUIDANCE = "Undo this and fix the cause. If the change is meant, keep it and tell the reviewer why."


def check(proposal: Proposal, profile: Profile, earlier: Callable[[], Sequence[PastError]]) -> Judgement:
    """`earlier` gives the errors that this change has had. Only the settings make the rule an error."""
    if (level := profile.configured.get(RULE.code, "warning")) == "off":
        return Judgement("")
    patches, changes = dict(proposal.patches()), proposal.changes
    found = find_weakenings(patches, changes)
    if failed := earlier() if found else ():
        # A hunk need not show which test it lies in.
        paths = {each.path for each in found}
        edited = [c.path for c in changes if c.kind == "modify" and c.path in paths][:MAX_FILES_COMPARED]
        sides = (read(edited, MAX_BYTES_COMPARED) for read in (proposal.read_before, proposal.read))
        found = find_weakenings(patches | whole_patches(*sides), changes)
    # GitHub gives no diff for a file that is empty or only renamed, either.
    unread = [
        c.path
        for c in changes
        if patches.get(c.path, "") is None and is_watched(c.path)
        if c.kind == "modify" or (c.kind == "delete" and proposal.base.get(c.path, Entry("file")).size != 0)
    ]
    note = unread and f"No diff of {listing(unread)} is available, so it was not read for weakened checks."
    return Judgement("", list(_findings(found, Severity(level), failed)), notes=[note] if note else [])


def _findings(found: Sequence[Weakening], level: Severity, failed: Sequence[PastError]) -> Iterator[Finding]:
    notices: dict[tuple[str, Kind], list[Weakening]] = {}
    for each in found:
        has_failed = each.kind != RETIRED and any(answers(each, error) for error in failed)
        if has_failed or each.kind.severity is Severity.WARNING:
            yield _finding(each, level, " That failed earlier in this change." * has_failed)
        elif each.kind.severity:
            notices.setdefault((each.path, each.kind), []).append(each)
    for first, *more in notices.values():
        yield _finding(first, Severity.NOTICE, f" The file has {len(more):,} more like it." * bool(more))


def _finding(each: Weakening, severity: Severity, remark: str) -> Finding:
    subject = f"The {each.kind.target} {show(each.subject)}" if each.subject else "A test in this file"
    key = fingerprint(RULE.code, each.path, each.subject, each.kind.words)
    message = f"{subject} {each.kind.words}.{remark}"
    return Finding(RULE.code, severity, message, key, _GUIDANCE, each.path, each.line)


def answers(each: Weakening, error: PastError) -> bool:
    """Whether it could make this error go away."""
    test, file, name, target = error.test or "", error.file or "", name_in(each.path), each.kind.target
    tool = "test" if test else "lint" if tools_in(error.tool) == {"lint"} else ""
    if target == "test":
        is_its_file = name == name_in(file) or name.partition(".")[0] in WORD.findall(test)
        title = re.escape(each.subject).replace(r"\ ", "[ _]")
        is_named = re.search(rf"(?<!\w){title}(?!\w)", test) if title else is_its_file
        return bool(test and is_named and (is_its_file or not re.search(r"\.\w+::", test)))
    if target == "comment":
        is_there = not each.scope or error.line in each.scope or error.code in WORD.findall(each.subject)
        return not test and each.path == file and is_there
    if target == "step":
        return not (tool and each.scope) or tool in each.scope
    if target == "threshold":
        return not test and (tool == "lint") == bool(each.scope)
    names = {*WORD.findall(f"{test} {file} {error.code}"), error.code.rstrip("0123456789")}
    is_named = not (names - {"py", "js", "ts", "test", "tests"}).isdisjoint(each.scope)
    return is_named or (not test and (error.tool == "coverage" or not each.scope))


def whole_patches(
    before: Mapping[str, bytes | Unread], after: Mapping[str, bytes | Unread]
) -> dict[str, str]:
    """Patches that show every line, for the files that are not too large."""
    patches = {}
    for path, sides in ((path, (before[path], after[path])) for path in after):
        if Unread("too-large") not in sides:
            old, new = (decode(each).text.split("\n") if isinstance(each, bytes) else [] for each in sides)
            patches[path] = "\n".join([*unified_diff(old, new, n=MAX_BYTES_COMPARED, lineterm="")][2:])
    return patches


RULE: Rule[None] = Rule(
    CHECK_WEAKENED,
    Severity.WARNING,
    Page(
        summary="A change, with or without a design, skips a test or lets a check pass more easily.",
        why="Green must be earned. It warns when an existing test no longer runs or cannot fail, a threshold "
        "is lowered, or a step that tests or lints may fail. Removed or loosened tests, conditional skips, "
        "dropped or narrowed steps and looser settings are notices, unless that test or check failed "
        "earlier in the change. It reads Python, TypeScript, JavaScript, Go, Rust, Java, Kotlin, C# and "
        "Ruby. `strict` does not make it an error; `rules` does.",
    ),
)
