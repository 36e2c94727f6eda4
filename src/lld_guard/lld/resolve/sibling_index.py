"""Parsing is slow, so this tells from their words which documents may create a path. It errs towards yes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from lld_guard.decoding import decode
from lld_guard.patterns import regex
from lld_guard.repo.tree import name_in

_MARKED_MODIFY = regex(r"(?i)^[\W\d]*(?:x\W+)?modify\W*:|\|\W*modify\W*\|")
_MAKES = regex(r"(?i)\b(?:new|creat|renam|mov)")
_CALLED_A_FOLDER = regex(r"(?i)\b(?:dir|folder|renam|mov)")
# `bytes.translate` splits a document into words ten times faster than a pattern does.
_TO_SPACES = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "_-./" else 32 for b in range(256))


class SiblingIndex:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._spellings: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        """By a path's last name: each document that has such a word, and the word."""
        self._with_braces: list[str] = []
        self._lines_making = cache(self._find_lines_making)
        self._makes_folder = cache(self._has_folder_line)

    def add(self, document: str, content: bytes) -> None:
        if document not in self._texts:
            text = self._texts[document] = decode(content).text
            self._with_braces += [document] * ("/{" in text or "}." in text)
            for word in (each for each in _words(text) if "/" in each or "." in each[:-1]):
                self._spellings[name_in(word.rstrip("./"))].append((document, word))

    def may_create(self, path: str) -> Iterator[str]:
        name = name_in(path)
        stem = name.partition(".")[0] or name
        if _words(name) != {name} or "." not in name:
            # An odd name is split into several words, and a folder is made along with any file in it.
            yield from (document for document, text in self._texts.items() if name in text)
        yield from (each for each in self._spelling(path) if self._lines_making(each, name))
        # A name may also be put together from braces, as in `{cart,tax}.py`.
        for document in self._with_braces:
            if any("{" in line for line in self._lines_making(document, stem)):
                yield document

    def may_create_folder(self, path: str) -> Iterator[str]:
        """As a whole, so that a generator may fill it."""
        name = name_in(path)
        # A bare name is not in the index, which holds only words that look like paths.
        mentioning = (document for document, text in self._texts.items() if path in text)
        documents = self._spelling(path) if "/" in path else mentioning
        return (each for each in documents if self._makes_folder(each, name))

    def _spelling(self, path: str) -> Iterator[str]:
        """The documents with a word that may be this path, written shorter or longer."""
        for document, word in self._spellings.get(name_in(path), ()):
            written = "/" + word.rstrip("./").rpartition("./")[2].lstrip("/")
            if written.endswith(f"/{path}") or f"/{path}".endswith(written):
                yield document

    def _find_lines_making(self, document: str, name: str) -> list[str]:
        """The lines that hold the name, except those that only mark it as a file to modify."""
        lines = (line for line in self._texts[document].split("\n") if name in line)
        return [
            line for line in lines if _MAKES.search(line.replace(name, "")) or not _MARKED_MODIFY.search(line)
        ]

    def _has_folder_line(self, document: str, name: str) -> bool:
        """A folder without its slash must be called one."""
        ends_a_path = re.compile(rf"(?:/{re.escape(name)}|{re.escape(name)}/)/?(?![\w/*-])")
        lines = self._find_lines_making(document, name)
        return any(ends_a_path.search(line) or _CALLED_A_FOLDER.search(line) for line in lines)


def _words(text: str) -> set[str]:
    return set(text.encode(errors="replace").translate(_TO_SPACES).decode().split())
