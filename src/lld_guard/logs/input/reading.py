"""Turns a stream of bytes into blocks of text, in bounded memory."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from lld_guard.decoding import decode_stream
from lld_guard.errors import CouldNotCheckError
from lld_guard.logs.results import Source
from lld_guard.patterns import regex

BLOCK = 1 << 17
_ARCHIVES = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip"}
_CONTROL = regex("[\x01-\x06\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 4096


def file_source(path: Path, name: str | None = None) -> Source:
    """Stream a file. It is opened when it is first read."""

    def chunks() -> Iterator[bytes]:
        try:
            with path.open("rb") as file:
                while chunk := file.read(BLOCK):
                    yield chunk
        except OSError as error:
            raise CouldNotCheckError(f"cannot read {path}: {error.strerror}") from error

    return Source(name or str(path), chunks(), print_command=shlex.join(["cat", str(path)]))


class Text:
    """A source as blocks that end with a line, unless that line is longer than a block."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.size = 0
        self.binary = ""
        """What the source seems to be, if not text. It is read all the same: a test may print raw bytes."""

    def __iter__(self) -> Iterator[str]:
        rest = ""
        is_first = True
        for decoded in decode_stream(self._counted()):
            # A terminal shows no NUL. Without them, UTF-32 and unmarked UTF-16 read as their text too.
            text = rest + decoded.replace("\0", "")
            sample = text[:_SAMPLE]
            if is_first and not self.binary and len(_CONTROL.findall(sample)) >= len(sample) / 20:
                self.binary = "binary data, not text"
            is_first = False
            end = text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
            if not end and len(text) >= BLOCK:
                end = len(text)
            rest = text[end:]
            if end:
                yield text[:end]
        if rest:
            yield rest + "\n"

    def _counted(self) -> Iterator[bytes]:
        for chunk in _even(self._source.chunks):
            for magic, kind in _ARCHIVES.items():
                if not self.size and chunk.startswith(magic):
                    self.binary = f"a {kind} archive; unpack it first"
            self.size += len(chunk)
            yield chunk


def _even(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Blocks of one size, so that a result never depends on how the bytes arrived."""
    pending = bytearray()
    for chunk in chunks:
        for start in range(0, len(chunk), BLOCK):
            pending += chunk[start : start + BLOCK]
            if len(pending) >= BLOCK:
                yield bytes(pending[:BLOCK])
                del pending[:BLOCK]
    if pending:
        yield bytes(pending)
