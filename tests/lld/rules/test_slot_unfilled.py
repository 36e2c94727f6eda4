import pytest

from lld_guard.config.settings import Settings
from lld_guard.lld import profiles
from lld_guard.lld.skeleton import skeleton
from tests.support.designs import check, errors, found


def test_the_skeleton_with_only_its_path_filled_in_fails_under_strict():
    text = skeleton(41, "Coupons", profiles.resolve("strict", Settings()), names_profile=False)
    [finding] = errors(check(text.replace("{path}", "shop/cart.py"), profile="strict"))
    assert (finding.code, finding.line) == ("slot-unfilled", 3)
    assert finding.message.startswith(
        f"{text.count('{') - 1} slots are still to be filled in: `{{What is wrong"
    )


@pytest.mark.parametrize(
    "text",
    [
        "{Why it matters}",
        "- [ ] *{A check for the reviewer}*",
        "**Owner:** {Name}",
        "**Branch**: coupons | **Date**: [DATE]",
        "### Plan: [FEATURE NAME]",
        "| Risk |\n|---|\n| [e.g., data loss] |",
        "Coupons expire. {To be written.}",
    ],
)
def test_a_slot(text):
    [finding] = found("slot-unfilled", text)
    assert finding.message.startswith("1 slot is still to be filled in")


@pytest.mark.parametrize(
    "text",
    [
        "It greets with Hello {Name}, and reads {path} from /files/{Id}.",
        '`{To be written.}` and "{To be written.}"',
        "Returns: {total}\n\nBody: {Total: 3}\n\n${Home dir}",
        "```mermaid\n{Is it valid?}\n```",
        "[NAME](https://example.com)\n\n<!-- {To be written.} -->",
        "Done. <!-- {To be written.} -->",
    ],
)
def test_no_slot(text):
    assert found("slot-unfilled", text) == []
