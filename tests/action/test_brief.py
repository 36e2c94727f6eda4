"""What a reviewer is told on a pass."""

from tests.support.bot import GOOD, SETTINGS, missing
from tests.support.designs import LLD, lld, row

OWNERS = {".github/CODEOWNERS": "/shop/ @org/shop\n"}


def test_a_pass_has_a_brief_and_no_comment(bot, golden):
    bot.github.commit(OWNERS)
    design = lld(row("shop/cart.py"), row("shop/price_list.py", "Delete"), row("Makefile"))
    pull, run = bot.open({LLD: design, ".github/CODEOWNERS": "* @someone-else\n"})
    brief = [line for line in run.summary.splitlines() if line.startswith("- **")]
    assert "\n".join(brief) + "\n" == golden
    assert all(line in bot.check(pull.head).summary for line in brief)
    assert pull.bot_comments == []


def test_a_failure_has_none(bot):
    assert "Touches" not in bot.open(missing("a"))[1].summary


def test_the_request_budgets_hold_with_owners_and_a_required_design(bot):
    design = lld(row("shop/cart.py")) + "## Signatures\n```python\ndef total(): ...\n```\n"
    bot.github.commit(OWNERS | {SETTINGS: "require-design: {paths: [shop/]}\n", LLD: design})
    bot.open(missing("a"))
    budgets = [
        ({"docs/lld/a.md": lld(row("shop/coupons/rules.py", "Add"))}, "fail", 22),
        ({"shop/cart.py": "x = 1\n"}, "fail", 22),
        (GOOD, "pass", 15),
        ({LLD: design + "Done.\n", "shop/cart.py": "x = 1\n"}, "pass", 15),
        ({LLD: lld(row("shop/coupons.py", "Add")), "shop/cart.py": "def total(): 1\n"}, "pass", 15),
        ({"x.txt": ""}, "skipped", 8),
    ]
    pulls = [bot.github.open_pull(files) for files, _, _ in budgets]
    pulls.append(bot.github.open_pull({"shop/cart.py": "x = 2\n"}, body="Closes #41"))
    budgets.append(({}, "pass", 15))
    bot.github.commit({"shop/moved_on.py": "x"})
    for pull, (_, status, budget) in zip(pulls, budgets, strict=True):
        run = bot.review(pull)
        assert run.outputs["status"] == status
        archives = sum(request.path.startswith("tarball/") for request in run.requests)
        assert archives <= 1
        assert len(run.requests) <= budget + 2 * archives, " ".join(
            str(request)[:18] for request in run.requests
        )
