"""The paths in a cell, among its markup and remarks."""

import html
import re
from dataclasses import dataclass, field

from lld_guard.lld.claims.paths import Exists, NamedPath, has_extension, looks_like_path, read_path
from lld_guard.lld.markdown.text import LINK, STRUCK
from lld_guard.repo.tree import parent_of

MAX_CELL = 2000
_FOOTNOTE = re.compile(r"\[\^[\w-]+\](?![\w./])")
_CODE_TAG = re.compile(r"</?(?:code|tt|kbd)>", re.IGNORECASE)
_BREAK_TAG = re.compile(r"<br\s*/?>|</?li>", re.IGNORECASE)
_STYLE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|sub|sup|small|ul)(?: [^<>]*)?>|<!--.*?-->")
_EMPHASIS = re.compile(r"(?<![^\s,])(\*{1,3}|_{1,2})(?![\s*/])(.{1,300}?)(?<![\s*])\1(?![^\s,:;])")
_RENAME_IN_BRACES = re.compile(r"([^\s`{]*)\{([^{}]*?) ?(?:=>|→|->) ?([^{}]*)\}([^\s`]*)")
_ARROW = r"-{1,2}>|=>|[→⇒➡⟶➔➜]\ufe0f?"
_PIECE = re.compile(
    rf"""(?P<ticks>`{{1,3}})(?P<code>[^`]++)(?P=ticks)
    |(?P<arrow>{_ARROW}|(?:renamed\s|moved\s)?to(?=\s))
    |(?P<remark>\([^()]*\)(?![\w/])|\[[^\[\]]*\](?=\s|$))
    |(?P<joint>[,;]|(?:and|or|[&+/]|\\\|)(?=\s))
    |(?P<word>(?:\{{[^{{}}]*\}}|<[^<>]*>|(?!{_ARROW})[^\s,;`])+)""",
    re.VERBOSE,
)
_NO_PATH = re.compile(
    r"n/?a|none|tb[acd]|todo|various|multiple|several|all|others?|misc|etc|unknown|same|ditto|[\W\d_]*",
    re.IGNORECASE,
)


@dataclass(slots=True)
class PathCell:
    paths: list[NamedPath] = field(default_factory=list)
    renamed_from: NamedPath | None = None
    are_alternatives: bool = False
    remarks: list[str] = field(default_factory=list)
    """What stands in brackets, and the text after the last path."""
    starts_with_path: bool = True


def is_struck_out(cell: str) -> bool:
    return bool(STRUCK.fullmatch(cell))


def read_path_cell(cell: str, exists: Exists) -> PathCell:
    text = _without_markup(cell[:MAX_CELL], exists)
    result = PathCell()
    pieces = list(_PIECE.finditer(text))
    if whole := _as_one_path(text, pieces, exists):
        result.paths = read_path(whole, exists)
        return result

    joint: re.Match[str] | None = None
    for piece in pieces:
        if piece["remark"]:
            result.remarks.append(piece[0][1:-1])
        elif piece["arrow"] or piece["joint"]:
            joint = piece
        elif _may_follow(piece, joint, result, exists) and (paths := _paths_in(piece, result, exists)):
            if joint and joint["arrow"] and len(result.paths) == 1:
                result.renamed_from = result.paths.pop()
            result.are_alternatives |= bool(joint and joint[0] == "or" and result.paths)
            result.paths += [_beside(result.paths, path, exists) for path in paths]
            joint = None
        elif result.paths:
            result.remarks.append(text[piece.start() :].lstrip("-–—: "))
            break
        elif re.search(r"\w", piece[0]):
            result.starts_with_path = False
    return result


def _without_markup(cell: str, exists: Exists) -> str:
    text = _FOOTNOTE.sub("", cell)
    if "<" in text or "~~" in text:
        text = _STYLE_TAG.sub("", _BREAK_TAG.sub(" , ", _CODE_TAG.sub("`", STRUCK.sub("", text))))
    if "](" in text or "][" in text:
        text = LINK.sub(r"\1", text)
    if "&" in text:
        text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text).replace("\xa0", " ")
    if "{" in text and len(text) < 300:
        text = _RENAME_IN_BRACES.sub(r"\1\2\4 → \1\3\4", text)
    text = _EMPHASIS.sub(_unemphasised, text.strip())
    # One pair of backticks around a list or a rename.
    inner = text[1:-1]
    if text[:1] == text[-1:] == "`" and "`" not in inner and not exists(inner):
        return inner if re.search(rf", |{_ARROW}| \([^()]*\)$", inner) else text
    return text


def _unemphasised(match: re.Match[str]) -> str:
    """`__pycache__` is a name, and `_a.py_` is italics."""
    return match[2] if match[1][0] == "*" or "`" in match[2] or looks_like_path(match[2]) else match[0]


def _as_one_path(text: str, pieces: list[re.Match[str]], exists: Exists) -> str:
    """A bare path with spaces in it, or a name that only its place in the cell shows to be a path."""
    if exists(text):
        return text
    named = [piece for piece in pieces if not piece["remark"]]
    if not named or not all(piece["word"] for piece in named):
        return ""
    words = [piece[0] for piece in named]
    if len(pieces) == 1 and not looks_like_path(text.rstrip(".:")):
        return "" if _NO_PATH.fullmatch(text.rstrip(".")) else text
    is_open = "/" in words[0].rstrip("/") and not words[0].endswith("/") and not exists(words[0])
    is_split = is_open and len(words) > 1 and not any(map(has_extension, words[:-1]))
    if is_split and has_extension(words[-1]) and not any(_NO_PATH.fullmatch(word) for word in words):
        return text[named[0].start() : named[-1].end()]
    return ""


def _may_follow(piece: re.Match[str], joint: re.Match[str] | None, so_far: PathCell, exists: Exists) -> bool:
    """After a path and a mere space, `Cart.total` is a remark."""
    return bool(joint or not so_far.paths or "/" in piece[0] or exists(piece[0].strip("`")))


def _paths_in(piece: re.Match[str], so_far: PathCell, exists: Exists) -> list[NamedPath]:
    if piece["code"]:
        written = piece["code"].strip()
        is_first = not so_far.paths and so_far.starts_with_path
        is_path = looks_like_path(written) or (is_first and not _NO_PATH.fullmatch(written))
        if " " in written and "{" not in written:
            is_path = _is_spaced_path(written, exists)
    else:
        written = _unescaped(piece["word"].strip("\"'“”‘’").rstrip(":"), exists)
        written = written[:-1] if re.search(r"\w\.$", written) else written
        # A file name in the middle of a sentence is not what the row is about.
        is_path = so_far.starts_with_path and looks_like_path(written)
    if piece["code"] or so_far.starts_with_path:
        is_path = is_path or exists(written)
    return read_path(written, exists) if is_path and written else []


def _is_spaced_path(written: str, exists: Exists) -> bool:
    """`docs/User Guide.md` is a path, and `pytest tests/test_a.py` is a command."""
    first, slash, _ = written.partition("/")
    if slash and " " in first and not exists(first):
        return False
    return looks_like_path(written)


def _unescaped(word: str, exists: Exists) -> str:
    """Outside backticks, a backslash before an underscore is an escape, or Windows' separator."""
    is_windows = re.search(r"\\[^_*\[\]]|\\__", word) or exists(word.replace("\\", "/"))
    return word if is_windows else re.sub(r"\\([_*\[\]])", r"\1", word)


def _beside(earlier: list[NamedPath], named: NamedPath, exists: Exists) -> NamedPath:
    """In "`pkg/a.py`, `b.py`" the second may be short for `pkg/b.py`."""
    if earlier and "/" not in named.path and not exists(named.path):
        sibling = f"{parent_of(earlier[0].path)}/{named.path}"
        if exists(sibling):
            return NamedPath(sibling, named.written, named.is_directory)
    return named
