"""The only reader of what lies inside a block: code spans, links, hidden text and sentences."""

import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from lld_guard.patterns import COLOUR, regex

MAX_PHRASE = 300
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The scripts in which a word runs into the next one, as ranges for a character class."""
LINE_END = regex(r"(\r\n|\r|\n)")
CODE = r"(?P<ticks>`{1,3})(?P<code>[^`]{1,2000}+)(?P=ticks)"
CODE_SPAN = regex(CODE)
LINK = regex(
    r"(?<!\\)\[(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]{0,50}\]){0,200}+)\]"
    r"(?:\((?:<(?P<spaced>[^<>\n]{1,500})>|(?P<target>(?:[^()\s]|\([^()\s]{0,50}\)){0,500}+))"
    r"(?: \"[^\"]{0,200}\")?\)|\[[\w -]*\](?![\w./])|(?P<defines>: +(?P<defined>[\w.][\w./%#-]{0,500})$))"
)
STRUCK = regex(r"~~[^~]{1,500}~~|<(?:del|s)>[^<]{0,500}</(?:del|s)>")
_SPAN = regex(
    rf"(?sm){CODE}|{LINK.pattern}|<!--(?:(?!<!--).){{0,2000}}?-->|{STRUCK.pattern}|\b[a-z]{{2,9}}://\S*[^\s.,;|]"
)
_SENTENCE_END = r"[.!?;](?<!e\.g.)(?<!i\.e.)(?<!etc.)[*_]{0,3}(?:\s|$)|[。；]"
_ENDS = {False: regex(_SENTENCE_END), True: regex(rf"{_SENTENCE_END}|\|(?<!\\\|)|\n")}
_SPACES = "\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_EVENED_OUT = str.maketrans(_SPACES, " " * len(_SPACES), "\u00ad\u200b\u200e\u200f\u2060\ufeff")
_MARKUP = regex(r"[\[<{&*`_]")
_TAG = regex(r"</?[a-zA-Z][^<>]*>|\{#[\w-]+\}")
_EMPHASIS = regex(r"[*`]|(?<!\w)_+|(?<!_)_+(?!\w)")
_ASIDE = regex(r"\([^()]*\)|\[[^\[\]]*\]")
_NUMBERING = regex(r"^\W*(?:(?:section|part|step|appendix)\s+\w{1,3}\b|(?:[a-z]|[ivx]+)[.)])?[\W\d]*")
_WORD = regex(r"[^\W_]+")


class Span(NamedTuple):
    """A code span or a link."""

    start: int
    end: int
    text: str
    """The code, or the link's label."""
    target: str | None = None
    """None for code."""


@dataclass
class Inline:
    spans: list[Span]
    prose: str
    """The text at its full length, with an `x` for each span, and blanks for addresses and hidden text."""
    is_table: bool

    @cached_property
    def sentence_ends(self) -> list[int]:
        """In a table, each cell ends a sentence too."""
        return [*(end.end() for end in _ENDS[self.is_table].finditer(self.prose)), len(self.prose) + 1]

    def sentence_at(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self.sentence_ends, offset)
        return self.sentence_ends[index - 1] if index else 0, self.sentence_ends[index]


def read_inline(text: str, *, is_table: bool = False) -> Inline:
    spans, pieces, position = [], [], 0
    for match in _SPAN.finditer(text):
        if match["code"]:
            spans.append(Span(*match.span(), match["code"].strip()))
        elif match["label"] is not None:
            target = match["spaced"] or match["target"] or match["defined"] or ""
            spans.append(Span(*match.span(), match["label"], target))
        sign = " x" if spans and spans[-1].start == match.start() else ""
        pieces += [text[position : match.start()], sign.ljust(len(match[0]))]
        position = match.end()
    return Inline(spans, "".join([*pieces, text[position:]]), is_table)


def without_code(text: str) -> str:
    return CODE_SPAN.sub(" ", text) if "`" in text else text


def tidy(line: str) -> str:
    """Even out what looks alike: kinds of space, invisible marks and decomposed accents."""
    if "\x1b" in line:
        line = COLOUR.sub("", line)  # An agent's reply, saved from a terminal.
    return line if line.isascii() else unicodedata.normalize("NFC", line.translate(_EVENED_OUT))


@lru_cache(maxsize=2048)
def plain(phrase: str) -> str:
    """A heading or a short cell without its markup."""
    phrase = phrase[:MAX_PHRASE]
    if _MARKUP.search(phrase):
        phrase = LINK.sub(r"\g<label>\g<defines>", phrase) if "]" in phrase else phrase
        phrase = _EMPHASIS.sub("", _TAG.sub(" ", phrase).replace("&amp;", "&").replace("&nbsp;", " "))
    return " ".join(phrase.split())


@lru_cache(maxsize=2048)
def name_of(phrase: str) -> str:
    """What a heading or column is called: lower-case words, without its number, asides or decoration."""
    text = plain(phrase).lower().replace("(s)", "s").replace("&", " and ")
    return " ".join(_WORD.findall(_NUMBERING.sub("", _ASIDE.sub(" ", text)) or text))
