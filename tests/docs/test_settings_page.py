import json
import re

import jsonschema
import pytest
import yaml

from lld_guard.checker.settings import check_settings
from lld_guard.config.loading import parse_settings
from lld_guard.errors import UsageError
from lld_guard.starter.files import Starter
from scripts import settings_schema
from tests.support.manual import blocks, read

PAGE = read("docs/settings.md")
SCHEMA = json.loads(settings_schema.PATH.read_text(encoding="utf-8"))
EXAMPLES = blocks(PAGE, "yaml")
STARTER = Starter().settings()
STARTER_WITH_ALL_ITS_HINTS = re.sub(r"(?m)^# ([\w-]+:$|  )", r"\1", STARTER)


def test_the_published_schema_is_valid():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("example", [*EXAMPLES, STARTER, STARTER_WITH_ALL_ITS_HINTS])
def test_an_example_loads_and_fits_the_schema(example):
    assert parse_settings(example.encode(), "example", check_settings)
    jsonschema.validate(yaml.safe_load(example), SCHEMA)


@pytest.mark.parametrize("text", ["pths: []", "rules: {path-mising: error}", "breaker: {stall: 1}"])
def test_the_schema_rejects_what_the_loader_does(text):
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(yaml.safe_load(text))
    with pytest.raises(UsageError):
        parse_settings(text.encode(), "example", check_settings)


@pytest.mark.parametrize("comment", re.findall(r"`(<!-- lld-guard: ignore .*?)`", PAGE))
def test_a_comment_silences_an_error_only_where_the_example_allows_it(comment, repo, cli):
    table = "## Files Changed\n\n| File | Change Type |\n|---|---|\n| `shop/client.ts` | Modify |"
    repo.write({"LLD-001.md": f"{table}\n\n{comment}\n"})
    assert cli("check").code == 1
    repo.write({".github/lld-guard.yml": EXAMPLES[0]})
    assert "1 silenced" in cli("check").out
