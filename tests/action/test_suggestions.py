import re

from tests.support.bot import missing, shown, sticky
from tests.support.designs import LLD, lld, row


def undeclared(count):
    return lld(*(row(f"shop/area{letter * 9}/x.py", "Add") for letter in "abcdefghijklmnop"[:count]))


def apply(text, comments):
    lines = text.split("\n")
    for comment in sorted(comments, key=lambda each: -each.place["line"]):
        end = comment.place["line"]
        replacement = re.search(r"(`{3,})suggestion\n(.*)\n\1$", comment.body, re.DOTALL)[2]
        lines[(comment.place.get("start_line") or end) - 1 : end] = replacement.split("\n")
    return "\n".join(lines)


def test_applying_the_suggestions_passes(bot):
    text = lld(
        row("shop/price-list.py"),
        row("shop/new/a.py", "Add"),
        row("shop/b/c.py", "Add"),
        row("shop/b/", "Add (Directory)"),
    )
    pull, run = bot.open({LLD: text.replace("# 41", "# 14")})
    assert (len(run.codes), len(pull.reviews), len(pull.review_comments)) == (4, 1, 4)
    assert bot.push(pull, {LLD: apply(text.replace("# 41", "# 14"), pull.review_comments)}).code == 0


def test_ten_a_push_and_never_the_same_twice(bot):
    pull, _ = bot.open({LLD: undeclared(13)})
    bot.review(pull)
    assert len(pull.review_comments) == 10
    bot.push(pull)
    pull.comments.clear()
    bot.push(pull, {LLD: "\n\n" + undeclared(13)}, lineage="off")
    assert (len(pull.reviews), len(pull.review_comments)) == (2, 13)


def test_a_fix_outside_the_diff_stays_in_the_comment(bot):
    old = "docs/lld/LLD-014.md"
    text = lld(row("shop/cart.py")).replace("# 41", "# 14")
    bot.github.commit({old: text})
    pull, run = bot.open({old: None, LLD: text + "\nOne more line.\n"})
    assert (run.codes, pull.reviews) == (["title-issue"], [])
    assert "# 41 - Coupons" in shown(sticky(pull))


def test_a_guess_is_not_suggested(bot):
    assert bot.open(missing("a"))[0].reviews == []


def test_a_refused_review_costs_nothing_else(bot):
    bot.github.fail("POST pulls/1/reviews", status=422)
    pull, run = bot.open({LLD: undeclared(1)})
    assert (run.verdict, len(pull.comments), len(bot.lineage())) == (("fail", 1, ""), 1, 2)


def test_a_suggestion_from_a_passing_push_is_not_repeated(bot):
    pull, _ = bot.open({LLD: undeclared(1)}, fail_on="never")
    bot.push(pull)
    assert len(pull.reviews) == 1
