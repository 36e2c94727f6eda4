"""Designs that go by their feature's folder."""

from tests.support.bot import SETTINGS, sticky

PATHS = {SETTINGS: "paths: ['specs/*/plan.md']\n"}


def plan(task):
    return f"# Coupons\n\n## Tasks\n\n- {task}\n"


def test_each_feature_has_its_own_lineage_folder(bot):
    bot.github.commit(PATHS)
    bot.open({f"specs/{name}/plan.md": plan("Modify: `shop/unheard_of.py`") for name in ("001-a", "002-b")})
    assert {path.partition("/")[0] for path in bot.lineage()} == {"001-a-plan-lld", "002-b-plan-lld"}


def test_a_history_goes_on_from_the_first_releases_shared_folder(bot, monkeypatch):
    bot.github.commit(PATHS)
    with monkeypatch.context() as released:
        released.setattr("lld_guard.lineage.layout.label_of", lambda path: "plan")
        pull, _ = bot.open({"specs/001-a/plan.md": plan("Modify: `shop/unheard_of.py`")})
    pull.comments.remove(sticky(pull))
    assert bot.push(pull).verdict == ("fail", 2, "")
    assert {path.partition("/")[0] for path in bot.lineage()} == {"plan-lld", "001-a-plan-lld"}


def test_a_features_branch_is_held_against_its_plan(bot):
    bot.github.commit(PATHS | {"specs/001-coupons/plan.md": plan("Create: `shop/coupons.py`")})
    run = bot.review(bot.github.open_pull({"shop/coupon_rules.py": "x = 1\n"}, branch="001-coupons"))
    assert "| `shop/coupons.py` → `shop/coupon_rules.py` | add | add |" in run.summary
    assert run.report["diagnostics"] == []
