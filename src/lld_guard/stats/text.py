"""The sections for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from lld_guard.report.escape import printable, terminal
from lld_guard.stats.cells import Cell, StatsSection, Values

_WIDTH = 100


def render(sections: Iterable[StatsSection], *, colour: bool) -> str:
    blocks = []
    for section in sections:
        title = f"\x1b[1m{section.title}\x1b[0m" if colour else section.title
        lines = [*_wrapped(section.lead), *_table(section)]
        lines += [line for note in section.notes for line in _wrapped(note)]
        blocks.append("\n".join([title, *(terminal(f"  {line}".rstrip()) for line in lines)]))
    return "\n\n".join(blocks)


def _wrapped(sentences: str) -> list[str]:
    # A command stays on one line, so that it can be copied.
    pieces = printable(sentences).split("`")
    pieces[1::2] = [piece.replace(" ", "\0") for piece in pieces[1::2]]
    lines = textwrap.wrap("`".join(pieces), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def _table(section: StatsSection) -> Iterator[str]:
    if not section.rows:
        return
    rows = [[_lines(cell) for cell in row] for row in (section.columns, *section.rows)]
    if sum(_widths(rows)) + 2 * len(section.columns) > _WIDTH and isinstance(section.rows[0][-2], Values):
        # Two columns of long paths do not fit side by side.
        rows = [[*row[:-2], row[-2] + [f"  -> {line}" for line in row[-1]]] for row in rows]
    widths = _widths(rows)
    heading, *body = (list(zip_longest(*row, fillvalue="")) for row in rows)
    lines = chain(heading, [tuple("-" * width for width in widths)], *body)
    aligners = [str.rjust if isinstance(cell, int) else str.ljust for cell in section.rows[0]]
    for line in lines:
        yield "  ".join(
            align(cell, width) for align, cell, width in zip(aligners, line, widths, strict=False)
        )


def _widths(rows: list[list[list[str]]]) -> list[int]:
    return [max(map(len, chain(*column))) for column in zip(*rows, strict=True)]


def _lines(cell: Cell) -> list[str]:
    if isinstance(cell, Values):
        return [*map(terminal, cell.shown), *[f"and {cell.more:,} more"] * bool(cell.more)]
    return [f"{cell:,}" if isinstance(cell, int) else cell]
