"""Turns bytes into text. Libraries decide the encoding; they are imported only when they are needed."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

# It warns of every empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    encoding: str


def decode(content: bytes) -> Decoded:
    """A whole file: in the encoding that its byte order mark names, else UTF-8, else Windows-1252."""
    # Nearly every file is UTF-8, and importing the library takes a sixth of a short run.
    with suppress(UnicodeDecodeError):
        return Decoded(content.decode("utf-8-sig"), "utf-8")
    from bs4.dammit import UnicodeDammit

    result = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    return Decoded(result.unicode_markup or "", result.original_encoding or "utf-8")


def decode_stream(chunks: Iterable[bytes]) -> Iterator[str]:
    """A stream of any size: in the encoding that its byte order mark names, else UTF-8."""
    from webencodings import iter_decode

    # The stubs take the encoding for one of the pieces of text.
    return cast("Iterator[str]", iter_decode(chunks, "utf-8", errors="replace")[0])
