"""Rewrite the last part of docs/rules.md from the rules' own pages."""

from pathlib import Path

from lld_guard.lld.pages import SETTING, default_of, page
from lld_guard.lld.rules.registry import RULES

MANUAL = Path(__file__).parents[1] / "docs" / "rules.md"
HEADING = "## The rules\n"


def reference() -> str:
    rows = [f"| [`{code}`](#{code}) | {default_of(r)} | {r.page.summary} |" for code, r in RULES.items()]
    index = "\n".join(["| Code | Default | Fires when |", "|---|---|---|", *rows, ""])
    return "\n".join([HEADING, index, f"{SETTING}\n", *map(page, RULES.values())])


if __name__ == "__main__":
    written_by_hand = MANUAL.read_text("utf-8").partition(HEADING)[0]
    MANUAL.write_text(written_by_hand + reference(), "utf-8", newline="\n")
