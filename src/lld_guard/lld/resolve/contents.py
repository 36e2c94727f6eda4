"""The files' texts that rules ask for. They are read ahead in batches, so that no rule does I/O."""

from collections.abc import Iterable, Sequence
from itertools import islice

from lld_guard.decoding import decode
from lld_guard.repo.proposal import Proposal, Unread

MAX_FILE_BYTES = 300_000
MAX_FILES_FOR_A_DESIGN = 50
MAX_FILES_IN_A_RUN = 200
_LFS_POINTER = b"version https://git-lfs."


class Contents:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal = proposal
        self._edited = {change.path for change in proposal.changes if change.kind != "add"}
        self._changed = {path for change in proposal.changes for path in change.paths}
        self.written = [change.path for change in proposal.changes if change.kind != "delete"]
        """The files that the proposal adds or edits."""
        self._asked: set[str] = set()
        self._texts: dict[str, str] = {}
        self._too_large: set[str] = set()

    def text(self, path: str) -> str | None:
        """As the change has it, or else the base's tip; None if it was not read, or is no text."""
        return self._texts.get(path)

    def is_edited(self, path: str) -> bool:
        """Whether the proposal changes the file, so that it is no longer what the design was written for."""
        return path in self._edited

    def load(self, needed: Sequence[list[str]], useful: Sequence[list[str]]) -> None:
        """Read, in one batch, the first files of each design's two lists. What is needed goes first."""
        both = [list(dict.fromkeys(first + second)) for first, second in zip(needed, useful, strict=True)]
        new = ([path for path in paths if path not in self._asked] for paths in (*needed, *both))
        wanted = dict.fromkeys(path for paths in new for path in paths[:MAX_FILES_FOR_A_DESIGN])
        batch = list(islice(wanted, MAX_FILES_IN_A_RUN - len(self._asked)))
        self._asked.update(batch)
        for read, is_changed in ((self._proposal.read, True), (self._proposal.read_base, False)):
            paths = [path for path in batch if (path in self._changed) == is_changed]
            for path, content in read(paths, MAX_FILE_BYTES).items() if paths else ():
                if content == Unread("too-large"):
                    self._too_large.add(path)
                elif isinstance(content, bytes) and not content.startswith(_LFS_POINTER):
                    text = decode(content).text
                    self._texts.update({} if "\0" in text else {path: text})

    def unread(self, paths: Iterable[str]) -> list[str]:
        """Those that a limit kept from being read."""
        return [path for path in paths if path in self._too_large or path not in self._asked]
