"""Colour for the text reports."""

from lld_guard.report.escape import terminal
from lld_guard.report.formats import Style

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "1;31", "32", "1;33", "1;36"


def paint(text: str, colour: str, style: Style) -> str:
    """Made safe for a terminal, and coloured if the style allows it."""
    text = terminal(text)
    return f"\x1b[{colour}m{text}\x1b[0m" if style.colour and colour and text else text
