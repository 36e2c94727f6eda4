"""What a hook does once a design may be concerned. Each conversation answers for its own designs."""

import json
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lld_guard.agents import sieve
from lld_guard.agents.agent import Agent, Edit, Event, Json, Plan, Stop, tell_user
from lld_guard.agents.conversations import Conversation, Conversations
from lld_guard.agents.designs import Checkout
from lld_guard.errors import UsageError
from lld_guard.findings import UNEARNED, Finding, Severity, plural, quote
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.lld.select.selection import MARKDOWN
from lld_guard.report.model import Report

# Codex shows about 2,500 tokens of a reply, and the others 10,000 characters.
_REPLY_BYTES = 8_000
_FACTS_SHOWN = 3
# An agent ends a hook after a minute, and Claude Code does so without a word.
MAX_SECONDS = 55
_PLAN_AGAIN = {"prompt.txt.j2": "{% block recheck %}Then present the plan again.{% endblock %}"}
_ESCAPED = (
    "Your tools turn the angle brackets and ampersands of this message into XML entities. "
    "In a file, write the characters themselves."
)
_GAVE_UP = "gave up on "
# Agents tick a task, and list a file, before they write the code.
_ONLY_AT_A_STOP = (*UNEARNED, "change-unmade")


@contextmanager
def time_limit(agent: Agent) -> Iterator[None]:
    def give_up() -> None:
        reply = tell_user(agent, f"nothing was checked within {MAX_SECONDS} seconds. Run `lld-guard check`.")
        print(json.dumps(reply), flush=True)
        os._exit(0)

    timer = threading.Timer(MAX_SECONDS, give_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


class Hook:
    def __init__(
        self,
        agent: Agent,
        conversation_id: str,
        folders: Sequence[str],
        base: str | None,
        *,
        needs_designs: bool,
    ) -> None:
        """With `needs_designs`, weakened checks are not looked for in a repository that has no design."""
        self._needs_designs = needs_designs
        self._agent, self._id, self._folders, self._base = agent, conversation_id, folders, base
        self._roots = list(dict.fromkeys(filter(None, map(sieve.find_checkout, folders))))

    def home(self) -> str | None:
        """A checkout that the conversation works in."""
        return next(self._all_roots(), None)

    def at_start(self) -> Json:
        for root in self._roots if self._id else ():
            checkout = Checkout(root, self._base)
            failing = {each.file for each in checkout.check(checkout.changed, {}) if _is_error(each)}
            hashes = {path: checkout.hash_of(path) for path in failing if path}
            weakened = checkout.weakened_checks(needs_designs=False)
            Conversations(root, self._id).record_start(root, hashes, [*map(_key, weakened)])
        return {}

    def after_edit(self, edited: Mapping[str, Sequence[str]], *, is_delegated: bool) -> Json:
        """The errors of the designs among the `edited` files of each checkout, and their new warnings."""
        reports = [
            report
            for root, files in edited.items()
            if (report := self._after_edit(Checkout(root, self._base), files, is_delegated))
        ]
        prompts = [self._prompt(report, Edit, _REPLY_BYTES // len(reports)) for report in reports]
        has_errors = any(report.count(Severity.ERROR) for report in reports)
        text = "\n".join(["lld-guard checked the saved edit.", *prompts])
        return self._agent.after_edit(text, has_errors=has_errors) if reports else {}

    def _after_edit(self, checkout: Checkout, files: Sequence[str], is_delegated: bool) -> Report | None:
        try:
            designs = dict.fromkeys(checkout.designs_among(files), checkout.head)
        except UsageError:
            if any(file.lower().endswith(MARKDOWN) for file in files):
                raise
            return None
        if not designs:
            return None
        for home in self._roots if self._id and checkout.root not in self._roots else ():
            with Conversations(home, self._id).changing() as conversation:
                conversation.elsewhere = list(dict.fromkeys([*conversation.elsewhere, checkout.root]))
        found = checkout.check([path for path in designs if path in checkout.changed], designs)
        found = [each for each in found if each.code not in _ONLY_AT_A_STOP]
        with Conversations(checkout.root, self._id).changing() as conversation:
            # With no id, all conversations look alike, so none is said to own a design.
            if self._id:
                conversation.edited[checkout.root] = designs | conversation.edited.get(checkout.root, {})
                conversation.is_main |= not is_delegated
            told = [*filter(_is_error, found), *_new_warnings(found, conversation)]
        return checkout.report(told, "warning") if told else None

    def at_stop(self) -> Json:
        messages: list[str] = []
        checkouts = (Checkout(root, self._base) for root in dict.fromkeys(self._all_roots()))
        refusal: Json = next(filter(None, (self._at_stop(each, messages) for each in checkouts)), {})
        return refusal | self._tell("\n".join(messages))

    def _all_roots(self) -> Iterator[str]:
        # An agent may be started in a folder that only holds checkouts.
        inside = (each.parent for folder in self._folders for each in Path(folder).glob("*/.git"))
        for root in self._roots or [str(each.resolve()) for each in inside if self._id]:
            conversation = Conversations(root, self._id).own
            named = (*[root] * bool(self._roots), *conversation.edited, *conversation.elsewhere)
            yield from (each for each in named if Path(each, ".git").exists())

    def _at_stop(self, checkout: Checkout, messages: list[str]) -> Json:
        """Adds to `messages` what the person should know if the agent may stop."""
        root, conversations = checkout.root, Conversations(checkout.root, self._id)
        own = conversations.own
        edited, before = own.edited.get(root, {}), own.failing_before.get(root, {})
        excused = conversations.edited_by_others(root) if self._id else set()
        excused |= {path for path, content in before.items() if checkout.hash_of(path) == content}
        found = checkout.check(
            [path for path in checkout.changed if path in edited or path not in excused], edited
        )
        report, was_open = self._count_attempt(checkout, checkout.report(found), "stop")
        if report.blocking and was_open:
            with conversations.changing() as conversation:
                if conversation.hear(_GAVE_UP + _key(each) for each in report.blocking):
                    messages.append(_still_failing(report))
        elif report.blocking and not report.verdict:
            # With no count of the attempts, nothing would end a loop.
            messages.append(f"a design fails, as `{report.recheck}` shows. {report.notes[-1]}")
        elif report.verdict and report.verdict.reason:
            # The person is told at the next stop, which ends the turn, even if the breaker was open before.
            with conversations.changing() as conversation:
                conversation.heard = [key for key in conversation.heard if not key.startswith(_GAVE_UP)]
            return self._agent.hand_over(self._prompt(report, Stop))
        elif report.blocking:
            return self._agent.send_back(self._prompt(report, Stop))
        elif doubts := self._new_doubts(checkout, found):
            return self._agent.send_back(self._prompt(checkout.report(doubts, "warning"), Stop))
        elif checkout.may_hide_designs and not edited:
            messages.append(f"committed designs were not checked, since {checkout.worktree.why_base_unknown}")
        if notes := [*checkout.notes, *checkout.unticked]:
            with conversations.changing() as conversation:
                messages += conversation.hear(notes)
        return {}

    def _new_doubts(self, checkout: Checkout, found: Sequence[Finding]) -> list[Finding]:
        """Only a person can accept a weakened check, so even as an error it sends the agent back once."""
        found = [*found, *checkout.weakened_checks(needs_designs=self._needs_designs)]
        doubts = {_key(f): f for f in found if f.code in UNEARNED and f.severity is not Severity.NOTICE}
        if not doubts:
            return []
        with Conversations(checkout.root, self._id).changing() as conversation:
            return [doubts[key] for key in conversation.hear(doubts)]

    def after_draft(self, path: str) -> Json:
        """This is the last moment at which Claude Code shows the person a message before its dialog."""
        if not self._roots:
            return {}
        checkout = Checkout(self._roots[0], self._base)
        report = checkout.report(checkout.check_plan(_saved(Path(path))), "warning")
        return self._tell(_warning(report, checkout.notes))

    def before_approval(self, plan: Plan) -> Json:
        text = plan.text.encode(errors="replace") or _saved(Path(plan.path))
        if plan.path and not text:
            return self._tell(f"nothing was checked: there is no plan in {quote(plan.path)}.")
        if not (self._roots and text):
            return {}
        checkout = Checkout(self._roots[0], self._base)
        found = [replace(each, file=plan.path or each.file) for each in checkout.check_plan(text)]
        report, _ = self._count_attempt(checkout, checkout.report(found), "plan")
        told = replace(report, fail_on="warning")
        warning = _warning(told, checkout.notes)
        if report.blocking and report.verdict and not report.verdict.reason:
            return self._agent.deny_plan(self._prompt(told, Plan), warning)
        # A warning denies nothing, but the person who approves the plan should know of it.
        has_only_warnings = told.blocking and not report.blocking
        remark = self._agent.remark_on_plan(self._prompt(told, Plan)) if has_only_warnings else {}
        return self._tell(warning) | remark

    def _tell(self, message: str) -> Json:
        return tell_user(self._agent, message) if message else {}

    def _prompt(self, report: Report, event: type[Event], max_bytes: int = _REPLY_BYTES) -> str:
        from lld_guard.report.pages import Pages
        from lld_guard.report.view import Context

        pages = Pages(_PLAN_AGAIN) if event is Plan else Pages()
        texts = (each.message + each.guidance + each.replacement for each in report.blocking)
        if event not in self._agent.escapes_at or not any(map(_has_markup, texts)):
            return pages.prompt(report, Context(), max_bytes)
        # A text that arrives altered must not be offered for pasting.
        safe = (replace(f, replacement="") if _has_markup(f.replacement) else f for f in report.findings)
        return f"{_ESCAPED}\n{pages.prompt(replace(report, findings=tuple(safe)), Context(), max_bytes)}"

    def _count_attempt(self, checkout: Checkout, report: Report, kind: str) -> tuple[Report, bool]:
        """Also says whether the breaker was open already, and nothing was counted."""
        file = Conversations(checkout.root, self._id).attempts_file(checkout.root, kind)
        has_own_file = bool(self._id) or kind == "plan"
        if not report.blocking and has_own_file:
            file.unlink(missing_ok=True)
            return report, False
        from lld_guard.lineage.tracker import Tracker

        tracker = Tracker.of_checkout(Path(checkout.root), "design", file if has_own_file else None)
        if report.blocking and tracker.is_open():
            return report, True
        # Lineage would go into the work tree.
        return tracker.track(report, replace(checkout.settings, lineage="off")), False


def _is_error(finding: Finding) -> bool:
    return finding.severity is Severity.ERROR


def _key(finding: Finding) -> str:
    return f"{finding.file} {finding.fingerprint}"


def _new_warnings(findings: Sequence[Finding], conversation: Conversation) -> list[Finding]:
    """They count as heard from now on."""
    warnings = {_key(each): each for each in findings if each.severity is Severity.WARNING}
    return [warnings[key] for key in conversation.hear(warnings)]


def _saved(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _has_markup(text: str) -> bool:
    return any(character in text for character in "<>&")


def _warning(report: Report, notes: Sequence[str]) -> str:
    """For the person who is to approve a plan. Empty if it is sound and was checked whole."""
    facts = [each.message for each in report.blocking]
    if more := facts[_FACTS_SHOWN:]:
        facts[_FACTS_SHOWN:] = [f"And {len(more):,} more."]
    lead = "this plan has errors:" if report.count(Severity.ERROR) else "this plan may be wrong:"
    return " ".join([lead, *facts, *notes] if facts else notes)


def _still_failing(report: Report) -> str:
    return (
        f"the agent could not fix {plural(len(report.blocking), 'error')} in a design, so it may stop "
        f"and ask you. `{report.recheck}` shows what fails. The agent gets fresh attempts once the design "
        "has passed, or after `lld-guard check --reset`."
    )
