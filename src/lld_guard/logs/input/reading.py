"""Turns bytes of unknown encoding into blocks of text, in bounded memory."""

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path

from lld_guard.errors import CouldNotCheckError
from lld_guard.logs.results import Source

BLOCK = 1 << 17
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ARCHIVES = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip"}
_CONTROLS = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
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

    return Source(name or str(path), chunks())


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("lld-guard-cp1252", _as_windows_text)


class Text:
    """A source as blocks that end with a line, unless that line is longer than a block."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.size = 0
        self.binary = ""
        """What the source seems to be, if not text. It is read all the same: a test may print raw bytes."""

    def __iter__(self) -> Iterator[str]:
        decoder = None
        rest = ""
        for chunk in _even(self._source.chunks):
            self.size += len(chunk)
            decoder = decoder or self._decoder(chunk[:_SAMPLE])
            text = rest + decoder.decode(chunk)
            end = text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
            if not end and len(text) >= BLOCK:
                end = len(text)
            rest = text[end:]
            if end:
                yield text[:end]
        if decoder and (rest := rest + decoder.decode(b"", final=True)):
            yield rest + "\n"

    def _decoder(self, head: bytes) -> codecs.IncrementalDecoder:
        if encoding := _wide_encoding(head):
            return codecs.getincrementaldecoder(encoding)("replace")
        archive = next((kind for magic, kind in _ARCHIVES.items() if head.startswith(magic)), None)
        if archive:
            self.binary = f"a {archive} archive; unpack it first"
        elif len(head.translate(None, b"\0" + _CONTROLS)) < 0.95 * len(head):
            self.binary = "binary data, not text"
        # Bytes that are not UTF-8 most often come from a Windows code page.
        errors = "replace" if self.binary else "lld-guard-cp1252"
        return codecs.getincrementaldecoder("utf-8")(errors)


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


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
