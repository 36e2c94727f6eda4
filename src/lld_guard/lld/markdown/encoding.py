"""Bytes to lines and back, whichever way an editor saved them."""

import codecs
import re
from dataclasses import dataclass

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LINE_END = re.compile(r"(\r\n|\r|\n)")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_SAMPLE_BYTES = 400


@dataclass(frozen=True, slots=True)
class Source:
    bom: bytes
    codec: str
    stored: list[str]
    """Each line as it is stored: bytes that are not UTF-8 are kept as surrogates."""
    ends: list[str]
    lines: list[str]
    """Each line as it reads: bytes that are not UTF-8 are taken as Windows-1252."""

    def store(self, text: str, like: int) -> str:
        """`text` in the encoding of the line at index `like`. May raise UnicodeEncodeError."""
        is_utf8_line = self.stored[like] == self.lines[like] and not self.lines[like].isascii()
        if self.stored is self.lines or is_utf8_line:
            return text
        return text.encode("cp1252").decode("ascii", "surrogateescape")

    def encode(self, stored: str) -> bytes:
        return self.bom + stored.encode(self.codec, "surrogateescape")


def decode(content: bytes) -> Source:
    bom, codec = next((pair for pair in _BOMS if content.startswith(pair[0])), (b"", _guess_codec(content)))
    try:
        text = content[len(bom) :].decode(codec, "surrogateescape" if codec == "utf-8" else "strict")
    except UnicodeDecodeError:
        bom, codec, text = b"", "utf-8", content.decode("utf-8", "surrogateescape")
    if "\r" in text:
        pieces = _LINE_END.split(text)
        stored, ends = pieces[::2], pieces[1::2]
    else:
        stored = text.split("\n")
        ends = ["\n"] * (len(stored) - 1)
    lines = [line.translate(_WINDOWS_1252) for line in stored] if _STRAY_BYTE.search(text) else stored
    return Source(bom, codec, stored, [*ends, ""], lines)


def _guess_codec(content: bytes) -> str:
    """Without a mark, UTF-16 shows by the zero in every other byte of Latin text."""
    sample = content[:_SAMPLE_BYTES]
    for codec, high_bytes in (("utf-16-le", sample[1::2]), ("utf-16-be", sample[::2])):
        if high_bytes.count(0) * 2 > len(high_bytes):
            return codec
    return "utf-8"
