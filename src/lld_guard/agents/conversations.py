"""What each conversation with an agent has done and heard. It is kept in the git directory."""

import json
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lld_guard.agents import sieve
from lld_guard.files import locked, write_atomically
from lld_guard.findings import fingerprint

DAYS_KEPT = 7
_VERSION = 1


@dataclass(slots=True)
class Conversation:
    """Designs are known by their checkout, and then by their path in it."""

    edited: dict[str, dict[str, str]] = field(default_factory=dict)
    """With the commit that the checkout was on at the first edit."""
    failing_before: dict[str, dict[str, str]] = field(default_factory=dict)
    """The designs that were failing when it began, each with a hash of its content."""
    heard: list[str] = field(default_factory=list)
    """The warnings and notes that have been told in it, or were there when it began."""
    elsewhere: list[str] = field(default_factory=list)
    """Checkouts of other repositories in which it has edited designs."""
    began: float = 0
    """When its start event came; 0 if none was recorded."""
    is_main: bool = False
    """False while only a sub-agent was seen, whose edits some other conversation must answer for."""

    def hear(self, keys: Iterable[str]) -> list[str]:
        """Gives those that are new, which count as heard from now on."""
        heard = set(self.heard)
        new = [key for key in dict.fromkeys(keys) if key not in heard]
        self.heard += new
        return new


class Conversations:
    """Those of one repository, as seen by the one with this id."""

    def __init__(self, root: str, conversation_id: str) -> None:
        self._folder = Path(sieve.conversations_folder(root))
        self._name = fingerprint(conversation_id)
        self._file = self._folder / f"{self._name}.json"

    @property
    def own(self) -> Conversation:
        return _read(self._file)

    def edited_by_others(self, root: str) -> set[str]:
        """One that was last heard of before this one began does not answer for what has changed since."""
        began, found = self.own.began, set()
        for file in self._folder.glob("*.json"):
            if file != self._file and not _is_old(file) and (other := _read(file)).is_main:
                is_over = _changed_at(file) < began
                designs = other.edited.get(root, ())
                found |= {each for each in designs if not is_over or _changed_at(Path(root, each)) < began}
        return found

    @contextmanager
    def changing(self) -> Iterator[Conversation]:
        """An agent runs the hooks of parallel edits at the same time."""
        with locked(self._folder):
            for old in filter(_is_old, self._folder.glob("*.*")):
                # A hook that was killed while it wrote may have left a folder.
                with suppress(OSError):
                    (shutil.rmtree if old.is_dir() else Path.unlink)(old)
            conversation = self.own
            yield conversation
            write_atomically(self._file, json.dumps({"version": _VERSION} | asdict(conversation)).encode())

    def record_start(self, root: str, failing: dict[str, str], weakened: list[str]) -> None:
        """Nothing is stored where there is nothing to excuse, as in a repository without designs."""
        if failing or weakened or self.edited_by_others(root):
            with self.changing() as conversation:
                conversation.failing_before.setdefault(root, failing)
                conversation.hear(weakened)
                conversation.is_main = True
                conversation.began = conversation.began or time.time()

    def attempts_file(self, root: str, kind: str) -> Path:
        return self._folder / f"{self._name}-{kind}.{_attempts_ending(root)}"


def forget_attempts(root: str) -> None:
    """Of every conversation in this checkout."""
    for file in Path(sieve.conversations_folder(root)).glob(f"*.{_attempts_ending(root)}"):
        file.unlink(missing_ok=True)


def _attempts_ending(root: str) -> str:
    return f"{fingerprint(str(Path(root).resolve()))}.attempts"


def _is_old(file: Path) -> bool:
    return time.time() - _changed_at(file) > DAYS_KEPT * 24 * 3600


def _changed_at(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_mtime
    return time.time()


def _read(file: Path) -> Conversation:
    """What cannot be read excuses nothing, which is the safe side."""
    with suppress(OSError, ValueError, TypeError, AttributeError):
        fields = json.loads(file.read_bytes())
        if fields.pop("version", None) == _VERSION:
            return Conversation(**fields)
    return Conversation()
