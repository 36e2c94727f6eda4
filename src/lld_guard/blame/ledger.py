"""What all pull requests know of failures that are nobody's: one file on the lineage branch."""

import json
from dataclasses import asdict, dataclass
from datetime import date
from typing import Literal

from pydantic import TypeAdapter

from lld_guard.blame import flaky
from lld_guard.blame.base import RedBase
from lld_guard.config.settings import LINEAGE_FOLDER
from lld_guard.state.model import Flake

NAME = "known-failures.json"
PATH = f"{LINEAGE_FOLDER}/{NAME}"
_MAX_FLAKES = 1000
_MAX_RUNS = 10


@dataclass(frozen=True, slots=True)
class Ledger:
    version: Literal[1] = 1
    flakes: tuple[Flake, ...] = ()
    red_bases: tuple[RedBase, ...] = ()

    def joined(self, newer: "Ledger", today: date) -> "Ledger":
        """Without what has grown too old."""
        runs = {each.key: each for each in (*self.red_bases, *newer.red_bases)}
        flakes = flaky.recent((*self.flakes, *newer.flakes), today)
        return Ledger(flakes=flakes[-_MAX_FLAKES:], red_bases=tuple(runs.values())[-_MAX_RUNS:])

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"


def read_ledger(content: bytes | None) -> Ledger | None:
    """None if it is damaged, or a later release wrote it. It is then neither believed nor written over."""
    try:
        return TypeAdapter(Ledger).validate_python(json.loads(content)) if content else Ledger()
    except (ValueError, RecursionError):
        return None
