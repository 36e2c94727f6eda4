"""What a section is made of, and how numbers and untrusted values are put into it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lld_guard.findings import plural
from lld_guard.redact import redact
from lld_guard.wording import shorten

_VALUES_SHOWN = 3
_MAX_VALUE = 100
_FEWEST_FOR_PERCENT = 5
_SIZES = {"GB": 10**9, "MB": 10**6, "kB": 10**3}


@dataclass(frozen=True, slots=True)
class Values:
    """Text from records, which is shown as code."""

    shown: tuple[str, ...]
    more: int = 0


Cell = int | str | Values


@dataclass(frozen=True, slots=True)
class Chart:
    unit: str
    bars: Sequence[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class StatsSection:
    """In `lead` and `notes`, values are marked by `quote`."""

    title: str
    lead: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    chart: Chart | None = None
    notes: list[str] = field(default_factory=list)


def rate(part: int, whole: int) -> str:
    if not whole:
        return "-"
    percent = min(max(round(100 * part / whole), part > 0), 100 - (part < whole))
    return f"{part:,} of {whole:,}" + (f" ({percent:d}%)" if whole >= _FEWEST_FOR_PERCENT else "")


def byte_size(size: int) -> str:
    unit = next((unit for unit, scale in _SIZES.items() if size >= scale), None)
    return f"{size / _SIZES[unit]:,.1f} {unit}" if unit else plural(size, "byte")


def as_values(values: Sequence[str], *, show_all: bool = False) -> Values:
    shown = [" ".join(redact(value).split()) for value in (values if show_all else values[:_VALUES_SHOWN])]
    clipped = (shorten(value, _MAX_VALUE) for value in shown)
    return Values(tuple(clipped), len(values) - len(shown))
