"""A path that is spoken of as existing, linked to or run, or that only comes up. It claims no change.

See `shop/cart.py:12` and [the guide](../guide.md), then run `python tools/seed.py`.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.blocks import split_cells
from lld_guard.lld.markdown.inline import name_of, without_code
from lld_guard.lld.read.commands import commands_in
from lld_guard.lld.read.hedges import casts_doubt
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.read.paths import NamedPath, PathInText, is_glob, paths_in, slot_in
from lld_guard.lld.read.symbols import called_existing, placed_in
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.tree import composed

_CONTEXT = 200
_POINTS_AT = regex(
    r"(?:\b(?:see(?: also)?|refer to|per|existing(?: [\w-]+){0,2} (?:in|at|from)|existing(?: file| module)?"
    r"|(?:already|currently) (?:[\w-]+ ){1,2}(?:in|at|by)|as (?:defined|described|documented|shown) in"
    r"|mirror(?:s|ing)?|reus(?:e|es|ing)|similar to|modell?ed (?:on|after)|same (?:[\w-]+ ){0,2}as(?: in)?"
    r"|(?:pattern|convention|approach|style)s? (?:used |established )?(?:in|from|of))"
    r"|^\W*(?:source|reference)[*_]*:)[\s:*_(\[]+$",
    re.IGNORECASE,
)
_NUMBERS = r"(\d{1,7}(?: ?[-–,] ?L?\d{1,7}\b){0,20})"
_LINES_WITHIN = regex(rf"\.[A-Za-z]\w{{0,9}}(?::L?|#L){_NUMBERS}")
_LINES_AFTER = regex(rf"[*_]*,? ?\(?(?:at )?(?:[Ll]ines? |L){_NUMBERS}\b(?! ?(?:%|of\b|long\b))")
_RANGE_END = regex(r" ?[-–] ?L?\d+")
_ADDRESS = regex(r"[A-Za-z][\w+-]*:(?!\d)|/|~|www\.|[\w.-]+\.(?:com|org|net|io|dev)/")
_PLACE_IN_FILE = regex(r"[#?].*|:\d[\d:,-]*$")
_RUNS_FILES = regex(
    r"(?:(?:python3?|node|tsx|bash|sh|ruby) (?=[\w.])|.*\b(?:pytest|unittest|jest|vitest|mocha"
    r"|rspec|phpunit|test) )"
)
# In a table of tests, the other columns hold a scenario's inputs and results, whose paths are made up.
_FILE_COLUMN = regex(r"(?:test |spec )?(?:files?|location|path|module|suite)|tests?|where|covered by")
_TO_READ = regex(r"read first:|@\S+$")


def read(passage: Passage) -> Iterator[Mention]:
    if passage.kind != "fence" and "]" in passage.text:
        yield from _links(passage)
    # What others said of earlier drafts may well cite what is no longer there.
    section = passage.section
    is_checklist = section.within(sections.DONE) or section.within(sections.TRACEABILITY)
    if section.within(sections.COMMENTARY) or (passage.scope.set_aside_by and not is_checklist):
        return
    for line, command in commands_in(passage):
        if runs := _RUNS_FILES.match(command):
            files = [path.named for path in paths_in(command[runs.end() :]) if _is_file(path.named)]
            for named in files if "test" in runs[0] else files[:1]:
                yield _mention(passage, line, named, Strength.RUN)
    is_all_wanted = is_checklist or section.within(sections.TESTING) or passage.is_in_checkbox
    # The file that a heading or a lead-in names is that of the code below.
    below = passage.following if passage.kind == "heading" else passage.following[:1]
    is_all_wanted |= any(other.kind == "fence" for other in below)
    for path in passage.paths:
        if _is_file(path.named) and (mention := _spoken_of(passage, path, is_all_wanted)):
            yield mention


def _is_file(named: NamedPath) -> bool:
    return not (named.is_doubtful or named.slot or named.is_directory or is_glob(named.path))


def _mention(passage: Passage, line: int, named: NamedPath, strength: Strength) -> Mention:
    scope = passage.scope._replace(set_aside_by="")
    return Mention(passage, line, named.written, scope, named, None, strength, must_exist=True)


def _spoken_of(passage: Passage, path: PathInText, is_all_wanted: bool) -> Mention | None:
    before, after = passage.around(path.start, path.end)
    before, written = before[-_CONTEXT:], passage.text[path.start : path.end]
    if without_code(before).count('"') % 2:
        return None  # It is part of a quotation, such as a message that the code will print.
    cited_line = 0 if "e.g" in before or "example" in before else _cited_line(written + after, len(written))
    mention = _mention(passage, passage.line_at(path.start), path.named, Strength.NAMED)
    mention = mention._replace(words=f"{before}{written}{after}", cited_line=cited_line)
    if casts_doubt(f"{before} {after[:40]}"):
        return mention if cited_line else None
    if is_source(path.named.path):
        symbols = called_existing(before, after, cites_line=bool(cited_line))
        mention = mention._replace(symbols=symbols, placed_symbols=placed_in(before, written, after))
    is_to_read = _TO_READ.match(passage.text) or passage.scope.topic.startswith("read first")
    if cited_line or mention.symbols or is_to_read or _POINTS_AT.search(before):
        return mention._replace(strength=Strength.CITED)
    is_wanted = mention.placed_symbols or (is_all_wanted and _is_in_file_column(passage, path))
    return mention if is_wanted else None


def _is_in_file_column(passage: Passage, path: PathInText) -> bool:
    if passage.kind != "table" or not passage.section.within(sections.TESTING):
        return True
    column = len(split_cells(passage.text[: path.end].rpartition("\n")[2])) - 1
    names = split_cells(passage.text.partition("\n")[0])
    return any(_FILE_COLUMN.fullmatch(name_of(name)) for name in names[column : column + 1])


def _cited_line(text: str, path_end: int) -> int:
    within = _LINES_WITHIN.search(text)
    match = within if within and within.start() < path_end else _LINES_AFTER.match(text, path_end)
    # "Lines 1-200" is often said of a file with 190, and still leads to the right place.
    return max(map(int, re.findall(r"\d+", _RANGE_END.sub("", match[1])))) if match else 0


def _links(passage: Passage) -> Iterator[Mention]:
    """A leading slash is as often a site's route, and a bare word, as in `[text](url)`, is a sample."""
    for span in passage.inline.spans:
        written = _PLACE_IN_FILE.sub("", span.target or "")
        path = composed(unquote(written)).replace("\\", "/")
        if re.search(r"/|\.\w{1,5}$", path) and not (is_glob(path) or slot_in(path) or _ADDRESS.match(path)):
            yield _mention(passage, passage.line_at(span.start), NamedPath(path, written), Strength.LINKED)
