import pytest
import yaml

from lld_guard.checker import catalogue
from lld_guard.checker.catalogue import RULES
from lld_guard.errors import UsageError
from lld_guard.lld import rule as examples
from tests.support.designs import check, codes


@pytest.mark.parametrize("code", [code for code, rule in RULES.items() if rule.page.failing])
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


def test_an_unknown_code_names_the_nearest():
    with pytest.raises(UsageError, match="`path-missing`"):
        catalogue.explain("PATH_MISING")
    with pytest.raises(UsageError, match="The rules are: document-unreadable, "):
        catalogue.explain("zzz")
