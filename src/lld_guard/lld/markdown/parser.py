"""markdown-it's block pass, fitted to the job: quicker, bounded, and with one token for a table."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

MAX_NESTING = 60
# Real documents take under two steps a line. Some runs of block quotes would take thousands.
_STEPS_PER_LINE = 12
_CODE_INDENT = 4
_DISCLOSURE = re.compile(r"</?(details|summary)\b", re.IGNORECASE)
# An item whose text starts no block of its own.
_PLAIN_ITEM = re.compile(r"(?:[-*+]|([0-9]{1,9})[.)]) (?=[^\W\d_]|\d++(?![.)])|\[|`[\w.]|\*\*[\w.`])")
_USUAL_DASHES = re.compile(r"\|(?: ?:?-+:? ?\|)+")

_BlockRule = Callable[[StateBlock, int, int, bool], bool]
# markdown-it tries every rule on every line. The first character leaves two at most.
_RULES_BY_START: dict[str, tuple[_BlockRule, ...]] = {
    "#": (rules_block.heading,),
    ">": (rules_block.blockquote,),
    "<": (rules_block.html_block,),
    "_": (rules_block.hr,),
    **dict.fromkeys("`~", (rules_block.fence,)),
    **dict.fromkeys("-*", (rules_block.hr, rules_block.list_block)),
    **dict.fromkeys("+0123456789", (rules_block.list_block,)),
}


class UnreadableError(Exception):
    """The document is past a limit. The message completes "The document ..."."""


def block_tokens(lines: Sequence[str]) -> list[Token]:
    parser = _parser()
    tokens: list[Token] = []
    parser.block.parse("\n".join(lines), parser, {"steps": _STEPS_PER_LINE * (len(lines) + 1000)}, tokens)
    return tokens


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING})
    ruler = parser.block.ruler
    # `_any_block` always succeeds, so the others only serve the chains that `alt` names.
    ruler.before("code", "any", _any_block)
    ruler.push("ends paragraph", _ends_paragraph, {"alt": ["paragraph"]})
    ruler.push("ends quote", _starts_block, {"alt": ["blockquote"]})
    ruler.push("ends list", _ends_list, {"alt": ["list"]})
    ruler.enableOnly(["any", "code", "ends paragraph", "ends quote", "ends list"])
    return parser


def _text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _any_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    text = _text(state, line)
    if state.is_code_block(line):
        return rules_block.code(state, line, end, False)
    if _DISCLOSURE.match(text) and "<!--" not in text:
        # Unlike other HTML it takes only its own line, so a table right below it is still read.
        return _push(state, "summary", line, line + 1)
    if _short_items(state, line, end) or _starts_block(state, line, end, False):
        return True
    if _starts_table(state, line, end):
        return _push(state, "table", line, _end_of_table(state, line, end))
    if state.isEmpty(line + 1):
        return _push(state, "short_paragraph", line, line + 1)
    return rules_block.lheading(state, line, end, False) or rules_block.paragraph(state, line, end, False)


def _short_items(state: StateBlock, start: int, end: int) -> bool:
    """Most list items are one line of text. They get one token, and none of markdown-it's list machinery."""
    line, indent = start, state.sCount[start]
    item = _PLAIN_ITEM.match(_text(state, line))
    while item:
        after = state.skipEmptyLines(line + 1)
        is_last = after >= end
        sibling = None if is_last or state.sCount[after] != indent else _PLAIN_ITEM.match(_text(state, after))
        if not (is_last or sibling or (after > line + 1 and state.sCount[after] <= indent)):
            break
        token = Token("short_item", "", 0, map=[line, line + 1], info=item[1] or "")
        token.content = item.string[item.end() :].rstrip(" \t")
        state.tokens.append(token)
        state.line, line, item = line + 1, after, sibling
    return line > start


def _starts_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    # Refuse what markdown-it would take too long over, or would drop without a word.
    state.env["steps"] -= 1
    if state.level > MAX_NESTING or state.env["steps"] < 0:
        raise UnreadableError(f"has lists or quotes too tangled to read, near line {line + 1}")
    start = state.bMarks[line] + state.tShift[line]
    for rule in _RULES_BY_START.get(state.src[start : start + 1], ()):  # noqa: SIM110 (the hottest loop)
        if rule(state, line, end, silent):
            return True
    return False


def _ends_paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return _starts_block(state, line, end, True) or _starts_table(state, line, end)


def _starts_table(state: StateBlock, line: int, end: int) -> bool:
    header = _text(state, line)
    if "|" not in header or line + 1 >= end:
        return False
    # The usual form needs none of markdown-it's splitting, which goes character by character.
    dashes = _text(state, line + 1)
    is_usual = header[0] == header[-1] == "|" and "\\" not in header and _USUAL_DASHES.fullmatch(dashes)
    if is_usual and state.sCount[line] == state.sCount[line + 1] == state.blkIndent:
        return header.count("|") == dashes.count("|")
    return rules_block.table(state, line, end, True)


def _ends_list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Only a rule of dashes or stars could be mistaken for the next item."""
    return rules_block.hr(state, line, end, True)


def _end_of_table(state: StateBlock, start: int, end: int) -> int:
    """markdown-it's three tokens for each cell would take half of its time, and few cells are needed."""
    line = start + 2
    while line < end and 0 <= state.sCount[line] - state.blkIndent < _CODE_INDENT:
        is_row = state.src.startswith("|", state.bMarks[line] + state.tShift[line])
        if not is_row and (state.isEmpty(line) or _starts_block(state, line, end, True)):
            break
        line += 1
    return line


def _push(state: StateBlock, kind: str, start: int, end: int) -> bool:
    token = state.push(kind, "", 0)
    token.map = [start, end]
    token.content = "\n".join([_text(state, line) for line in range(start, end)])
    state.line = end
    return True
