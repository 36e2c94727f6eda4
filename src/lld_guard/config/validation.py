"""Fits a settings document to `Settings`, and words pydantic's complaints for the person who wrote it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_origin

from pydantic import ValidationError

from lld_guard.config.document import Node
from lld_guard.config.settings import Settings
from lld_guard.errors import UsageError
from lld_guard.findings import quote
from lld_guard.redact import redact
from lld_guard.wording import did_you_mean, shorten

MAX_PROBLEMS_SHOWN = 10
_MAX_VALUE_SHOWN = 60
_MAX_COMPLAINT_SHOWN = 400
_TRUTHS = {"true": True, "false": False}
_WANTED = {
    "tuple": "a list",
    "dict": "a mapping of keys to values",
    "dataclass": "a mapping of keys to values",
    "string": "text",
    "int": "a whole number",
    "bool": "`true` or `false`",
}

Keys = tuple[str | int, ...]


def validate(document: Node, source: str) -> Settings:
    try:
        return Settings.model_validate({} if document.value is None else _prepare(document, [Settings]))
    except ValidationError as error:
        problems: dict[Keys, tuple[int, str]] = {}
        for detail in error.errors(include_url=False):
            keys, node = _follow(document, detail["loc"])
            place = (*keys, detail["loc"][-1]) if detail["type"] == "missing" else keys
            problems.setdefault(place, (node.line, _explain(detail, keys, node)))
        # Each side of a union complains. The one that got furthest is the one that was meant.
        outer = {keys[:length] for keys in problems for length in range(len(keys))}
        inner = sorted(problems[keys] for keys in problems.keys() - outer)
        lines = [f"{source}:{line}: {text}" for line, text in inner]
        if len(lines) > MAX_PROBLEMS_SHOWN:
            lines[MAX_PROBLEMS_SHOWN:] = [f"and {len(lines) - MAX_PROBLEMS_SHOWN:,} more"]
        raise UsageError("\n".join(lines)) from error


def _prepare(node: Node, types: Sequence[Any]) -> Any:
    """Reads truth values. A known key with no value, as when all below it is a comment, keeps its default."""
    if isinstance(node.value, list):
        return [_prepare(item, _inside(types, 0)) for item in node.value]
    if not isinstance(node.value, dict):
        takes_words = any(each in (str, int) for each in _alternatives(types))
        return node.value if takes_words else _TRUTHS.get(str(node.value).lower(), node.value)
    known, result = _fields(types), {}
    for key, child in node.value.items():
        inner = _inside(types, key)
        if child.value is not None:
            result[key] = _prepare(child, inner)
        elif key not in known:
            result[key] = {} if _fields(inner) else None
    return result


def _alternatives(types: Iterable[Any]) -> Iterator[Any]:
    """Takes unions and annotations apart."""
    for each in types:
        if get_args(each) and get_origin(each) not in (tuple, dict):
            yield from _alternatives(get_args(each))
        else:
            yield each


def _fields(types: Iterable[Any]) -> dict[str, Any]:
    sections = (each for each in _alternatives(types) if isinstance(each, type) and is_dataclass(each))
    return {field.name.replace("_", "-"): field.type for section in sections for field in fields(section)}


def _inside(types: Sequence[Any], key: str | int) -> list[Any]:
    """The types that the value at `key` may have."""
    if key in (known := _fields(types)):
        return [known[str(key)]]
    containers = [get_args(each) for each in _alternatives(types) if get_args(each)]
    return [arguments[0 if isinstance(key, int) else -1] for arguments in containers]


def _follow(node: Node, location: Keys) -> tuple[Keys, Node]:
    """Pydantic's locations also hold the names of types, which are not in the document."""
    keys: Keys = ()
    for key in location:
        if child := node.child(key):
            keys, node = (*keys, key), child
    return keys, node


def _explain(detail: Mapping[str, Any], keys: Keys, node: Node) -> str:
    kind, name = detail["type"], _name(keys)
    if kind == "unexpected_keyword_argument":
        return f"unknown key {name}. {_known_keys(keys)}"
    if kind == "missing":
        return f"{name} lacks the key {quote(detail['loc'][-1])}."
    if kind in ("literal_error", "enum"):
        choices = re.findall("'(.*?)'", detail["ctx"]["expected"])
        return f"{name} cannot be {_found(detail['input'])}. {_suggest(str(node.value or ''), choices)}"
    if kind.endswith(("_type", "_parsing")) and (wanted := _WANTED.get(kind.split("_")[0])):
        hint = ""
        if wanted == "a list" and isinstance(node.value, str):
            hint = " Write each item on a line of its own, after `- `."
        elif wanted == "text" and isinstance(node.value, dict):
            hint = " Put quotes around a value that holds `: ` or starts with `{`."
        elif isinstance(node.value, str) and re.match(r"[\w-]+(:\S| ?=)", node.value):
            hint = " Write `key: value`, with a colon and a space."
        return f"{name} must be {wanted}, not {_found(detail['input'])}.{hint}"
    if kind == "string_pattern_mismatch":
        return f"{name} cannot be {_found(detail['input'])}. It must match {quote(detail['ctx']['pattern'])}."
    said = _shown(detail["msg"].removeprefix("Value error, ").removesuffix("."), _MAX_COMPLAINT_SHOWN)
    reworded, count = re.subn(r"^(Input|String|Tuple|Dictionary|Value) should", "must", said)
    return f"{name} {reworded.replace(' after validation', '')}." if count else f"{name}: {said}."


def _known_keys(keys: Keys) -> str:
    types: list[Any] = [Settings]
    for key in keys[:-1]:
        types = _inside(types, key)
    word, known = str(keys[-1]), list(_fields(types))
    # A known key in the wrong place is a slip of indentation.
    homes = [key for key, inner in _fields(types).items() if word in _fields([inner])]
    if homes:
        return f"It belongs under {quote(homes[0])}: indent it."
    if len(keys) > 1 and word in _fields([Settings]):
        return "It belongs at the top level: remove its indentation."
    return _suggest(word, known)


def _suggest(word: str, choices: Sequence[str]) -> str:
    return did_you_mean(word, choices) or f"Use one of {', '.join(map(quote, choices))}."


def _name(keys: Keys) -> str:
    dotted = "".join(f"[{key}]" if isinstance(key, int) else f".{_shown(key)}" for key in keys)
    return quote(dotted.removeprefix(".")) if keys else "the file"


def _found(value: object) -> str:
    if isinstance(value, bool):
        return quote(str(value).lower())
    if isinstance(value, str) and value:
        return quote(_shown(value))
    return "a mapping" if isinstance(value, dict) else "a list" if isinstance(value, list) else "empty"


def _shown(value: str, limit: int = _MAX_VALUE_SHOWN) -> str:
    # Cutting first could leave half a secret, which would no longer be recognised.
    return shorten(redact(value), limit)
