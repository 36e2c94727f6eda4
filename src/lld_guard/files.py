"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import shutil
import tempfile
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    # Unlike a temporary file, a file in a temporary folder gets the permissions that the user expects.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".lld-guard-") as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
