"""The other documents of a design's feature, which may create the files that it modifies."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from lld_guard.decoding import decode
from lld_guard.lld.markdown.blocks import UnreadableError
from lld_guard.lld.read.mention import Mention
from lld_guard.lld.read.paths import read_path
from lld_guard.lld.read.reading import read_design
from lld_guard.lld.resolve.policy import PathPolicy
from lld_guard.patterns import regex
from lld_guard.repo.proposal import Unread
from lld_guard.repo.tree import Tree, ancestors, name_in, parent_of

_DATE = regex(r"\d{4}-?\d\d-?\d\d")
# Such words tell a document's role. A name that has no others leaves it to the folder to name the feature.
_ROLE = regex(
    r"lld|plans?|tasks?|design|proposal|spec|implementation|requirements|research|overview|phase|part|step"
    r"|story|stage|feature|feat|fix|add|the|md|mdx|markdown"
)
_BEFORE_HEADING = regex(r"\n(?=#{2,6} )")
_WITH_BRACES = regex(r"(?<![\w./-])[\w./-]*+\{[\w, ./-]++\}[\w./-]*+")
_MARKED_MODIFY = regex(r"(?i)^[\W\d]*(?:x\W+)?modify\W*:|\|\W*modify\W*\|")
_MAKES = regex(r"(?i)\b(?:new|creat|renam|mov)")
_CALLED_A_FOLDER = regex(r"(?i)\b(?:dir|folder|renam|mov)")
# `bytes.translate` splits a document into words ten times faster than a pattern does.
_TO_SPACES = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "_-./" else 32 for b in range(256))


def siblings_of(path: str, text: str, tree: Tree, changed: Collection[str]) -> list[str]:
    """In a feature's own folder, all of them. In a folder of many designs, those that the same pull request
    changes, that this one names, or whose names start alike, as `cart-api.md` and `cart-ui.md` do.
    """
    folder, subject = parent_of(path), _subject(path)
    others = [other for other in tree.directories.get(folder, ()) if other != path and other.endswith(".md")]
    named = set(re.findall(r"(?<![\w.-])[\w.-]{1,200}\.md", text if others and ".md" in text else ""))

    def is_related(other: str) -> bool:
        return other in changed or name_in(other) in named or _subject(other) == subject

    related = [other for other in others if is_related(other)]
    is_feature_folder = folder and not subject
    return list(dict.fromkeys(related + (others if is_feature_folder else [])))


@lru_cache(maxsize=4096)
def _subject(path: str) -> str:
    """The first word of its name that says what it is about: `cart` for `2026-01-05-add-cart-api.md`."""
    name = re.sub(r"(?:phase|part|step|stage|plan)[-_ ]?\d+", "", _DATE.sub("", name_in(path).lower()))
    words = [word for word in re.findall(r"[^\W\d_]+|\d+", name) if not _ROLE.fullmatch(word)]
    return next(filter(str.isalpha, words), words[0] if words else "")


class Siblings:
    """Parsing is slow, so words show which sections may create a path, and only those are parsed."""

    def __init__(self, documents: Mapping[str, bytes | Unread], tree: Tree) -> None:
        self._documents, self._tree = documents, tree
        self._texts: dict[str, str] = {}
        self._spellings: defaultdict[str, list[tuple[str, str, str]]] = defaultdict(list)
        """By a path's last name: each document that has such a path, the path, and the text to look for."""
        self._sections = cache(self._split)
        self._sections_making = cache(self._find_sections_making)
        self._creations_in = cache(self._read_creations)

    def creations(self, documents: Sequence[str], path: str, policy: PathPolicy) -> Iterator[Mention]:
        """The rows of these documents that may make the path, or a folder that it lies in."""
        for document in documents:
            self._add(document)
        family = {*documents} & self._texts.keys()
        folders = ancestors(path) if policy.allows_shorthand else ()
        for wanted in (path, *(each for each in folders if not self._tree.exists(each))):
            for document, word in dict.fromkeys(self._mentions(wanted, family)):
                for section in self._sections_making(document, word, wanted != path):
                    rows = self._creations_in(document, section)
                    yield from (
                        row for row in rows if row.named and name_in(wanted) in row.named.path.split("/")
                    )

    def _add(self, document: str) -> None:
        if document not in self._texts and isinstance(content := self._documents.get(document), bytes):
            text = self._texts[document] = decode(content).text
            for word in (each for each in _words(text) if "/" in each or "." in each[:-1]):
                name = name_in(word.rstrip("./"))
                self._spellings[name].append((document, word, name))
            for word in _WITH_BRACES.findall(text) if "/{" in text or "}." in text else ():
                for named in read_path(word):
                    self._spellings[name_in(named.path)].append((document, named.path, word))

    def _mentions(self, path: str, family: set[str]) -> Iterator[tuple[str, str]]:
        """Each document that may speak of the path, written shorter or longer, with the text to look for."""
        name = name_in(path)
        for document, word, text in self._spellings.get(name, ()):
            written = "/" + word.rstrip("./").rpartition("./")[2].lstrip("/")
            if document in family and (written.endswith(f"/{path}") or f"/{path}".endswith(written)):
                yield document, text
        if _words(name) != {name} or ("." not in name and path == name):
            # An odd name is split into several words, and a bare one does not look like a path.
            yield from ((document, name) for document in sorted(family) if name in self._texts[document])

    def _split(self, document: str) -> list[str]:
        return _BEFORE_HEADING.split(self._texts[document])

    def _find_sections_making(self, document: str, word: str, is_folder: bool) -> list[int]:
        """Those with the word in a line that does more than mark a file to modify."""

        def may_make(line: str) -> bool:
            if is_folder and not _CALLED_A_FOLDER.search(line):
                return bool(re.search(rf"(?:/{re.escape(word)}|{re.escape(word)}/)/?(?![\w/*-])", line))
            return bool(_MAKES.search(line.replace(word, ""))) or not _MARKED_MODIFY.search(line)

        sections = ((n, text) for n, text in enumerate(self._sections(document)) if word in text)
        return [n for n, text in sections if any(may_make(line) for line in text.split("\n") if word in line)]

    def _read_creations(self, document: str, section: int) -> list[Mention]:
        """The headings above the section tell what it is for, so they are read with it."""
        *above, text = self._sections(document)[: section + 1]
        for outer in reversed(above):
            if 0 < _level(outer) < _level(text):
                text = outer.partition("\n")[0] + f"\n{text}"
        try:
            return [row for row in read_design(text.encode(errors="replace")).rows if row.creates]
        except UnreadableError:
            return []


def _level(section: str) -> int:
    return len(section[:7]) - len(section[:7].lstrip("#"))


def _words(text: str) -> set[str]:
    return set(text.encode(errors="replace").translate(_TO_SPACES).decode().split())
