"""A design's code blocks, each with the files that it may belong to and what it is given as."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from lld_guard.lld.markdown import sections
from lld_guard.lld.markdown.inline import MAX_PHRASE, without_code
from lld_guard.lld.read.mention import Strength
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.resolve.target import Target
from lld_guard.patterns import regex
from lld_guard.source.lookup import language_of, outline
from lld_guard.source.outline import Outline

MAX_SNIPPETS = 1000
_MAX_PASSAGES_BACK = 40
_AS_IT_IS = regex(
    r"(?i)\b(?:current(?:ly)?|existing|original|old|today's)\W+(?:\w+ )?"
    r"(?:code|implementation|state|content|version|signature|function|class|reads|has|looks)"
    r"|^\W*(?:current|before|existing|old|today)\W*(?:\(.*\))?\W*$"
)
_EXCERPT = regex(r"(?i)^(?!.*\b(?:after|new)\b).*\bexcerpt\b")
_AS_IT_WILL_BE = regex(
    r"(?i)\b(?:after|new|should|becomes?|with|add|insert|append|replace|update|change|target|proposed"
    r"|pattern|example|like|similar|approximate\w*|simplified|conceptual\w*|expected|assumed|inferred|if)\b|e\.g"
)
_ONLY_SHOWN = regex(r"(?i)\b(?:examples?|pseudo-?code|wrong|bad|don't|illustrat\w+)\b|e\.g")


class Snippet:
    def __init__(self, passage: Passage, label: str, files: Sequence[Target]) -> None:
        """`label` is the text right above it."""
        self.passage = passage
        self.label = without_code(label[-MAX_PHRASE:])
        self.lines = passage.text.split("\n")
        info = passage.language.partition(" ")[0].lower()
        self.is_diff = info in ("diff", "patch")
        alike = [file for file in files if _family(file.path) == _family(info)]
        self.files = alike if language_of(info) else list(files)
        """More than one where its task lists several and does not say which."""
        languages = {language_of(file.path) for file in self.files}
        self.language = languages.pop() if self.is_diff and len(languages) == 1 else language_of(info)

    def line_of(self, own_line: int) -> int:
        """From a line of its code, counted from 1, to the design's."""
        return self.passage.line + own_line - 1

    @cached_property
    def outline(self) -> Outline:
        return outline(self.language, self.code)

    @cached_property
    def code(self) -> str:
        """Of a diff, what it leaves."""
        if not self.is_diff:
            return self.passage.text
        return "\n".join("" if line.startswith(("-", "@@", "+++")) else line[1:] for line in self.lines)

    @cached_property
    def is_quotation(self) -> bool:
        """Whether it is given as what its file holds now."""
        said = self.label.rpartition(". ")[2]
        if said.rstrip("*_ ").endswith("."):
            return False  # It tells of something else, and leads into nothing.
        is_called_so = _EXCERPT.search(said) or (_AS_IT_IS.search(said) and not _AS_IT_WILL_BE.search(said))
        return bool(is_called_so) and not self.is_diff

    @property
    def shows_existing_code(self) -> bool:
        """A quotation, or a looser sketch of a file's interface, as under "From `cart.py`:"."""
        return self.is_quotation or bool(re.match(r"\W*From\b", self.label))

    @property
    def is_illustration(self) -> bool:
        return bool(_ONLY_SHOWN.search(self.label.rpartition(". ")[2]))


def read_snippets(passages: Sequence[Passage], targets: Sequence[Target]) -> Iterator[Snippet]:
    files: defaultdict[Passage, list[Target]] = defaultdict(list)
    for target in targets:
        if target.path and not target.is_directory and target.mention.strength is not Strength.RUN:
            files[target.mention.passage].append(target)
    fences = [
        index
        for index, passage in enumerate(passages)
        if passage.kind == "fence" and not passage.scope.set_aside_by
        if not passage.section.within(sections.COMMENTARY)
    ]
    for index in fences[:MAX_SNIPPETS]:
        fence, above = passages[index], passages[max(index - _MAX_PASSAGES_BACK, 0) : index]
        label = above[-1].text if above and above[-1].kind != "fence" else ""
        named = files.get(fence) or _files_above(fence, above, files)
        yield Snippet(fence, label, list({file.path: file for file in named}.values()))


def _files_above(
    fence: Passage, above: Sequence[Passage], files: dict[Passage, list[Target]]
) -> list[Target]:
    """Those that the text right above it names, or else those of its section or of one around it."""
    found: list[Target] = []
    section = fence.section
    for passage in reversed(above):
        if passage.section is not section:
            if found or not section.parent:
                break
            if passage.section is not section.parent:
                continue
            section = section.parent
        found += files.get(passage, []) if passage.kind != "fence" else []
        if passage is above[-1] and (found or passage.paths) and passage.kind != "item":
            written = tuple(f"/{each.named.path}" for each in passage.paths if not each.named.is_doubtful)
            if found or written:
                return found or [t for same in files.values() for t in same if f"/{t.path}".endswith(written)]
    return found


def _family(name: str) -> str:
    language = language_of(name)
    return "typescript" if language not in ("", "python") else language
