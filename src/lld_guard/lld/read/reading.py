"""Reads a design once: its passages, its tasks, and each place that names a file."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from lld_guard.lld.markdown.blocks import UnreadableError, split_cells
from lld_guard.lld.markdown.document import Document, read_document
from lld_guard.lld.read.forms import bullets, code_blocks, references, sentences, tables, trees
from lld_guard.lld.read.hedges import hedge_of
from lld_guard.lld.read.mention import Mention
from lld_guard.lld.read.passages import Passage, Task, read_passages
from lld_guard.lld.read.paths import is_glob
from lld_guard.patterns import regex
from lld_guard.repo.proposal import Unread

MAX_ROWS = 5000
MAX_CLAIMS = 20_000  # With those of tasks and sentences, which go over the listed files again.
MAX_GLOBS = 2000  # Each may cost a pass over every path of the repository.
MAX_REFERENCES = 2000
_MAX_LINE = 1000
_BEFORE_WORDS = regex(r"^\S*\s*(?:\([^()]*\))?[\s*_:–—-]*")

# A passage belongs to the first form that finds a claim in it, so the loosest comes last.
FORMS: tuple[Callable[[Passage], Iterable[Mention]], ...] = (
    tables.read,
    code_blocks.read,
    trees.read,
    bullets.read,
    sentences.read,
)


class Reading(NamedTuple):
    document: Document
    passages: list[Passage]
    boxes: list[Task]
    """The checkboxes that stand for work."""
    mentions: list[Mention]
    """What claims a change, in the order of the lines, and then the rest."""

    @property
    def rows(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.is_row]


def read_design(content: bytes | Unread) -> Reading:
    """Raises UnreadableError."""
    document = read_document(content)
    passages, boxes = read_passages(document)
    claims: list[Mention] = []
    listed = 0
    for passage in passages:
        found = claims_in(passage)
        claims += found
        listed += sum(claim.is_listed for claim in found)
        if listed > MAX_ROWS:
            raise UnreadableError(f"lists more than {MAX_ROWS:,} rows")
        if len(claims) > MAX_CLAIMS:
            raise UnreadableError(f"makes more than {MAX_CLAIMS:,} claims")
    if len({claim.path for claim in claims if is_glob(claim.path)}) > MAX_GLOBS:
        raise UnreadableError(f"lists more than {MAX_GLOBS:,} globs")
    claims = [_with_words_of_its_line(claim, document) if claim.named else claim for claim in claims]
    others = islice((each for passage in passages for each in references.read(passage)), MAX_REFERENCES)
    return Reading(document, passages, boxes, [*sorted(claims, key=lambda claim: claim.line), *others])


def claims_in(passage: Passage) -> list[Mention]:
    for read in FORMS:
        if found := list(islice(read(passage), MAX_CLAIMS + 1)):
            if read is bullets.read and passage.text.count("`") > 2 * len(found):
                # An entry may create a file in passing: "Modify: `a.py`, and extract the totals into `b.py`".
                listed = {path for claim in found for path in (claim.path, claim.subject)}
                created = (claim for claim in sentences.read(passage) if claim.creates)
                found += (claim for claim in created if not claim.must_exist and claim.path not in listed)
            return found
    return []


def _with_words_of_its_line(claim: Mention, document: Document) -> Mention:
    line, layout = document.line(claim.line)[:_MAX_LINE], claim.layout
    written = claim.named.written if claim.named else claim.cell
    before, found, after = line.partition(written)
    if layout.columns:
        taken = (layout.path_column, layout.type_column)
        cells = [cell for column, cell in enumerate(split_cells(line)) if column not in taken]
        words = max(cells, key=len, default="").strip("*_ ")
    else:
        words = _BEFORE_WORDS.sub("", line.rpartition(written)[2]) if found else ""
    return claim._replace(words=words, hedge=hedge_of(before, after, claim.scope.topic))
