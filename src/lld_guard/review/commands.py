"""Finding `/lld-guard` commands in a comment."""

import re
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt

from lld_guard.findings import quote

PREFIX = "/lld-guard"
_COMMAND = re.compile(rf"{PREFIX}(?:\s+(\S+)(.*))?", re.IGNORECASE)
_FIRST_WORD = re.compile(r"""(`+) ?(?P<code>.+?) ?\1(?!`)|["“](?P<quoted>[^"”]+)["”]|(?P<bare>\S+)""")
_HTML_QUOTE = re.compile(r"<(/?)(?:blockquote|code|pre)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Command:
    verb: str
    words: str = ""


def find_commands(body: str) -> list[Command]:
    """A command starts a line, outside quotes, lists, code and HTML comments."""
    if PREFIX not in body.lower():
        return []
    lines: list[str] = []
    quoted = 0
    for block in _markdown().parse(body):
        if block.type == "html_block":
            quoted = max(0, quoted + sum(-1 if end else 1 for end in _HTML_QUOTE.findall(block.content)))
        elif block.type == "inline" and block.level == 1 and not quoted:
            lines.append("")
            for token in block.children or ():
                if token.type in ("softbreak", "hardbreak"):
                    lines.append("")
                else:
                    text = quote(token.content) if token.type == "code_inline" else token.content
                    lines[-1] += text.replace("\n", " ")
    matches = (_COMMAND.fullmatch(line.strip()) for line in lines)
    return [Command((m[1] or "help").lower().rstrip(".!,"), (m[2] or "").strip()) for m in matches if m]


def first_word(words: str) -> tuple[str, str]:
    """The first word and the rest. Backticks or double quotes hold a word with spaces together."""
    match = _FIRST_WORD.match(words)
    if not match:
        return "", ""
    return match["code"] or match["quoted"] or match["bare"], words[match.end() :].strip()


@cache
def _markdown() -> MarkdownIt:
    # These would eat parts of a path such as `__init__.py` or `app/[id]/page.tsx`.
    return MarkdownIt().disable(["emphasis", "link", "image", "autolink", "entity", "escape"])
