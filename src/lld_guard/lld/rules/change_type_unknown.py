"""A row's change type is no word that we know."""

from collections.abc import Iterator

from lld_guard.findings import Severity, quote
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import likely_type, retyped, type_name
from lld_guard.lld.read.vocabulary import nearest_type
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.wording import show


def check(design: Design) -> Iterator[Problem]:
    for row in design.rows:
        if row.mention.unknown_type is None or not row.named:
            continue
        nearest = nearest_type(row.mention.unknown_type)
        change = type_name(nearest) if nearest else likely_type(design, row.path)
        guidance = f"Write {quote(change)}. The types are Add, Modify, Delete and Rename."
        # Advice that led straight to another error would cost a round.
        if row.path and change not in ("Add", "Add/Modify") and likely_type(design, row.path) == "Add":
            guidance = f"Write {quote(change)} and correct the path, which does not exist, or write `Add`."
            change = "Add"
        if early := design.directories.needed_above(row):
            guidance = f"Write `Add (Directory)`, and move this row above line {early.line}."
        yield Problem(
            f"{show(row.mention.unknown_type)} is not a change type."
            if row.mention.unknown_type
            else f"{show(row.named.path)} has no change type.",
            guidance,
            row.line,
            subject=row.named.path,
            replacement="" if early else retyped(design, row, change),
        )


RULE = Rule(
    "change-type-unknown",
    Severity.ERROR,
    Page(
        summary="A row's change type is no known word or synonym.",
        why="The type decides what must be true of the path, so a row without one cannot be checked. "
        "Synonyms, tenses, emphasis, emoji and remarks in brackets are all understood.",
        failing=files("| `shop/cart.py` | Modfiy | Apply coupons |"),
        passing=files(CART),
    ),
    check,
    per_row=True,
)
