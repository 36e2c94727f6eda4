"""What the code in a design takes for granted, held against the files that were read for it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lld_guard.lld.code.snippets import Snippet, read_snippets
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.read.vocabulary import speaks_of_making
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.resolve.target import Target
from lld_guard.patterns import regex
from lld_guard.repo.tree import ancestors, name_in, parent_of
from lld_guard.source.lookup import has_name, language_of, names_defined, outline
from lld_guard.source.modules import Module
from lld_guard.source.outline import Definition, Import, Outline

_MAX_HOPS = 4
_MAX_SIBLINGS = 20
_MAY_IMPORT = regex("import|patch|require|mock")
_IMPORT_LINE = regex(r"\W*(?:import|from)\s|\s*\w+,?\s*$")


class SnippetImport(NamedTuple):
    """An import in one of the design's code blocks."""

    snippet: Snippet
    written: Import

    @property
    def line(self) -> int:
        return self.snippet.line_of(self.written.line)

    @property
    def query(self) -> tuple[str, str, list[str]]:
        """Its language, its module, and the files that it may stand in."""
        return self.snippet.language, self.written.module, [file.path for file in self.snippet.files]


class PlanCode:
    def __init__(
        self, path: str, passages: Sequence[Passage], targets: Sequence[Target], repository: Repository
    ) -> None:
        self._path, self._passages, self._targets = path, passages, targets
        self._repository, self._contents = repository, repository.contents

    @cached_property
    def all_snippets(self) -> list[Snippet]:
        return list(read_snippets(self._passages, self._targets))

    @cached_property
    def snippets(self) -> list[Snippet]:
        """Those of work to come. The code has moved on from a task that is ticked."""
        return [
            snippet
            for snippet in self.all_snippets
            if not (snippet.is_illustration or ((task := snippet.passage.task) and task.is_ticked))
        ]

    @cached_property
    def imports(self) -> list[SnippetImport]:
        importing = (s for s in self.snippets if s.language and _MAY_IMPORT.search(s.code))
        found = (SnippetImport(s, written) for s in importing for written in s.outline.imports)
        return [use for use in found if not use.written.is_optional]

    @cached_property
    def changed(self) -> set[str]:
        return {target.path for target in self._targets if target.is_row}

    def modules_of(self, use: SnippetImport) -> list[Module]:
        return self._repository.modules.find(*use.query)

    def files_to_read(self) -> Iterator[str]:
        """It gives more once these have been read: what aliases and re-exports lead to."""
        is_any_ours = False
        for use in self.imports:
            yield from self._repository.modules.files_to_read(*use.query)
            for module in self.modules_of(use):
                is_any_ours = True
                # A package may make up the modules that it lacks.
                path = f"{parent_of(module.path)}/__init__.py" if module.is_missing else module.path
                name = module.member or use.written.name
                yield from (file for file, _ in self._chain(path, name))
                inner = f"{parent_of(path)}/{name}.py"
                if path.endswith("__init__.py") and self._repository.tree.is_file(inner):
                    yield inner
        yield from self._siblings[:_MAX_SIBLINGS] if is_any_ours else ()

    @cached_property
    def _siblings(self) -> list[str]:
        return self._repository.siblings_of(self._path, self._passages)

    def outline_of(self, path: str) -> Outline | None:
        """None if it was not read, or if this change has already edited it."""
        text, language = self._contents.text(path), language_of(path)
        # A file of declarations exports even those that it does not mark.
        is_known = language and self._repository.tree.in_base(path) and not path.endswith(".d.ts")
        is_current = text is not None and not self._contents.is_edited(path)
        return outline(language, text or "", is_module=True) if is_known and is_current else None

    def lacks(self, path: str, name: str) -> bool:
        """Whether the module surely offers no such name."""
        return all(
            found is not None and found.is_whole and not found.is_dynamic and name not in found.exports
            for _, found in self._chain(path, name)
        )

    def definition(self, path: str, name: str) -> tuple[str, Definition] | None:
        """With the file that it is in, if the module has exactly one by that name."""
        for home, found in self._chain(path, name):
            if own := [each for each in found.named(name, "") if not each.is_local] if found else []:
                return None if own[1:] else (home, own[0])
        return None

    def _chain(self, path: str, name: str, hops: int = _MAX_HOPS) -> Iterator[tuple[str, Outline | None]]:
        """The module, and those that it may pass the name on from. One that cannot be followed is None."""
        if not self._repository.tree.exists(path):
            return  # A package without `__init__.py`.
        yield path, (found := self.outline_of(path))
        if not found or found.named(name, ""):
            return
        named = [each.module for each in found.imports if each.name == each.alias == name]
        for source in named[:1] or ([] if name in found.exports else found.exports_all_of):
            modules = self._repository.modules.find(language_of(path), source, [path]) if hops else []
            if len(modules) == 1 and not modules[0].is_missing:
                yield from self._chain(modules[0].path, name, hops - 1)
            else:
                yield path, None

    def may_have_module(self, stem: str, imported_as: str) -> bool:
        """Whether the design, a sibling or a build makes this module, which is given without its ending."""
        is_untracked = any(self._repository.why_untracked(stem + end) for end in (".py", ".ts", ".js", ""))
        if is_untracked or self._repository.modules.may_be_built(stem):
            return True
        if not self._new_folders.isdisjoint(ancestors(stem)):
            return True
        texts = (each.replace(f"{imported_as}'", "").replace(f'{imported_as}"', "") for each in self._texts)
        signs = (".py", ".ts", ".js", ".mjs", ".cjs", ".vue", "/")
        return any(name_in(stem) + sign in text for text in texts for sign in signs)

    def plans_name(self, name: str, path: str, besides: str = "") -> bool:
        """Whether the design or a sibling adds it to the file: in code, or in other words than `besides`."""
        # A package's index passes on what other files add, and plans seldom say so.
        is_index = name_in(path).startswith(("__init__.", "index."))
        is_changed = is_index or path in self.changed or not self.changed
        if any([f.path for f in s.files] == [path] or is_changed for s in self._defined.get(name, ())):
            return True
        if path in self.changed and not besides and has_name("", self._prose, name):
            return True
        own, *siblings = self._texts
        texts = [text for text in siblings if "/".join(path.split("/")[-2:]) in text]
        texts += [own.replace(besides, "")] if is_changed else []
        lines = (line[:1000] for text in texts if name in text for line in text.split("\n"))
        return any(_adds(line, name) for line in lines if has_name("", line, name))

    def rewrites(self, name: str, path: str) -> bool:
        """Whether the design gives new code for the function or class."""
        return name in self._defined or (
            path in self.changed and "__init__" in self._defined and name[:1].isupper()
        )

    @cached_property
    def imports_by_alias(self) -> dict[str, list[SnippetImport]]:
        """By the name that the design's code knows each by."""
        found: dict[str, list[SnippetImport]] = {}
        for use in self.imports:
            if not use.written.is_mock:
                found.setdefault(use.written.alias, []).append(use)
        return found

    def absent_modules(self) -> list[str]:
        return [module.path for use in self.imports for module in self.modules_of(use) if module.is_missing]

    @cached_property
    def _prose(self) -> str:
        return "\n".join(each.text for each in self._passages if each.kind != "fence")

    @cached_property
    def _defined(self) -> dict[str, list[Snippet]]:
        found: dict[str, list[Snippet]] = {}
        for snippet in (each for each in self.all_snippets if each.language and not each.shows_existing_code):
            for definition in snippet.outline.definitions:
                if not definition.is_local:
                    found.setdefault(definition.name, []).append(snippet)
        return found

    @cached_property
    def _texts(self) -> list[str]:
        """The design's own, and its siblings'."""
        told = {snippet.passage for snippet in self.all_snippets if snippet.shows_existing_code}
        own = "\n".join(passage.text for passage in self._passages if passage not in told)
        return [own, *filter(None, map(self._contents.text, self._siblings))]

    @cached_property
    def _new_folders(self) -> set[str]:
        return {t.path for t in self._targets if t.is_row and t.is_directory and t.creates and not t.is_there}


def _adds(line: str, name: str) -> bool:
    is_used = _IMPORT_LINE.match(line) or "patch" in line
    return name in names_defined(line.strip()) or (not is_used and speaks_of_making(line))
