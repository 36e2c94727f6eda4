"""The other documents of a design's feature, which may create the files that it modifies."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from lld_guard.decoding import decode
from lld_guard.lld.markdown.blocks import UnreadableError
from lld_guard.lld.markdown.document import read_document
from lld_guard.lld.markdown.inline import without_code
from lld_guard.lld.markdown.languages import in_english
from lld_guard.lld.read.mention import Mention
from lld_guard.lld.read.passages import Passage, read_passages
from lld_guard.lld.read.paths import read_path
from lld_guard.lld.read.reading import claims_in
from lld_guard.lld.read.vocabulary import MAKING_STEMS
from lld_guard.lld.resolve.policy import PathPolicy
from lld_guard.lld.select.identity import DATE
from lld_guard.patterns import regex
from lld_guard.repo.proposal import Unread
from lld_guard.repo.tree import Tree, ancestors, name_in, parent_of

# Such words tell a document's role. A name that has no others leaves it to the folder to name the feature.
_ROLE = regex(
    r"lld|plans?|tasks?|design|proposal|spec|implementation|requirements|research|overview|phase|part|step"
    r"|story|stage|feature|feat|fix|add|the|md|mdx|markdown"
)
_SEARCHES_BEFORE_AN_INDEX = 20
_MAX_KEPT = 1000
_MAX_KNOWN = 100
_BEFORE_HEADING = regex(r"\n(?=#{2,6} )")
_BRACES = regex(r"\{[\w./-]*+,[\w, ./-]*+\}")
_WITH_BRACES = regex(rf"(?<![\w./-])[\w./-]*+{_BRACES.pattern}[\w./-]*+")
_MARKED_MODIFY = regex(r"(?i)^[\W\d]*(?:x\W+)?modify\W*:|\|\W*modify\W*\|")
_PLAIN_PARAGRAPH = regex(r"(?m)(?<=\n\n)(?:[A-Za-z]+ [ -9;-{}~]*+\n)++$")
_MAKES = regex(r"(?i)\b(?:new|creat|renam|mov)")
# `bytes.translate` splits a document into words ten times faster than a pattern does.
_TO_SPACES = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "_-./" else 32 for b in range(256))


def siblings_of(path: str, text: str, tree: Tree, changed: Collection[str]) -> list[str]:
    """In a feature's own folder, all of them. In a folder of many designs, those that the same pull request
    changes, that this one names, or whose names start alike, as `cart-api.md` and `cart-ui.md` do.
    """
    folder, subject = parent_of(path), _subject(path)
    others = [other for other in tree.directories.get(folder, ()) if other != path and other.endswith(".md")]
    lines = [line for line in text.split("\n") if ".md" in line] if others else []
    named = set(re.findall(r"(?<![\w.-])[\w.-]{1,200}\.md", "\n".join(lines)))

    related = [
        each for each in others if each in changed or name_in(each) in named or _subject(each) == subject
    ]
    is_feature_folder = folder and not subject
    return list(dict.fromkeys(related + (others if is_feature_folder else [])))


@lru_cache(maxsize=4096)
def _subject(path: str) -> str:
    """The first word of its name that says what it is about: `cart` for `2026-01-05-add-cart-api.md`."""
    name = re.sub(r"(?:phase|part|step|stage|plan)[-_ ]?\d+", "", DATE.sub("", name_in(path).lower()))
    words = [word for word in re.findall(r"[^\W\d_]+|\d+", name) if not _ROLE.fullmatch(word)]
    return next(filter(str.isalpha, words), words[0] if words else "")


class Siblings:
    """Parsing is slow, so words show which passages may create a path, and only those are read."""

    def __init__(self, documents: Mapping[str, bytes | Unread], tree: Tree) -> None:
        self._documents, self._tree = documents, tree
        self._searches = 0
        self._indexed: set[str] = set()
        self._spellings: defaultdict[str, list[tuple[str, str, str]]] = defaultdict(list)
        """By a path's last name: each document that has such a path, the path, and the text to look for."""
        self._known: dict[str, tuple[bytes | Unread, list[Mention]]] = {}
        self._text = cache(self._decode)
        self._rows_making = cache(self._find_rows_making)
        # Passages take much memory, so only the latest are kept.
        self._passages = lru_cache(_MAX_KEPT)(self._parse)
        self._claims_in = lru_cache(_MAX_KEPT)(claims_in)

    def learn(self, document: str, content: bytes | Unread, rows: Sequence[Mention]) -> None:
        """A design that was just read whole need not be parsed again."""
        self._known[document] = content, [row for row in rows if row.creates]
        if len(self._known) > _MAX_KNOWN:
            del self._known[next(iter(self._known))]

    def creations(self, documents: Sequence[str], path: str, policy: PathPolicy) -> Iterator[Mention]:
        """The rows of these documents that may make the path, or a folder that it lies in."""
        folders = ancestors(path) if policy.allows_shorthand else ()
        for wanted in (path, *(each for each in folders if not self._tree.exists(each))):
            for document, word in dict.fromkeys(self._mentions(wanted, documents)):
                content, rows = self._known.get(document, (None, []))
                if content != self._documents[document]:
                    rows = self._rows_making(document, word, wanted != path)
                yield from (row for row in rows if row.named and name_in(wanted) in row.named.path.split("/"))

    def _decode(self, document: str) -> str:
        return decode(content).text if isinstance(content := self._documents.get(document), bytes) else ""

    def _mentions(self, path: str, documents: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each document that may speak of the path, written shorter or longer, with the text to look for."""
        name, family = name_in(path), set(filter(self._documents.__contains__, documents))
        self._searches += 1
        for document in sorted(family - self._indexed):
            # For a few paths, it is quicker to search a document than to index it.
            text = self._text(document)
            if self._searches > _SEARCHES_BEFORE_AN_INDEX or name in text or _with_braces(text):
                self._index(document, text)
        for document, word, text in self._spellings.get(name, ()):
            written = "/" + word.rstrip("./").rpartition("./")[2].lstrip("/")
            if document in family and (written.endswith(f"/{path}") or f"/{path}".endswith(written)):
                yield document, text
        if _words(name) != {name} or ("." not in name and path == name):
            # An odd name is split into several words, and a bare one does not look like a path.
            yield from ((document, name) for document in sorted(family) if name in self._text(document))

    def _index(self, document: str, text: str) -> None:
        self._indexed.add(document)
        for word in (each for each in _words(text) if "/" in each or "." in each[:-1]):
            name = name_in(word.rstrip("./"))
            self._spellings[name].append((document, word, name))
        for word in _with_braces(text):
            for named in read_path(word):
                self._spellings[name_in(named.path)].append((document, named.path, word))

    def _find_rows_making(self, document: str, word: str, is_folder: bool) -> list[Mention]:
        """Of the passages with the word, where a line with it does more than mark a file to modify."""

        # In prose, a folder's name is an ordinary word.
        as_a_folder = rf"(?:(?<=[/`])|(?={re.escape(word)}(?:/| *\|))){re.escape(word)}/?(?![\w/*-])"

        def may_make(line: str) -> bool:
            if is_folder and not re.search(as_a_folder, line):
                return False
            return bool(_MAKES.search(line.replace(word, ""))) or not _MARKED_MODIFY.search(line)

        sections = enumerate(_BEFORE_HEADING.split(self._text(document)))
        lines = ((n, line) for n, text in sections if word in text for line in _lines_to_ask(text, word))
        making = dict.fromkeys(n for n, line in lines if word in line and may_make(line))
        passages = (each for n in making for each in self._passages(document, n))
        wanted = (each for each in passages if word in each.text and not each.scope.set_aside_by)
        return [row for each in wanted for row in self._claims_in(each) if row.creates]

    def _parse(self, document: str, section: int) -> list[Passage]:
        """The headings above the section tell what it is for, so they are read with it."""
        *above, text = _BEFORE_HEADING.split(self._text(document))[: section + 1]
        for outer in reversed(above):
            if 0 < _level(outer) < _level(text):
                text = outer.partition("\n")[0] + f"\n{text}"
        try:
            return read_passages(read_document(text.encode(errors="replace")))[0]
        except UnreadableError:
            return []


def _lines_to_ask(text: str, word: str) -> list[str]:
    """A paragraph of plain sentences, with no label or table in it, makes a file only by saying so."""

    def kept(match: re.Match[str]) -> str:
        said = re.findall(r"[a-z]+", in_english(without_code(match[0]))) if word in match[0] else ()
        return match[0] if any(each.startswith(MAKING_STEMS) for each in said) else ""

    return _PLAIN_PARAGRAPH.sub(kept, text).split("\n")


def _with_braces(text: str) -> list[str]:
    """Paths such as `shop/{cart,till}.py`."""
    return _WITH_BRACES.findall(text) if _BRACES.search(text) else []


def _level(section: str) -> int:
    return len(section[:7]) - len(section[:7].lstrip("#"))


def _words(text: str) -> set[str]:
    return set(text.encode(errors="replace").translate(_TO_SPACES).decode().split())
