"""A State as one bounded line of text that is safe inside an HTML comment: `v1:` and compressed JSON."""

import base64
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import asdict, replace

from lld_guard.breaker.history import MAX_MARKS
from lld_guard.config.settings import MAX_ATTEMPTS_KEPT
from lld_guard.patterns import regex
from lld_guard.state.model import Past, State

VERSION = 1
MAX_ENCODED = 24_000
_MAX_DECODED = 8 << 20
_MAX_NUMBER = 10**9
_VERSIONED = regex(r"v([0-9]{1,6}):(.*)", re.DOTALL)


class DamagedStateError(ValueError):
    pass


class NewerStateError(ValueError):
    """A later release wrote it, and would lose what we do not understand if we wrote it back."""


def encode(state: State) -> str:
    for smaller in _ever_smaller(state):
        packed = zlib.compress(_dump(smaller), level=9)
        text = f"v{VERSION}:{base64.b64encode(packed).decode()}"
        if len(text) <= MAX_ENCODED:
            break
    return text


def decode(text: str) -> State:
    # It is slow to import, and an agent's first failed stop has no state to read.
    from pydantic import TypeAdapter

    match = _VERSIONED.fullmatch(text)
    if match and int(match[1]) > VERSION:
        raise NewerStateError(f"format {match[1]}")
    if not match or len(text) > MAX_ENCODED:
        raise DamagedStateError("no version, or too long")
    try:
        stream = zlib.decompressobj()
        unpacked = stream.decompress(base64.b64decode(match[2], validate=True), _MAX_DECODED)
        # Only at its end does the stream's checksum vouch for it.
        state = TypeAdapter(State).validate_json(unpacked if stream.eof else b"", strict=True)
    except (ValueError, zlib.error) as error:
        raise DamagedStateError("unreadable") from error
    if not _is_plausible(state):
        raise DamagedStateError("not one that we would write")
    return state


def _is_plausible(state: State) -> bool:
    attempts = state.history.attempts
    numbers = [state.revision, state.decisions.resets, state.history.excused_heads, *state.drafts.values()]
    numbers += (number for each in attempts for number in (each.number - 1, each.count, each.fixed))
    return (
        all(0 <= number < _MAX_NUMBER for number in numbers)
        and len(attempts) <= MAX_ATTEMPTS_KEPT
        and all(len(attempt.marks) <= MAX_MARKS for attempt in attempts)
    )


def _dump(state: State) -> bytes:
    text = json.dumps(asdict(state), ensure_ascii=False, separators=(",", ":"))
    # A path that is not valid Unicode must not cost the whole state.
    return text.encode(errors="replace")


def _ever_smaller(state: State) -> Iterator[State]:
    """Gives up detail, oldest first. Counts and digests always stay, and the breaker can do with those."""
    yield state
    attempts = list(state.history.attempts)
    for index, attempt in enumerate(attempts):
        is_newest = index == len(attempts) - 1
        while marks := attempts[index].marks:
            kept = marks[: len(marks) // 2] if is_newest else ()
            attempts[index] = replace(attempt, marks=kept, has_every_place=False)
            state = replace(state, history=replace(state.history, attempts=tuple(attempts)))
            yield state
    while state.failed_tests or state.flakes:
        tests, flakes = state.failed_tests, state.flakes
        state = replace(state, failed_tests=tests[: len(tests) // 2], flakes=flakes[(len(flakes) + 1) // 2 :])
        yield state
    # A failing design that is forgotten could be deleted unnoticed, so their names outlast the errors.
    errors, failing = state.past.errors, tuple((path, " ") for path, rows in state.past.documents if rows)
    while errors or failing[1:]:
        errors, failing = errors[: len(errors) // 2], failing if errors else failing[: len(failing) // 2]
        state = replace(state, past=Past(errors, failing, is_cut=True))
        yield state
    while state.unsaved:
        state = replace(state, unsaved=state.unsaved[1:])
        yield state
    while state.drafts:
        state = replace(state, drafts=dict(list(state.drafts.items())[1 + len(state.drafts) // 4 :]))
        yield state
