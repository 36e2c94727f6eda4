"""The paths that a table's cell or a list's entry starts with, among its markup and remarks."""

import html
import re
from dataclasses import dataclass, field

from lld_guard.lld.markdown.inline import CODE, LINK, STRUCK, UNSPACED
from lld_guard.lld.markdown.languages import in_english, with_ascii_punctuation
from lld_guard.lld.read.paths import (
    NamedPath,
    has_extension,
    is_surely_a_path,
    link_subject,
    looks_like_path,
    read_path,
)
from lld_guard.patterns import regex

MAX_CELL = 2000
_FOOTNOTE = regex(r"\[\^[\w-]+\](?![\w./])")
_CODE_TAG = regex(r"</?(?:code|tt|kbd)>", re.IGNORECASE)
_BREAK_TAG = regex(r"<br\s*/?>|</?li>", re.IGNORECASE)
_STYLE_TAG = regex(r"</?(?:a|b|i|u|em|strong|span|sub|sup|small|ul)(?: [^<>]*)?>|<!--.*?-->")
_EMPHASIS = regex(r"(?<![^\s,])(\*{1,3}|_{1,2})(?![\s*/])(.{1,300}?)(?<![\s*])\1(?![^\s,:;])")
_RENAME_IN_BRACES = regex(r"([^\s`{]*)\{([^{}]*?) ?(?:=>|→|->) ?([^{}]*)\}([^\s`]*)")
_ARROW = r"-{1,2}>|=>|[→⇒➡⟶➔➜]\ufe0f?"
_PIECE = regex(
    rf"""{CODE}
    |(?P<arrow>{_ARROW}|(?:renamed\s|moved\s)?to(?=\s))
    |(?P<remark>\((?:[^()]|\([^()]*\))*+\)(?![\w/])|\[[^\[\]]*\](?=\s|$))
    |(?P<joint>[,;]|(?:and|or|[&+/]|\\\|)(?=\s))
    |(?P<word>(?:\{{[^{{}}]*\}}|<[^<>]*>|(?!{_ARROW})[^\s,;`])+)""",
    re.VERBOSE,
)
# In `a.py(new)` and `a.pyを修正` the path ends with its extension.
_RUN_ON = regex(rf"(\.[a-z]{{1,5}}+)(?=[({UNSPACED}])(?!\(\))")
_MARK = regex(r" +(?:NEW|MODIF|UPDAT|DELET)[A-Z]*(?! ?\w)")
_NO_PATH = regex(
    r"n/?a|none|tb[acd]|todo|various|multiple|several|all|others?|misc|etc|unknown|same|ditto|[\W\d_]*",
    re.IGNORECASE,
)


@dataclass(slots=True)
class PathCell:
    paths: list[NamedPath] = field(default_factory=list)
    renamed_from: NamedPath | None = None
    are_alternatives: bool = False
    remarks: dict[int, list[str]] = field(default_factory=dict)
    """What stands in brackets, and the text after the last path, by the index of the path before it."""
    starts_with_path: bool = True
    runs_on: bool = False
    """The paths are the start of a sentence, as in "`a.py` is left alone"."""

    @property
    def is_entry(self) -> bool:
        """Whether the text starts with something that may be a path. The resolver settles any doubt."""
        if not self.paths or not self.starts_with_path:
            return False
        first = self.renamed_from or self.paths[0]
        return looks_like_path(first.written) or bool(first.slot) or not self.runs_on

    def remarks_on(self, index: int) -> list[str]:
        """A path's own, or else those after it, as in "`a.py`, `b.py` (new)", unless others repeat them."""
        after = next((self.remarks[at] for at in sorted(self.remarks) if at >= index), [])
        return after if index in self.remarks or [*self.remarks.values()].count(after) == 1 else []


def read_path_cell(cell: str) -> PathCell:
    text, links = _without_links(cell[:MAX_CELL])
    text = _without_markup(text)
    pieces = list(_PIECE.finditer(text))
    whole = _as_one_path(text, pieces)
    result = PathCell(read_path(whole)) if whole else _read_pieces(text, pieces)
    if links:
        result.paths = [_linked(named, links) for named in result.paths]
        if source := result.renamed_from:
            result.renamed_from = _linked(source, links)
    return result


def _read_pieces(text: str, pieces: list[re.Match[str]]) -> PathCell:
    result = PathCell()
    joint, is_arrow, last_end = "", False, 0
    for piece in pieces:
        if piece["word"] and not (result.starts_with_path or result.paths):
            continue  # A file name in the middle of a sentence is not what the row is about.
        word = in_english(piece["word"]) if piece["word"] and len(piece[0]) < 5 else ""
        if piece["remark"]:
            result.remarks.setdefault(max(len(result.paths) - 1, 0), []).append(piece[0][1:-1])
            last_end = piece.end()
        elif piece["arrow"] or piece["joint"] or (result.paths and word in ("and", "or")):
            joint, is_arrow = word or piece[0], bool(piece["arrow"])
        elif (joint or not result.paths or "/" in piece[0]) and (paths := _paths_in(piece, result)):
            if is_arrow and len(result.paths) == 1:
                result.renamed_from, result.remarks = result.paths.pop(), {}
            result.are_alternatives |= joint == "or" and bool(result.paths)
            result.paths += paths
            joint, is_arrow, last_end = "", False, piece.end()
        elif result.paths:
            result.remarks.setdefault(len(result.paths) - 1, []).append(text[piece.start() :].lstrip("-–—: "))
            is_closed = text[:last_end].endswith((":", ")")) or bool(_MARK.match(text, last_end))
            result.runs_on = not is_closed and bool(re.match(r"\s*[\w`']", text[last_end:]))
            break
        elif re.search(r"\w", piece[0]):
            result.starts_with_path = False
    return result


def _without_links(cell: str) -> tuple[str, dict[str, str]]:
    """Also gives the target of each link, by the text that now stands for it."""
    targets: dict[str, str] = {}

    def subject(link: re.Match[str]) -> str:
        if link["defines"]:
            return link[0]
        target = link["spaced"] or link["target"] or ""
        text = link_subject(link["label"], target)
        targets[text] = target.partition("#")[0]
        return f"`{text}`" if looks_like_path(text) and "`" not in text else link["label"]

    return LINK.sub(subject, cell) if "]" in cell else cell, targets


def _linked(named: NamedPath, links: dict[str, str]) -> NamedPath:
    return named._replace(link=next((to for text, to in links.items() if text.startswith(named.written)), ""))


def _without_markup(cell: str) -> str:
    text = _RUN_ON.sub(r"\1 ", with_ascii_punctuation(_FOOTNOTE.sub("", cell)))
    if "<" in text or "~~" in text:
        text = _STYLE_TAG.sub("", _BREAK_TAG.sub(" , ", _CODE_TAG.sub("`", STRUCK.sub("", text))))
    if "&" in text:
        text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text).replace("\xa0", " ")
    if "{" in text and len(text) < 300:
        text = _RENAME_IN_BRACES.sub(r"\1\2\4 → \1\3\4", text)
    text = _EMPHASIS.sub(_unemphasised, text.strip())
    # One pair of backticks around a list or a rename.
    inner = text[1:-1]
    if text[:1] == text[-1:] == "`" and "`" not in inner:
        return inner if re.search(rf", |{_ARROW}| \([^()]*\)$", inner) else text
    return text


def _unemphasised(match: re.Match[str]) -> str:
    """`__pycache__` is a name, and `_a.py_` is italics."""
    return match[2] if match[1][0] == "*" or "`" in match[2] or looks_like_path(match[2]) else match[0]


def _as_one_path(text: str, pieces: list[re.Match[str]]) -> str:
    """A bare path with spaces in it, or a name that only its place in the cell shows to be a path."""
    named = [piece for piece in pieces if not piece["remark"]]
    if not named or not all(piece["word"] for piece in named):
        return ""
    words = [piece[0] for piece in named]
    if len(pieces) == 1 and not looks_like_path(text.rstrip(".:")):
        return "" if _NO_PATH.fullmatch(text.rstrip(".")) else text
    is_open = "/" in words[0].rstrip("/") and not words[0].endswith(("/", ":"))
    is_split = is_open and len(words) > 1 and not any(map(has_extension, words[:-1]))
    if is_split and has_extension(words[-1]) and not any(_NO_PATH.fullmatch(word) for word in words):
        return text[named[0].start() : named[-1].end()]
    return ""


def _paths_in(piece: re.Match[str], so_far: PathCell) -> list[NamedPath]:
    if piece["code"]:
        written = piece["code"].strip()
        is_first = not so_far.paths and so_far.starts_with_path
        is_path = looks_like_path(written) or (is_first and not _NO_PATH.fullmatch(written))
        if " " in written and "{" not in written:
            is_path = _is_spaced_path(written)
        is_path = is_path and written.count("(") == written.count(")")
    else:
        written = _unescaped(piece["word"].strip("\"'“”‘’").rstrip(":"))
        written = written[:-1] if re.search(r"\w\.$", written) else written
        is_path = so_far.starts_with_path and looks_like_path(written)
    paths = read_path(written, so_far.paths[-1] if so_far.paths else None) if is_path and written else []
    # After a path, `Cart.total` is a remark.
    is_remark = so_far.paths and "/" not in written and all(named.is_doubtful for named in paths)
    return [] if is_remark and not written.startswith(".") else paths


def _is_spaced_path(written: str) -> bool:
    """`docs/User Guide.md` and `My App/main.swift` are paths, and `pytest tests/test_a.py` is a command."""
    first, slash, _ = written.partition("/")
    if slash and " " in first:
        return first.istitle() and is_surely_a_path(written)
    return looks_like_path(written)


def _unescaped(word: str) -> str:
    """Outside backticks, a backslash before an underscore is an escape, or Windows' separator."""
    is_windows = re.search(r"\\[^_*\[\]]|\\__", word)
    return word if is_windows else re.sub(r"\\([_*\[\]])", r"\1", word)
