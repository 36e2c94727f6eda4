"""Lets one hook check each event, however many are installed.

The settings files cannot tell which hooks an agent runs, since it skips those that are not trusted. So the
hooks leave a record of what they were called for.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lld_guard.agents import sieve
from lld_guard.files import locked, write_atomically

# After this time, a hook that was not called before is taken to be newly installed, and not to be late.
_SECONDS_KEPT = 60


@contextmanager
def first_call(root: str, event: str, hook: str, began: float) -> Iterator[bool]:
    """Whether the `hook`, which `began` at this time, is the first to be called for the `event`.

    An agent calls each hook once for an event, and waits for them all. So an equal event is a new one only
    if this hook was called for the last, and that was answered before this call began.
    """
    folder = Path(sieve.store_path(root)).with_name("events")
    if not os.access(folder.parents[1], os.W_OK):
        yield True
        return
    with locked(folder):
        events = _recent(folder / "recent.json")
        answered, hooks = events.get(event, (began, [hook]))
        is_first = hook in hooks and answered <= began
        try:
            yield is_first
        finally:
            events[event] = time.time(), [hook] if is_first else [*hooks, hook]
            write_atomically(folder / "recent.json", json.dumps(events).encode())


def _recent(file: Path) -> dict[str, tuple[float, list[str]]]:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        return {
            event: (answered, list(hooks))
            for event, (answered, hooks) in json.loads(file.read_bytes()).items()
            if 0 <= time.time() - answered < _SECONDS_KEPT
        }
    return {}
