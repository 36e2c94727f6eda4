"""One plan, worked off over several pull requests."""

from tests.support.designs import PLAN

TASKS = [
    ("Create `shop/coupon.py`", {"shop/coupon.py": "CODES = {}\n"}),
    ("Add `apply_coupon()` to `shop/cart.py`", {"shop/cart.py": "def apply_coupon(): ...\n"}),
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
        assert check.title == f"Passed: {done} of 4 tasks done"
        assert f"`{task.replace('`', '')}`" in check.summary.partition("Finishes")[2].partition("\n")[0]
        assert ("Left" in check.summary) == (done < 4)
        bot.github.commit(plan(done) | code)


def test_a_false_tick_is_seen_in_the_merge_box_and_gets_the_comment(bot):
    bot.github.commit(plan(0))
    pull, run = bot.open(plan(2) | TASKS[0][1])
    assert (run.code, len(pull.bot_comments)) == (0, 1)
    assert bot.check(pull.head).title == "Passed: 2 of 4 tasks done, 1 warning"
