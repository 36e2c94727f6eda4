"""Small readers of inline text."""

import re
import unicodedata
from functools import lru_cache

MAX_PHRASE = 300
LINE_END = re.compile(r"(\r\n|\r|\n)")
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_MARKUP = re.compile(r"[\[<{&*`_]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|\{#[\w-]+\}")
STRUCK = re.compile(r"~~[^~]+~~|<(del|s)>[^<]*</\1>")
LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\](?:\((?:[^()]|\([^()]*\))*\)|\[[\w -]*\](?![\w./]))")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NUMBERING = re.compile(r"^\W*(?:(?:section|part|step|appendix)\s+\w{1,3}\b|(?:[a-z]|[ivx]+)[.)])?[\W\d]*")


def tidy(line: str) -> str:
    """Even out what looks alike: kinds of space, invisible marks and decomposed accents."""
    if "\x1b" in line:
        line = _COLOUR.sub("", line)  # An agent's reply, saved from a terminal.
    if line.isascii():
        return line
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACES.sub(" ", line)))


def plain(phrase: str) -> str:
    """A heading or a short cell without its markup."""
    phrase = phrase[:MAX_PHRASE]
    if not _MARKUP.search(phrase):
        return " ".join(phrase.split())
    phrase = _TAG.sub(" ", LINK.sub(r"\1", phrase)).replace("&amp;", "&").replace("&nbsp;", " ")
    return " ".join(re.sub(r"[*`]|(?<!\w)_+|(?<!_)_+(?!\w)", "", phrase).split())


@lru_cache(maxsize=2048)
def name_of(phrase: str) -> str:
    """What a heading or column is called: lower-case words, without its number, asides or decoration."""
    text = plain(phrase).lower().replace("(s)", "s").replace("&", " and ")
    text = _NUMBERING.sub("", _ASIDE.sub(" ", text)) or text
    return " ".join(re.findall(r"[^\W_]+", text))
