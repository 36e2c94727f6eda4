"""Where the history and the lineage are kept, and what they survive."""

import json
import re

import pytest

from lld_guard.breaker.history import Attempt, History
from lld_guard.findings import Waiver
from lld_guard.review.conversation import state_line
from lld_guard.state.codec import encode
from lld_guard.state.model import Decisions, State
from tests.support.bot import GOOD, LINEAGE, SETTINGS, VERDICT, missing, ours, shown, sticky
from tests.support.designs import LLD

WAIVED = State(
    revision=99, decisions=Decisions(10**9, waivers=(Waiver("path-missing", None, "no", "admin"),))
)


def set_state(comment, text):
    comment.edit(re.sub(r"<!-- lld-guard:state .*", lambda _: text, comment.body))


def drafts(bot, ref=LINEAGE):
    return sorted(re.search(r"draft(\d+)", name)[1] for name in bot.lineage(ref) if name.endswith(".md"))


@pytest.mark.parametrize("mode", ["branch", "pr"])
def test_history_is_rebuilt_when_the_comment_is_deleted(bot, mode):
    pull, _ = bot.open(missing("a"), lineage=mode)
    bot.push(pull, lineage=mode)
    pull.comments.clear()
    assert bot.push(pull, lineage=mode).verdict == ("needs-human", 3, "repetition")
    assert drafts(bot, LINEAGE if mode == "branch" else pull.branch) == ["001", "002", "003"]


@pytest.mark.parametrize("mode", ["branch", "pr"])
def test_decisions_are_rebuilt_too_and_not_applied_again(bot, mode):
    bot.github.commit({SETTINGS: f"lineage: {mode}\n"})
    pull = bot.loop(missing("a", "b"))
    bot.say(pull, "/lld-guard waive path-missing shop/a_unheard_of.py why\n/lld-guard reset")
    bot.push(pull)
    pull.comments.remove(sticky(pull))
    run = bot.push(pull)
    assert (run.verdict, len(run.codes)) == (("fail", 2, ""), 1)


def test_a_rebuilt_history_is_found_behind_other_pull_requests_records(bot):
    pull = bot.loop()
    for number in range(120):
        bot.github.commit({f"docs/lineage/active/9-lld/{number}.md": "x"}, branch=LINEAGE)
    pull.comments.clear()
    bot.push(pull, GOOD)
    assert pull.labels == []


@pytest.mark.parametrize(
    "damage",
    [
        "",
        "<!-- lld-guard:state v1:AAAA -->",
        "<!-- lld-guard:state ? -->",
        f"<!-- lld-guard:state v1:{'A' * 50_000} -->",
    ],
    ids=["removed", "garbled", "unversioned", "oversized"],
)
@pytest.mark.parametrize(
    ("mode", "attempt", "note"), [("branch", 2, "was rebuilt"), ("off", 1, "starts afresh")]
)
def test_a_damaged_state_never_crashes_or_passes(bot, damage, mode, attempt, note):
    pull, _ = bot.open(missing("a"), lineage=mode)
    set_state(sticky(pull), damage)
    assert bot.push(pull, lineage=mode).verdict == ("fail", attempt, "")
    assert note in shown(sticky(pull))


def test_a_state_survives_an_edit_in_the_browser(bot):
    pull, _ = bot.open(missing("a"), lineage="off")
    sticky(pull).edit(sticky(pull).body.replace("\n", "\r\n") + "\r\n")
    assert bot.push(pull, lineage="off").outputs["attempt"] == "2"


def test_a_state_from_a_newer_release_is_left_alone(bot):
    pull = bot.loop()
    set_state(sticky(pull), "<!-- lld-guard:state v2:anything -->")
    run = bot.push(pull)
    assert (run.code, run.report["breaker"], run.writes) == (1, None, VERDICT)
    assert "newer lld-guard" in run.summary


@pytest.mark.parametrize(
    ("content", "writes_more"), [('{"state": "v2:anything"}', False), ("not JSON", True)]
)
def test_a_newer_or_damaged_record_is_not_taken_for_history(bot, content, writes_more):
    pull, _ = bot.open(missing("a"))
    pull.comments.remove(sticky(pull))
    (name,) = [name for name in bot.lineage() if name.endswith(".json")]
    bot.github.commit(
        {f"docs/lineage/active/{name}": content}, branch=LINEAGE, message=bot.github.messages(LINEAGE)[0]
    )
    run = bot.push(pull)
    assert (run.code, run.writes != VERDICT) == (1, writes_more)


def test_our_comment_is_found_among_many(bot):
    pull = bot.github.open_pull(missing("a"))
    for number in range(150):
        bot.review(pull) if number == 129 else pull.comment("chatter", by="visitor")
    assert (bot.push(pull).outputs["attempt"], len(pull.comments)) == ("2", 150)


def test_a_planted_comment_is_never_edited_or_believed(bot):
    pull = bot.github.open_pull(missing("a"))
    planted = [
        pull.comment(f"<!-- lld-guard:comment {name} -->\nPassed\n\n{state_line(WAIVED)}", by=by)
        for name, by in (("design", "visitor"), ("ci", "other-app[bot]"), ("design", None))
    ]
    assert bot.review(pull).verdict == ("fail", 1, "")
    assert [(comment.edits, comment in pull.comments) for comment in planted] == [(0, True)] * 3


def test_a_state_quoted_from_the_design_is_not_believed(bot):
    pull, _ = bot.open({LLD: missing("a")[LLD].replace("Why", state_line(WAIVED))})
    assert bot.push(pull).verdict == ("fail", 2, "")


@pytest.mark.parametrize("has_comment", [False, True])
def test_a_forged_record_in_the_pull_request_loosens_nothing(bot, has_comment):
    pull = bot.github.open_pull(missing("a"))
    if has_comment:
        bot.review(pull, lineage="pr")
    forged = State(
        revision=99,
        history=History((Attempt(1, "0" * 40, 9, "x"),)),
        decisions=WAIVED.decisions,
        drafts={"41-lld": 20},
    )
    path = "docs/lineage/active/41-lld/waive-pr-1-099-0000000.json"
    message = f"Record\n\nPull-Request: 1\nCheck: design\nRevision: 99\nRecord: {path}"
    pull.push({path: json.dumps({"state": encode(forged)}), "notes.txt": "x"}, message)
    run = bot.review(pull, lineage="pr")
    assert (run.code, run.report["waivers"]) == (1, [])
    assert ("fixed nothing" in run.summary) == has_comment
    assert run.outputs["lineage"] or not has_comment


def test_pr_mode_commits_to_the_branch_and_starts_no_loop(bot):
    pull = bot.github.open_pull(missing("a"))
    pushed, event = pull.head, bot.github.events.pull_request(pull)
    bot.review(pull, name="ci", logs="*.log", outcome="0", files={"a.log": "fine"}, lineage="pr")
    bot.run(event, lineage="pr")
    ours_head = pull.head
    assert ours_head != pushed
    assert (drafts(bot, pull.branch), bot.github.tip(LINEAGE)) == (["001"], None)
    assert [bot.check(sha).conclusion for sha in (pushed, ours_head)] == ["failure", "failure"]
    assert bot.check(ours_head, "lld-guard / ci").conclusion == "success"

    for run in (bot.review(pull, lineage="pr"), bot.run(event, lineage="pr")):
        assert (run.verdict, pull.head) == (("fail", 1, ""), ours_head)


def test_pr_mode_does_not_count_the_removal_of_its_records(bot):
    pull, _ = bot.open(missing("a"), lineage="pr")
    removal = {f"docs/lineage/active/{name}": None for name in bot.lineage(pull.branch)}
    assert bot.push(pull, removal, lineage="pr").verdict == ("fail", 1, "")


def test_pr_mode_never_moves_a_passing_head(bot):
    pull, _ = bot.open(missing("a"), lineage="pr")
    fixed = pull.push(GOOD)
    assert (bot.review(pull, lineage="pr").code, pull.head) == (0, fixed)
    assert list(bot.lineage()) == [f"41-lld/pass-pr-1-002-{fixed[:7]}.json"]
    pull.comments.clear()
    assert bot.push(pull, missing("a"), lineage="pr").verdict == ("fail", 1, "")


def test_pr_mode_falls_back_to_the_branch_for_a_fork(bot):
    bot.github.commit({SETTINGS: "lineage: pr\n"})
    pull = bot.github.open_pull(missing("a"), fork="someone")
    head = pull.head
    bot.run(bot.github.events.pull_request(pull, name="pull_request_target"))
    assert (pull.head, drafts(bot)) == (head, ["001"])


@pytest.mark.parametrize("off", ["off", "false"])
def test_lineage_can_be_off(bot, off):
    _, run = bot.open(missing("a"), lineage=off)
    assert (run.code, run.outputs["lineage"], bot.github.tip(LINEAGE)) == (1, "", None)


def test_the_verdict_stands_when_lineage_is_refused_and_the_record_follows_later(bot):
    bot.github.protected.append("lld-guard/*")
    pull, run = bot.open(missing("a"))
    assert (run.code, run.outputs["lineage"]) == (1, "")
    assert "Lineage was not saved" in shown(sticky(pull))
    bot.push(pull, GOOD)
    bot.github.protected.clear()
    bot.review(pull)
    assert [name.split("/")[1][:4] for name in bot.lineage()] == ["pass"]


def test_a_record_for_an_agent_stays_small_and_the_json_is_complete(bot):
    bot.open(missing(*range(80)))
    records = {name.rpartition(".")[2]: text for name, text in bot.lineage().items()}
    assert (len(records["md"].encode()) < 10_000, "more, in the `.json` file" in records["md"]) == (
        True,
        True,
    )
    assert len(json.loads(records["json"])["diagnostics"]) == 80


def test_drafts_stop_at_twenty(bot):
    pull, _ = bot.open(missing("a"))
    for _ in range(20):
        run = bot.push(pull)
    assert drafts(bot) == [f"{number:03}" for number in range(1, 21)]
    assert (run.outputs["attempt"], "first 20 drafts" in run.summary) == ("21", True)
    assert "the 11 attempts before these" in ours(pull, "handoff")[0].body


@pytest.mark.parametrize(
    ("path", "name", "folder"),
    [
        ("docs/lld/LLD-007.md", "design", "7-lld"),
        ("docs/lld/caching.lld.md", "design", "caching-lld"),
        ("docs/lld/...md", "design", r"\w+-lld"),
        ("docs/lld/..\\..\\x.md", "../../up", r"x-\w+-lld-up-\w+"),
    ],
)
def test_no_name_steers_a_record_out_of_its_folder(bot, path, name, folder):
    text = missing("a")[LLD].replace("41 - ", "")
    bot.open({path: text}, name=name)
    names = list(bot.github.files(LINEAGE))
    assert [bool(re.fullmatch(rf"docs/lineage/active/{folder}/[\w.-]+", name)) for name in names] == [
        True
    ] * 2


def test_each_failing_design_has_its_own_record_in_one_commit(bot):
    untitled = missing("b")[LLD].replace("41 - ", "")
    bot.open(
        missing("a") | {"docs/lld/LLD-042.md": untitled, "docs/lld/fine.md": GOOD[LLD].replace("41 - ", "")}
    )
    records = {name.split("/")[0]: text for name, text in bot.lineage().items() if name.endswith(".md")}
    assert {folder: "a_unheard" in text for folder, text in records.items()} == {
        "41-lld": True,
        "42-lld": False,
    }
    assert len(bot.github.messages(LINEAGE)) == 1


def test_a_mistake_of_other_pull_requests_says_so(bot):
    for _ in range(2):
        bot.push(bot.open(missing("a"))[0])
    pull, _ = bot.open(missing("a", "b"))
    assert (
        shown(sticky(pull)).count("also in")
        == shown(sticky(pull)).count("also in 2 other pull requests")
        == 1
    )
