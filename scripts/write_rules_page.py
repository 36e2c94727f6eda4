"""Rewrite the last part of docs/rules.md from the rules' own pages."""

from pathlib import Path

from lld_guard.lld import pages

MANUAL = Path(__file__).parents[1] / "docs" / "rules.md"

if __name__ == "__main__":
    written_by_hand = MANUAL.read_text("utf-8").partition(f"{pages.REFERENCE_HEADING}\n")[0]
    MANUAL.write_text(written_by_hand + pages.reference(), "utf-8", newline="\n")
