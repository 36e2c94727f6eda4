"""Which files the settings' globs select."""

from functools import cache

from lld_guard.config.settings import LINEAGE_FOLDER, Settings
from lld_guard.repo.globs import expand_braces, matches

__all__ = ["MARKDOWN", "is_lld", "matches"]
MARKDOWN = (".md", ".markdown", ".mdx")
_OUR_RECORDS = (f"{LINEAGE_FOLDER}/**/validation-errors-*",)


def is_lld(path: str, settings: Settings) -> bool:
    # A folder of designs also holds their pictures, so another kind of file must be asked for by its ending.
    lowered = path.lower()
    if not lowered.endswith(MARKDOWN) and not lowered.endswith(_endings(settings.paths)):
        return False
    return matches(path, settings.paths) and not matches(path, settings.exclude + _OUR_RECORDS)


@cache
def _endings(globs: tuple[str, ...]) -> tuple[str, ...]:
    spelt_out = map(str.lower, expand_braces(globs))
    return tuple("." + text.rpartition(".")[2] for text in spelt_out if "." in text)
