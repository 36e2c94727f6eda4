"""The sections for a terminal, or as Markdown with Mermaid charts."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from lld_guard.patterns import regex
from lld_guard.report import escape
from lld_guard.stats.sections import Cell, Chart, StatsSection, Values

_WIDTH = 100

_MAX_LABEL = 40
# Mermaid has no escape that holds in every renderer, so a label keeps only what means nothing to it.
_NOT_PLAIN = regex(r"[^A-Za-z0-9_./-]+")
_BAR_COLOUR = "#4493f8"


def as_text(sections: Iterable[StatsSection], *, colour: bool) -> str:
    blocks = []
    for section in sections:
        title = f"\x1b[1m{section.title}\x1b[0m" if colour else section.title
        lines = [*_wrapped(section.lead), *_text_table(section)]
        lines += [line for note in section.notes for line in _wrapped(note)]
        blocks.append("\n".join([title, *(escape.terminal(f"  {line}".rstrip()) for line in lines)]))
    return "\n\n".join(blocks)


def _wrapped(sentences: str) -> list[str]:
    # A command stays on one line, so that it can be copied.
    pieces = escape.printable(sentences).split("`")
    pieces[1::2] = [piece.replace(" ", "\0") for piece in pieces[1::2]]
    lines = textwrap.wrap("`".join(pieces), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def _text_table(section: StatsSection) -> Iterator[str]:
    if not section.rows:
        return
    rows = [[_cell_lines(cell) for cell in row] for row in (section.columns, *section.rows)]
    if sum(_widths(rows)) + 2 * len(section.columns) > _WIDTH and isinstance(section.rows[0][-2], Values):
        # Two columns of long paths do not fit side by side.
        rows = [[*row[:-2], row[-2] + [f"  -> {line}" for line in row[-1]]] for row in rows]
    widths = _widths(rows)
    heading, *body = (list(zip_longest(*row, fillvalue="")) for row in rows)
    lines = chain(heading, [tuple("-" * width for width in widths)], *body)
    aligners = [str.rjust if isinstance(cell, int) else str.ljust for cell in section.rows[0]]
    for line in lines:
        cells = zip(aligners, line, widths, strict=False)
        yield "  ".join(align(cell, width) for align, cell, width in cells)


def _widths(rows: list[list[list[str]]]) -> list[int]:
    return [max(map(len, chain(*column))) for column in zip(*rows, strict=True)]


def _cell_lines(cell: Cell) -> list[str]:
    if isinstance(cell, Values):
        return [*map(escape.terminal, cell.shown), *[f"and {cell.more:,} more"] * bool(cell.more)]
    return [f"{cell:,}" if isinstance(cell, int) else cell]


def as_markdown(sections: Iterable[StatsSection]) -> str:
    blocks = []
    for index, section in enumerate(sections):
        blocks += [f"{'###' if index else '##'} {section.title}", escape.text(section.lead)]
        if section.chart and len(section.chart.bars) > 1:
            blocks.append(_chart(section.chart))
        blocks += ["\n".join(_markdown_table(section)), *map(escape.text, section.notes)]
    return escape.terminal("\n\n".join(filter(None, blocks)))


def _markdown_table(section: StatsSection) -> Iterator[str]:
    if section.rows:
        yield f"| {' | '.join(section.columns)} |"
        yield f"|{'|'.join('--:' if isinstance(cell, int) else '---' for cell in section.rows[0])}|"
        yield from (f"| {' | '.join(map(_markdown_cell, row))} |" for row in section.rows)


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, Values):
        return escape.cell(cell.joined(escape.code_span))
    return f"{cell:,}" if isinstance(cell, int) else cell


def _chart(chart: Chart) -> str:
    labels: list[str] = []
    for position, (name, _) in enumerate(chart.bars, 1):
        label = _NOT_PLAIN.sub(" ", name).strip()
        if len(label) > _MAX_LABEL:
            # Long codes start alike, with the name of their plugin.
            label = f"{label[:8]}...{label[11 - _MAX_LABEL :]}"
        # Bars with one label would be drawn on top of each other.
        labels.append(label if label and label not in labels else f"{label} ({position})")
    values = [value for _, value in chart.bars]
    settings = {
        "xyChart": {"width": 900, "height": 70 + 28 * len(labels)},
        "themeVariables": {"xyChart": {"plotColorPalette": _BAR_COLOUR}},
    }
    lines = [
        f"%%{{init: {json.dumps(settings)}}}%%",
        "xychart-beta horizontal",
        f"  x-axis {json.dumps(labels)}",
        # On a shorter axis, Mermaid puts ticks at fractions.
        f'  y-axis "{chart.unit}" 0 --> {max(*values, 8)}',
        f"  bar {values}",
    ]
    return escape.exact_fence("\n".join(lines), "mermaid")
