"""Advice that needs history or the files' text: on a pull request, and the same from `check`."""

import json
import re

import pytest

from tests.support.bot import missing
from tests.support.designs import LLD, SHOP, lld, row

CART = "def grand_total(items):\n    return sum(items)\n"
BASE = {path: f"# {path}\n" for path in SHOP} | {"shop/cart.py": CART, "Makefile": "test:\n\tpytest\n"}
MOVE = {"shop/cart.py": None, "shop/billing/order.py": CART}
PROSE = (
    "\n## Steps\n\nReuse `grand_totals()` from `shop/cart.py`. Rounding is at `shop/price_list.py:40`.\n"
    "See `shop/gone.py`. Then run `make tests`.\n"
)


def without_commits(findings):
    """The two repositories have the same files, in commits of their own."""
    return re.sub(r"in \w{7} on [\d-]{10}", "in a commit", json.dumps(findings))


@pytest.fixture
def both(bot, repo, cli):
    """The action's run, and its findings once they are seen to be those of `check`."""

    def run(history, files, closes=False):
        for commit in (BASE, *history):
            bot.github.commit(commit)
            repo.commit(commit)
        # The run that creates the lineage branch pays two requests more, once.
        bot.open(missing("a"))[0].state = "closed"
        result = bot.review(bot.github.open_pull(files, body="Closes #41" * closes))
        repo.git("checkout", "-b", "41-coupons" if closes else "coupons")
        repo.commit(files)
        local = json.loads(cli("check", "--format", "json", *["--implements", LLD] * closes).out)
        assert without_commits(local["diagnostics"]) == without_commits(result.report["diagnostics"])
        assert len(result.requests) <= (22 if result.code else 15)
        return local["diagnostics"]

    return run


def test_a_file_that_the_base_has_renamed(both):
    [finding] = both([MOVE], {LLD: lld(row("shop/cart.py"))})
    assert finding["guidance"].startswith("It was moved to `shop/billing/order.py` in ")
    assert finding["fix"]["lines"] == [row("shop/billing/order.py")]


def test_a_file_that_was_renamed_after_its_design_was_merged(both):
    design = {LLD: lld(row("shop/cart.py"), row("shop/price_list.py"))}
    [finding] = both([design, MOVE], {"shop/price_list.py": "x = 1\n"}, closes=True)
    assert finding["code"] == "change-unmade"
    assert "moved it to `shop/billing/order.py`" in finding["message"] + finding["guidance"]


def test_the_file_that_defines_the_symbol_is_a_guess(both):
    [finding] = both([], {LLD: lld(row("shop/basket.py", note="Round in `grand_total()`"))})
    assert (finding["candidates"][0], finding["fix"]) == ("shop/cart.py", None)


@pytest.mark.parametrize(
    "history", [[], [{"shop/old.py": CART * 9}, {"shop/old.py": None, "new.py": CART * 9}]]
)
def test_every_kind_of_lookup_together_stays_within_the_budget(both, history):
    rows = [row("shop/cart.py"), *([row("shop/old.py")] if history else [])]
    findings = both([{".gitignore": "*.log\n"}, *history], {LLD: lld(*rows) + PROSE})
    assert {each["code"] for each in findings if each["severity"] != "error"} == {
        "symbol-missing",
        "line-missing",
        "reference-missing",
        "command-missing",
    }
