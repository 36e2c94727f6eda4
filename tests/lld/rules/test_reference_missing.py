from functools import partial

import pytest

from lld_guard.lld.read.reading import MAX_REFERENCES
from tests.support.designs import SHOP, check_plan, faults, found, row

references = partial(found, "reference-missing")


@pytest.mark.parametrize(
    "text",
    [
        "See `shop/gone.py`.",
        "The totals stay as they are. See also shop/gone.py for the rounding.",
        "Keep the existing `shop/gone.py` in step.",
        "The existing helper in `shop/gone.py` rounds.",
        "Follow the pattern in\n`shop/gone.py`.",
        "Rounding is already handled by `shop/gone.py`.",
        "The total is rounded at `shop/gone.py:12`.",
        "Reuse `round_total()` from `shop/gone.py`.",
        "| Need | Where |\n|---|---|\n| Rounding | Mirrors `shop/gone.py` |",
        "See `shop/gone.py`, and see `shop/gone.py` again.",
    ],
)
def test_a_path_that_is_spoken_of_as_existing(text):
    [finding] = references(text)
    assert finding.message == "`shop/gone.py` is spoken of as existing, but is not there."
    assert "shop/gone.py" in finding.excerpt[0][1]
    assert (finding.severity, finding.fix) == ("notice", None)
    [slip] = references(text.replace("gone.py", "price-list.py"))
    assert (slip.severity, slip.candidates) == ("warning", ("shop/price_list.py",))


@pytest.mark.parametrize(
    "text",
    [
        "See `shop/cart.py`, and see `invoice.py`.",
        "The export goes to `out/report.json`.",
        "If there is one, see `shop/gone.py`.",
        "There is no existing `shop/gone.py`.",
        'The message reads "see shop/gone.py:12".',
        "Errors name their place, e.g. `app.py:12`.",
        "<!-- See `shop/gone.py` -->\n\n~~See `shop/gone.py`~~",
        "```\nSee shop/gone.py\n```",
        "See `shop/{name}.py`, see `shop/*.rs`, and see `/etc/shop/rates.toml`.",
        "See `secrets/keys.json`.",
        "See `shop/coupons.py`.\n\nCreate `shop/coupons.py`.",
        "## Review log\n\nSee `shop/gone.py`.",
    ],
)
def test_other_mentions_pass(text):
    assert references(text, files={".gitignore": "secrets/\n"}) == []


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("Add the key to `infra/keys.tf`.", "notice"),
        ("Update the key in `infra/keys.tf`.", "warning"),
        ("Add the key to `shop/keys/store.py`.", "warning"),
        ("Add the key to `src/shop/price_list.py`.", "warning"),
    ],
)
def test_what_is_added_to_a_file_of_a_new_tree_may_start_it(text, severity):
    assert [finding.severity for finding in references(text)] == [severity]


@pytest.mark.parametrize(
    ("made", "changed", "severity"),
    [
        ("shop/admin/*", "shop/admin/src/main.ts", "notice"),
        ("shop/admin/**", "shop/admin/package.json", "notice"),
        ("shop/admin/*.css", "shop/admin/package.json", "warning"),
        ("shop/*", "shop/gone.py", "warning"),
    ],
)
def test_a_new_folder_that_is_filled_whole_may_hold_any_file(made, changed, severity):
    findings = check_plan(f"- Create: `{made}`\n\nThen update `{changed}`.").findings
    assert [f.severity for f in findings if f.code == "reference-missing"] == [severity]


@pytest.mark.parametrize(
    ("step", "severity"), [("Implement the rules in `shop/coupons.py`.", "notice"), ("", "warning")]
)
def test_a_label_may_name_a_file_that_is_written_later(step, severity):
    findings = check_plan(f"**File:** `shop/coupons.py`\n\nReplace the loop.\n\n{step}").findings
    assert [finding.severity for finding in findings] == [severity]


def test_it_says_where_it_stops_looking():
    [finding] = references("See `shop/cart.py`. " * (MAX_REFERENCES + 1))
    assert (finding.severity, finding.guidance) == ("notice", "Split the design.")


def test_a_mention_gets_the_nearest_path():
    [finding] = references("See `shop/price-list.py`.")
    assert finding.guidance == "Did you mean `shop/price_list.py`?"


def test_a_missing_row_is_not_reported_again():
    assert references("See `shop/gone.py`.", row("shop/gone.py")) == []


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("Read [the notes](notes.md).", "notes.md"),
        ('Read [the notes](../notes.md#rates "Rates").', "../notes.md"),
        ("![Flow](<img/the flow.png>)", "img/the flow.png"),
        ("Read [the notes][1].\n\n[1]: ./notes.md", "./notes.md"),
        ("It is in [`gone.py`](../../shop/gone.py#L3).", "../../shop/gone.py"),
        ("Read [the samples](../samples/).", "../samples/"),
    ],
)
def test_a_link_that_leads_nowhere(text, target):
    assert [f.message for f in references(text)] == [f"The link to `{target}` leads nowhere."]


@pytest.mark.parametrize(
    "text",
    [
        "[a](../guide.md#top) [b](../../shop/cart.py:3) [c](../../shop/) [d](../guide.html) [e](../guide)",
        "[From the root](shop/cart.py) [spaced](../my%20notes.md) [slashes](..\\guide.md)",
        "[a](https://example.com/a.md) [b](#top) [c](mailto:a@example.com)",
        "[a route](/docs/page) [a site](example.com/a)",
        "[An issue](../../../issues/4) [a sample](url) [a slot]({name}.md)",
        "`[a](gone.md)`\n\n```md\n[a](gone.md)\n```\n\n<!-- [a](gone.md) -->",
        "It will be in [the new module](../../shop/coupons.py).",
    ],
)
def test_other_links_pass(text):
    assert references(text, row("shop/coupons.py", "Add"), files={"docs/my notes.md": ""}) == []


def test_a_link_from_the_wrong_folder_is_given_its_target():
    [finding] = references("Read [the guide](guide.md).")
    assert finding.guidance == "Did you mean `docs/guide.md`? From this file, that is `../guide.md`."


def test_the_namesakes_in_other_features_are_not_offered():
    [finding] = references("Read [the spec](spec.md).", files={"docs/a/spec.md": "", "docs/b/spec.md": ""})
    assert finding.candidates == ()


def test_many_broken_links_make_one_finding():
    [finding] = references(" ".join(f"[page](page{n}.md)" for n in range(5)))
    assert finding.message == "5 links lead nowhere: `page0.md`, `page1.md`, `page2.md` and 2 more."


@pytest.mark.parametrize(
    "body",
    [
        "Add coupons by extending the existing `shop/gone.py`.",
        "Implement the discount in the existing `shop/gone.py`.",
        "**Location:** `shop/gone.py` (existing)",
    ],
)
def test_words_that_also_suit_a_new_file_hide_nothing(body):
    assert set(faults(check_plan(body))) == {("reference-missing", "shop/gone.py")}


@pytest.mark.parametrize(
    ("written", "real"),
    [
        ("shop/price_lst.py", "shop/price_list.py"),
        ("shop/biling/invoice.py", "shop/billing/invoice.py"),
        ("conf/app.yaml", "conf/app.yml"),
        ("shop/coupons.py", None),
        ("shop/card.py", None),
        ("shop/price_list.pyi", None),
    ],
)
def test_a_file_that_may_be_new_is_not_spelt_as_a_real_one(written, real):
    result = check_plan(
        f"| File | Change |\n|---|---|\n| `{written}` | Add the flag |", tree=(*SHOP, "conf/app.yml")
    )
    assert [f.candidates for f in result.findings if f.severity == "warning"] == ([(real,)] if real else [])


def test_a_file_that_was_deleted_long_ago():
    assert faults(check_plan("We deleted `shop/old.py` last year.")) == []
    (notice,) = check_plan("We will delete `shop/old.py`.").findings
    assert (notice.code, notice.severity) == ("reference-missing", "notice")
