import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from lld_guard.config.loading import parse_settings
from lld_guard.config.settings import Settings
from lld_guard.errors import UsageError
from lld_guard.lld.profiles import profile_names
from lld_guard.starter.files import Starter
from scripts import settings_schema

PAGE = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
SCHEMA = json.loads(settings_schema.PATH.read_text(encoding="utf-8"))
EXAMPLES = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
STARTER = Starter().settings()
STARTER_WITH_ALL_ITS_HINTS = re.sub(r"(?m)^# (\w+:$|  )", r"\1", STARTER)


def keys(schema, prefix=""):
    """Each key that takes a value, spelled as on the page, with its schema."""
    for name, field in schema["properties"].items():
        if "$ref" not in field:
            yield prefix + name, field
        places = {".": field, "[].": field.get("items"), ".NAME.": field.get("additionalProperties")}
        for joint, place in places.items():
            if place and "$ref" in place:
                yield from keys(SCHEMA["$defs"][place["$ref"].rpartition("/")[2]], prefix + name + joint)


def test_the_published_schema_is_current():
    assert json.loads(settings_schema.schema_text()) == SCHEMA, "run: make docs"
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


def test_the_page_has_every_key_and_profile_and_no_other():
    documented = re.findall(r"^\| `([\w.\[\]-]+)` \|", PAGE, re.MULTILINE)
    assert sorted(documented) == sorted([*dict(keys(SCHEMA)), *profile_names(Settings())])


@pytest.mark.parametrize("key", [key for key, field in keys(SCHEMA) if field.get("default")])
def test_the_page_gives_the_real_default(key):
    default = dict(keys(SCHEMA))[key]["default"]
    values = ", ".join(f"`{value}`" for value in (default if isinstance(default, list) else [default]))
    assert f"| `{key}` | {values} |" in PAGE


@pytest.mark.parametrize("example", [*EXAMPLES, STARTER, STARTER_WITH_ALL_ITS_HINTS])
def test_an_example_loads_and_fits_the_schema(example):
    assert parse_settings(example.encode(), "example").model_fields_set
    jsonschema.validate(yaml.safe_load(example), SCHEMA)


@pytest.mark.parametrize("text", ["pths: []", "rules: {path-mising: error}", "breaker: {stall: 1}"])
def test_the_schema_rejects_what_the_loader_does(text):
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(yaml.safe_load(text))
    with pytest.raises(UsageError):
        parse_settings(text.encode(), "example")


def test_the_mistake_on_the_page_is_reported_as_shown():
    with pytest.raises(UsageError) as caught:
        parse_settings(b"\n\nbreaker:\n  repetitions: 2", ".github/lld-guard.yml")
    assert f"lld-guard: {caught.value}\n" in PAGE


@pytest.mark.parametrize("comment", re.findall(r"`(<!-- lld-guard: ignore .*?)` on a line", PAGE))
def test_a_comment_silences_an_error_only_where_the_example_allows_it(comment, repo, cli):
    table = "## Files Changed\n\n| File | Change Type |\n|---|---|\n| `build/api.ts` | Modify |"
    repo.write({"LLD-001.md": f"{table}\n\n{comment}\n"})
    assert cli("check").code == 1
    repo.write({".github/lld-guard.yml": next(each for each in EXAMPLES if each.startswith("allow:"))})
    assert "1 silenced" in cli("check").out
