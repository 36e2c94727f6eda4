from pathlib import Path

import pytest
import yaml

from lld_guard.errors import UsageError
from lld_guard.lld import pages
from lld_guard.lld.rules import examples
from lld_guard.lld.rules.registry import RULES
from scripts.write_rules_page import reference
from tests.support.designs import check, codes

MANUAL = Path(__file__).parents[3] / "docs" / "rules.md"


@pytest.mark.parametrize("code", RULES)
def test_the_examples_do_what_the_page_says(code):
    page = RULES[code].page
    options = {
        "tree": dict.fromkeys(examples.REPOSITORY, "") | dict(page.existing),
        "path": examples.LLD,
        "also": dict(page.changes),
        "profile": "strict",
        "settings": yaml.safe_load(page.settings),
    }
    failing, passing = (set(codes(check(text, **options))) for text in (page.failing, page.passing))
    assert code in failing
    assert code not in passing
    # An example is only a part of a design.
    assert passing <= {"file-list-missing", "section-missing"}


def test_the_manual_holds_every_page():
    assert MANUAL.read_text("utf-8").endswith(reference()), "run scripts/write_rules_page.py"


def test_an_unknown_code_names_the_nearest():
    with pytest.raises(UsageError, match="`path-missing`"):
        pages.explain("PATH_MISING")
    with pytest.raises(UsageError, match="The rules are: document-unreadable, "):
        pages.explain("zzz")


def test_the_manuals_examples_work():
    manual = MANUAL.read_text("utf-8")
    file_list = manual.split("```markdown\n")[1].split("```")[0]
    assert codes(check(file_list, profile="custom")) == []
