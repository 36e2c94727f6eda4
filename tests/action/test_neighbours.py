"""A design beside the other open pull requests."""

import pytest

from tests.support.bot import SETTINGS
from tests.support.designs import PLAN

OTHER_PLAN = "docs/plans/sales.md"
CART = "def total(items):\n    return sum(items)\n"
MOVE = {"shop/cart.py": None, "shop/basket.py": CART}
NEEDS_COUPON = {PLAN: "- Modify: `shop/coupon.py`"}


@pytest.fixture(autouse=True)
def shop(bot):
    bot.github.commit({"shop/cart.py": CART, "db/migrations/0001_init.sql": ""})


def told(run):
    return [(f["code"], f["severity"], f"{f['message']} {f['guidance']}") for f in run.report["diagnostics"]]


@pytest.mark.parametrize(
    ("theirs", "ours", "said"),
    [
        ({"shop/coupon.py": ""}, "Create: `shop/coupon.py`", "#1 creates `shop/coupon.py` too"),
        ({OTHER_PLAN: "- Create: `shop/coupon.py`"}, "Create: `shop/coupon.py`", "#1 plans to create"),
        (
            {OTHER_PLAN: "- Create: `db/migrations/0002_a.sql`"},
            "Create: `db/migrations/0002_b.sql`",
            "the number of",
        ),
        ({"shop/cart.py": None}, "Modify: `shop/cart.py`", "#1 deletes `shop/cart.py`"),
        (MOVE, "Modify: `shop/cart.py`", "#1 renames `shop/cart.py` to `shop/basket.py`"),
        (
            {"shop/cart.py": "x"},
            "Delete: `shop/cart.py`",
            "#1 changes `shop/cart.py`, which this one deletes",
        ),
    ],
)
def test_a_collision_names_the_other_pull_request(bot, theirs, ours, said):
    bot.github.open_pull(theirs)
    _, run = bot.open({PLAN: f"- {ours}"})
    ((code, severity, text),) = told(run)
    assert (code, severity, run.code) == ("design-collides", "warning", 0)
    assert said in text


def test_the_code_collides_too(bot):
    bot.github.open_pull({"shop/coupon.py": ""})
    _, run = bot.open({PLAN: "Update `shop/cart.py`.", "shop/coupon.py": "x"})
    assert [code for code, *_ in told(run)] == ["design-collides"]


def test_what_does_not_collide(bot):
    bot.github.open_pull({"shop/cart.py": "x", OTHER_PLAN: "- Modify: `shop/cart.py`"})
    bot.github.open_pull({"shop/coupon.py": ""}).state = "closed"
    bot.github.store.set_ref("heads/release", bot.github.tip("main"))
    bot.github.open_pull({"shop/coupon.py": ""}, base="release")
    assert told(bot.open({PLAN: "- Modify: `shop/cart.py`\n- Create: `shop/coupon.py`"})[1]) == []


def test_a_fork_cannot_block_another_pull_request(bot):
    bot.github.commit({SETTINGS: "rules: {design-collides: error}"})
    bot.github.open_pull({"shop/coupon.py": ""}, fork="stranger")
    assert [each[:2] for each in told(bot.open({PLAN: "- Create: `shop/coupon.py`"})[1])] == [
        ("design-collides", "notice")
    ]


def test_a_missing_file_that_another_one_adds_is_said_to_be_so(bot):
    bot.github.open_pull({"shop/coupon.py": ""})
    ((code, _, text),) = told(bot.open(NEEDS_COUPON)[1])
    assert code == "path-missing"
    assert text.endswith("#1 adds it. Wait until it is merged, or write `Depends on #1` in the design.")


@pytest.mark.parametrize("in_body", [True, False])
def test_depending_on_it_makes_a_warning_but_not_in_the_merge_queue(bot, in_body):
    bot.github.open_pull({"shop/coupon.py": ""})
    plan = {PLAN: "Depends on #1\n\n" * (not in_body) + NEEDS_COUPON[PLAN]}
    pull = bot.github.open_pull(plan, body="Depends on #1" * in_body)
    run = bot.review(pull)
    assert (run.code, [each[:2] for each in told(run)]) == (0, [("reference-missing", "warning")])
    assert ("1 warning" in bot.check(pull.head).title, "Merge first" in bot.check(pull.head).summary) == (
        True,
        True,
    )
    assert bot.run(bot.github.events.merge_group(pull)).codes == ["path-missing"]


@pytest.mark.parametrize(
    ("files", "fork", "state"),
    [
        ({"shop/coupon.py": ""}, "stranger", "open"),
        ({"shop/coupon.py": ""}, None, "closed"),
        ({"shop/other.py": ""}, None, "open"),
        ({OTHER_PLAN: "- Create: `shop/coupon.py`"}, None, "open"),
    ],
)
def test_no_other_dependency_softens_the_gate(bot, files, fork, state):
    bot.github.open_pull(files, fork=fork).state = state
    assert bot.review(bot.github.open_pull(NEEDS_COUPON, body="Depends on #1")).codes == ["path-missing"]


def test_if_they_cannot_be_read_a_note_says_so_and_the_verdict_stands(bot):
    bot.github.open_pull({"shop/coupon.py": ""})
    bot.github.fail("POST graphql", 403, times=None)
    _, run = bot.open({PLAN: "- Create: `shop/coupon.py`"})
    assert (run.code, told(run)) == (0, [])
    assert "not compared with the other open pull requests" in run.report["notes"][0]


def test_the_budgets_hold_beside_a_hundred_others(bot):
    bot.open(NEEDS_COUPON)
    for number in range(100):
        bot.github.open_pull({f"docs/plans/p{number}.md": f"- Create: `shop/p{number}.py`"})
    for files, budget in (({"a.txt": ""}, 8), ({PLAN: "- Create: `shop/p99.py`"}, 15), (NEEDS_COUPON, 22)):
        _, run = bot.open(files)
        assert len(run.requests) <= budget
    assert "only the 100 last updated" in run.report["notes"][0]


def test_what_was_read_before_a_time_out_is_compared(bot):
    pulls = [bot.github.open_pull(branch="same") for _ in range(148)]
    bot.github.open_pull({"shop/coupon.py": ""})
    pulls[-39].is_too_heavy = True
    _, run = bot.open({PLAN: "- Create: `shop/coupon.py`"})
    assert [code for code, *_ in told(run)] == ["design-collides"]
    (note,) = run.report["notes"]
    assert note.startswith(
        "Of 150 open pull requests, only the 40 last updated were compared: GitHub answered 504"
    )
    assert ([request.status for request in run.requests].count(504), bot.github.sleeps) == (3, [])


def test_pull_requests_to_other_branches_take_up_no_room(bot, monkeypatch):
    monkeypatch.setattr("lld_guard.hosts.github.neighbours.MAX_PULLS", 2)
    bot.github.open_pull({"shop/coupon.py": ""})
    bot.github.store.set_ref("heads/release", bot.github.tip("main"))
    bot.github.open_pull(base="release").is_too_heavy = True
    _, run = bot.open({PLAN: "- Create: `shop/coupon.py`"})
    assert ([code for code, *_ in told(run)], run.report["notes"]) == (["design-collides"], [])


@pytest.mark.parametrize(
    ("theirs", "left_out"),
    [
        ([{f"a/{n}.txt": "" for n in range(103)}], "3 changed files"),
        ([{f"docs/plans/{side}{n}.md": "" for n in range(51)} for side in "ab"], "2 designs"),
        ([{OTHER_PLAN: "x" * 600_000}], "1 design"),
        ([MOVE] * 3, "1 rename"),
    ],
)
def test_a_note_counts_what_was_left_out(bot, theirs, left_out):
    for files in theirs:
        bot.github.open_pull(files)
    _, run = bot.open({PLAN: "- Create: `shop/coupon.py`"})
    assert run.report["notes"] == [
        f"The comparison with other open pull requests leaves out {left_out} of theirs."
    ]


def test_their_files_are_compared_although_their_designs_cannot_be_read(bot):
    bot.github.open_pull({"shop/coupon.py": "", OTHER_PLAN: "- Create: `shop/sale.py`"})
    pull = bot.github.open_pull({PLAN: "- Create: `shop/coupon.py`"})

    def fail_the_next():
        if "pullRequests" in bot.github.requests[-1].body["query"]:
            bot.github.fail("POST graphql", 403)

    bot.github.before("POST graphql", fail_the_next, times=None)
    run = bot.review(pull)
    assert ([code for code, *_ in told(run)], "1 design" in run.report["notes"][0]) == (
        ["design-collides"],
        True,
    )
