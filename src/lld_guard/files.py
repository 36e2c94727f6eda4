"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lld_guard.errors import CouldNotCheckError

_LOCK_SECONDS = 60


def write_atomically(path: Path, content: bytes) -> None:
    """A file that is there keeps its mode. A read-only one is refused, though a rename could replace it."""
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    # What `tempfile` makes is for its owner alone. A plain sibling gets the folder's usual permissions.
    draft = path.with_name(f".lld-guard-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs of ours out of it."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "lock", timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise CouldNotCheckError(f"another run has held the lock in {folder} for a minute") from None
