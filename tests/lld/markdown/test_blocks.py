from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lld_guard.lld.markdown.blocks import parse_blocks

MARGINS = ["", "", "", "", " ", "  ", "   ", "    ", "\t", "> "]
MARKS = ["", "- ", "- ", "* ", "1. ", "7) ", "-  "]
TEXTS = ["", "", "word", "word ", "`a.py`", "**b**", "[x] c", "3", "2. d", "# e", "---", "===", "```", "> f"]
LINES = st.tuples(*map(st.sampled_from, (MARGINS, MARKS, TEXTS))).map("".join)
UNMODIFIED = MarkdownIt("commonmark")


def prose_by_markdown_it(text):
    tokens, depth = UNMODIFIED.parse(text), 0
    for index, token in enumerate(tokens):
        depth += token.nesting * token.type.startswith("list_item")
        if token.type == "paragraph_open":
            is_item = tokens[index - 1].type == "list_item_open"
            number = tokens[index - 1].info if is_item else ""
            yield "item" if is_item else "text", token.map[0] + 1, tokens[index + 1].content, depth, number


@given(st.lists(LINES, min_size=1, max_size=8))
def test_the_short_cuts_give_what_markdown_it_does(lines):
    prose = [block for block in parse_blocks(lines) if block.kind in ("item", "text")]
    found = [(b.kind, b.line, "\n".join(b.lines), b.level, b.info) for b in prose]
    assert found == list(prose_by_markdown_it("\n".join(lines)))
