"""The JSON schema of the settings, made from their models."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from lld_guard.checker.catalogue import RULES
from lld_guard.config.settings import Settings

PATH = Path(__file__).parents[1] / "docs/settings.schema.json"


class _WithoutTitles(GenerateJsonSchema):
    """A title that repeats the key would only crowd an editor's hint."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema() -> dict[str, Any]:
    schema = TypeAdapter(Settings).json_schema(schema_generator=_WithoutTitles)
    schema["$defs"]["RuleCode"] = {"enum": sorted(RULES)}
    for model in (schema, schema["$defs"]["ProfileSettings"]):
        model["properties"]["rules"]["propertyNames"] = {"$ref": "#/$defs/RuleCode"}
    # The file that `init` writes may hold only comments, which YAML reads as null.
    schema["type"] = ["object", "null"]
    heading = {"$schema": GenerateJsonSchema.schema_dialect, "title": "lld-guard settings"}
    definitions = {"$defs": schema.pop("$defs")}
    return heading | schema | heading | definitions


def schema_text() -> str:
    return json.dumps(schema(), indent=2) + "\n"
