"""What all parts of the settings share.

They are plain dataclasses, because pydantic is slow to import and most runs have no settings to validate.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field
from typing import Any, ClassVar, Self


class SettingsSection:
    """Keys are written with hyphens, and an unknown key is an error."""

    __pydantic_config__: ClassVar = {
        "extra": "forbid",
        "alias_generator": lambda name: name.replace("_", "-"),
    }

    @classmethod
    def model_validate(cls, keys: Mapping[str, Any]) -> Self:
        from pydantic import TypeAdapter

        return TypeAdapter(cls).validate_python(keys)


def setting(description: str, default: Any = MISSING, **limits: int) -> Any:
    """A class as the `default` stands for a new instance. `limits` are those of `pydantic.Field`."""
    metadata = {"description": description, **limits}
    if isinstance(default, type):
        return field(default_factory=default, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, eq=False)
class Validated:
    """An annotation that tells pydantic how to read a value."""

    before: Callable[[Any], Any] = lambda value: value
    limits: Mapping[str, object] = field(default_factory=dict)
    after: Callable[[Any], Any] = lambda value: value
    json_schema: Mapping[str, object] | None = None

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        checked = core_schema.no_info_after_validator_function(self.after, handler(source) | self.limits)
        return core_schema.no_info_before_validator_function(self.before, checked)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return dict(self.json_schema or handler(schema))
