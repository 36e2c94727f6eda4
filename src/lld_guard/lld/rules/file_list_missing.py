"""The design does not say which files it changes."""

import re
from collections.abc import Iterator

from lld_guard.findings import Severity, quote
from lld_guard.lld.design import Design
from lld_guard.lld.fixes.rows import TABLE, sample_path
from lld_guard.lld.markdown.document import Document, Section
from lld_guard.lld.markdown.inline import UNSPACED
from lld_guard.lld.read.paths import paths_in
from lld_guard.lld.read.scope import FILE_LIST, label_name
from lld_guard.lld.rule import CART, TABLE_HEAD, Page, Problem, Rule, files
from lld_guard.patterns import regex
from lld_guard.wording import show

# A story's template has a list that is filled in once the work is done.
_FOR_LATER = regex(r"\b(?:record|results?|completion|review|retrospective|outcomes?)\b")
_FEW_WORDS = 12
_SAYS_WHY = regex(
    r"\W*(?:none|no (?:\w+ )?(?:files?|changes?))\b|.*\b(?:(?:during"
    r"|after) implementation|(?:filled|populated)(?: in)? by)",
    re.I,
)
_MIN_WORDS = 25
_MIN_WORDS_WITHOUT_HEADINGS = 60
_WORD = regex(rf"[{UNSPACED}]{{1,2}}|[^\W\d_]{{2,}}")
_FILLER = regex(r"<!--.*?-->|<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\](?!\()|\b(?:TODO|TBD|WIP)\b|(?i:lorem ipsum.*)")
_REPLY_START = regex(
    r"\W*(?:(?:sure|certainly|of course|absolutely|okay|ok|done|great|perfect|got it|understood|sorry)[!,.:]"
    r"|i(?:'ve| have|'m sorry| am sorry| apologi[sz]e| can(?:no|')t| don't have"
    r"| need)\b|as an ai\b|you're right"
    r"|here(?:'s| is) (?:the|your|a) |the (?:\w+ )?(?:plan|design|lld|document) (?:has been|is now|was) )",
    re.IGNORECASE,
)
_REPLY_END = regex(r"\b(?:let me know|would you like|shall i|want me to|anything else)\b", re.IGNORECASE)
_MAX_REPLY_HEADINGS = 2


def check(design: Design) -> Iterator[Problem]:
    rows = [row for row in design.rows if row.named or row.mention.fault]
    if design.profile.is_plan and not is_chat_reply(design.document):
        if any(row.mention.is_listed or row.change or row.mention.must_exist for row in rows):
            return
        if rows or not (_announcement(design) or is_stub(design.document) or _is_binary(design)):
            yield _nothing_to_check(design)
            return
    elif any(row.mention.is_listed or (row.change and row.is_sure) for row in rows):
        return
    table = f"{TABLE_HEAD}\n{TABLE.write('', sample_path(design), 'Add', 'What it is for')}"
    if section := _announcement(design):
        yield Problem(
            f"{show(section.title)} {_lack(section, has_rows=bool(design.rows))}.",
            "Put a table like this under it, with a row for each file.",
            section.line,
            replacement=table,
        )
    else:
        yield Problem(
            _absence(design),
            "The file must hold the whole design. Give it this section, with a row for each file.",
            1,
            replacement=f"## Files Changed\n\n{table}",
        )


def _nothing_to_check(design: Design) -> Problem:
    return Problem(
        "The document names files, but does not say how it changes them, so no change could be checked."
        if any(row.named for row in design.rows)
        else "The document does not say which files it changes, so no change could be checked.",
        "To have them checked, list them like this, with `Create:`, `Modify:` or `Delete:` before each.",
        1,
        key="no claims",
        replacement=f"## Files\n\n- Create: {quote(sample_path(design))}",
        is_notice=True,
    )


def _announcement(design: Design) -> Section | None:
    """The heading that promises a file list."""
    sections = (s for s in design.document.sections if FILE_LIST.search(label_name(s.heading)))
    return next((s for s in sections if not design.profile.is_plan or _is_broken_promise(s)), None)


def _is_broken_promise(section: Section) -> bool:
    """A plan is blocked only if the heading can mean nothing but a list, and nothing stands in for one."""
    if len(section.name.split()) > 4 or section.name.startswith(("key ", "test ", "source ")):
        return False
    prose = [line for block in section.all_blocks() if block.kind in ("text", "item") for line in block.lines]
    if section.name == "files" and sum(len(line.split()) for line in prose) > _FEW_WORDS:
        return False  # It may be about files that the program handles.
    names_files = any(not found.named.is_doubtful for line in prose for found in paths_in(line))
    return not (names_files or section.within(_FOR_LATER) or (prose and _SAYS_WHY.match(prose[0][:200])))


def _is_binary(design: Design) -> bool:
    return any(re.search("[\x01-\x06\x1a]", line) for line in design.document.lines)


def _lack(section: Section, *, has_rows: bool) -> str:
    blocks = list(section.all_blocks())
    for block in blocks:
        has_table = any(line.lstrip().startswith("|") for line in block.lines)
        if has_table and block.kind in ("fence", "indented", "html"):
            return f"has its table inside {'a comment or HTML' if block.kind == 'html' else 'a code block'}"
        if block.kind == "html" and "<table" in block.lines[0].lower():
            return "has an HTML table, and only Markdown is read"
    if not has_rows and any(block.kind == "table" and len(block.lines) > 2 for block in blocks):
        return "has no table that names files in a `File` or `Path` column"
    return "lists no files"


def _absence(design: Design) -> str:
    lines = design.document.lines
    if not any(line.strip() for line in lines):
        return "The document is empty."
    if _is_binary(design):
        return "The document is not text."
    if len(design.document.sections) == 1:
        return "The document has no headings and no file list: it is not a design."
    if is_chat_reply(design.document):
        return "The document is a reply from a chat: it is not a design."
    if design.profile.is_plan:
        return "The document is only a stub: it has hardly any text, and plans no change to a file."
    return "The document has no file list."


RULE = Rule(
    "file-list-missing",
    Severity.ERROR,
    Page(
        summary="The document has no readable file list.",
        why="The file list is what ties a design to the repository; without it there is nothing to check. "
        "This also catches an empty file, a stub, and a chat reply that was saved in place of the design. "
        "A table inside a code fence or a comment does not count. Under the profile `plan`, a real design "
        "that names no files gets only a notice, unless it announces a list and has none.",
        failing="Certainly! I have revised the design as you asked.\n",
        passing=files(CART),
    ),
    check,
)


def is_chat_reply(document: Document) -> bool:
    """It opens or closes as one does, and no design with sections of its own follows."""
    blocks = document.sections[0].blocks
    is_reply = blocks and (
        _REPLY_START.match(blocks[0].lines[0].replace("\u2019", "'"))
        or _REPLY_END.search(blocks[-1].lines[-1])
    )
    has_title = any(section.level == 1 for section in document.sections)
    return bool(is_reply) and not has_title and len(document.sections) - 1 <= _MAX_REPLY_HEADINGS


def is_stub(document: Document) -> bool:
    """It has hardly any words besides its headings and its placeholders."""
    blocks = [block for block in document.sections[0].all_blocks() if not block.lines[0].startswith("<!--")]
    lines = [*document.front_matter, *(line for block in blocks for line in block.lines)]
    words = sum(len(_WORD.findall(_FILLER.sub("", line[:1000]))) for line in lines[:1000])
    items = sum(block.kind == "item" for block in blocks)
    if items >= 3 and words >= 3 * items:
        return False  # A short list of tasks.
    return words < (_MIN_WORDS if document.sections[1:] else _MIN_WORDS_WITHOUT_HEADINGS)
