"""One plan, worked off over several pull requests."""

from lld_guard.review.conversation import visible_text
from tests.support.designs import PLAN

TASKS = [
    ("Create `shop/coupon.py`", {"shop/coupon.py": "CODES = {}\n"}),
    ("Add `apply_coupon()` to `shop/cart.py`", {"shop/cart.py": "def apply_coupon(): return 5\n"}),
    ("Rename `shop/price_list.py` to `shop/prices.py`", {"shop/price_list.py": None, "shop/prices.py": ""}),
    ("Delete `tools/make-sample-data.py`", {"tools/make-sample-data.py": None}),
]


def plan(ticked):
    return {
        PLAN: "# Coupons\n\n" + "".join(f"- [{' x'[n < ticked]}] {t}\n" for n, (t, _) in enumerate(TASKS))
    }


def test_four_pull_requests_get_no_warning_and_show_their_progress(bot):
    bot.github.commit(plan(0))
    for done, (task, code) in enumerate(TASKS, 1):
        pull, run = bot.open(plan(done) | code)
        assert (run.report["diagnostics"], pull.bot_comments) == ([], [])
        (document,) = run.report["documents"]
        assert (document["tasks"], document["state"]) == (
            {"total": 4, "done": done},
            "done" if done == 4 else "in-progress",
        )
        check = bot.check(pull.head)
        assert check.title == f"Passed: {done} of 4 ticked; 1 new tick shown"
        assert f"shown | [`{task.replace('`', '')}`](" in check.summary
        assert ("Left" in check.summary) == (done < 4)
        bot.github.commit(plan(done) | code)


def test_a_false_tick_is_seen_in_the_merge_box_and_gets_the_comment(bot, golden):
    bot.github.commit(plan(0))
    pull, run = bot.open(plan(2) | TASKS[0][1])
    assert (run.code, len(pull.bot_comments)) == (0, 1)
    assert bot.check(pull.head).title == "Passed: 2 of 4 ticked; 1 new tick shown, 1 undone"
    assert run.report["documents"][0]["ticks"] == [
        {"line": 3, "verdict": "shown", "reason": "", "evidence": [{"path": "shop/coupon.py", "line": 1}]},
        {"line": 4, "verdict": "undone", "reason": "`shop/cart.py` has no `apply_coupon`", "evidence": []},
    ]
    assert bot.check(pull.head).summary == golden
    bot.push(pull, TASKS[1][1])
    assert visible_text(pull.bot_comments[0].body).startswith(
        "✅ **lld-guard:** Passed: 2 of 4 ticked; 2 new ticks shown"
    )


def test_a_task_s_words_stay_text_in_the_table(bot):
    task = "Ask @team | about `a` <img src=x> [b](c) #12"
    pull, _ = bot.open({PLAN: f"# Coupons\n\n- [x] {task}\n- [ ] Modify: `shop/cart.py`\n"})
    (row,) = [line for line in bot.check(pull.head).summary.split("\n") if "unverified |" in line]
    assert "[`Ask @team \\| about a b #12`](" in row
