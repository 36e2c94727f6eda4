"""From an import to the file of this repository that it names."""

import posixpath
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from lld_guard.lld.code.lookup import json_in, language_of
from lld_guard.lld.resolve.contents import Contents
from lld_guard.lld.resolve.repository import Repository
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_generated, is_test
from lld_guard.repo.tree import ancestors, name_in, parent_of

_PYTHON_ENDINGS = (".py", "/__init__.py", ".pyi", ".pyx")
_SCRIPT_ENDINGS = tuple(
    f"{index}.{extension}"
    for index in ("", "/index")
    for extension in ("ts", "tsx", "d.ts", "js", "jsx", "mjs", "cjs", "mts", "cts", "vue", "svelte", "json")
)
_COMPILED = regex(r"\.[cm]?[jt]sx?$")
_ASSET = regex(r"[?$*]|\.(?:s?css|less|json|svg|png|jpe?g|gif|webp|wasm|html|md|txt|ya?ml|graphql|node)$")
_CONFIG = regex(r"(?:^|/)[jt]sconfig(?:\.\w+)?\.json$")
_MAX_CONFIGS = 12


class Module(NamedTuple):
    """What an import of this repository leads to."""

    path: str
    """Its file. If it is missing, where that would be, without an ending."""
    is_missing: bool = False
    member: str = ""
    """In Python, the name after the module, as in the target of a mock."""


class Modules:
    """Finds nothing for a third-party module, or where it cannot tell which file is meant."""

    def __init__(self, repository: Repository, contents: Contents) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._contents = contents

    def find(self, language: str, module: str, importers: Sequence[str]) -> list[Module]:
        """A block may belong to any of several `importers`, and a name may lie under any of several roots."""
        if self._tree.is_partial:
            return []
        found = list(
            self._in_python(module, importers) if language == "python" else self._in_script(module, importers)
        )
        if any(is_generated(f"{each.path}.x") for each in found):
            return []
        return [each for each in found if not each.is_missing] or found

    def config_files_for(self, language: str, module: str, importers: Sequence[str]) -> list[str]:
        """The files that must be read before `find` can tell."""
        if language == "python" or module.startswith("."):
            return []
        return [*(self._configs(importers) if "/" in module else ()), *self._manifests(module)]

    def _in_python(self, module: str, importers: Sequence[str]) -> Iterator[Module]:
        names = [name for name in module.split(".") if name]
        if levels := len(module) - len(module.lstrip(".")):
            roots = ["/".join(importer.split("/")[:-levels]) for importer in importers]
        else:
            roots = [] if names[0] in sys.stdlib_module_names else self._python_roots(names)
        for root in roots:
            path = root
            for index, name in enumerate(names):
                path = posixpath.join(path, name)
                if not self._tree.is_directory(path) or self._tree.exists(f"{path}.py"):
                    file = self._file(path, _PYTHON_ENDINGS)
                    yield (
                        Module(file, member="".join(names[index + 1 : index + 2]))
                        if file
                        else Module(path, True)
                    )
                    break
            else:
                yield Module(posixpath.join(path, "__init__.py"))

    def _python_roots(self, names: list[str]) -> list[str]:
        """The folders that hold the top package. A folder that is only named like a library is none."""
        tree, top = self._tree, names[0]
        places = [top, *self._repository.endings.ending_in(top)]
        return [
            parent_of(place)
            for place in places
            if not tree.exists(posixpath.join(parent_of(place), "__init__.py"))
            and not is_test(parent_of(place))
            if tree.exists(f"{place}/__init__.py")
            or (names[1:] and self._file(f"{place}/{names[1]}", _PYTHON_ENDINGS))
        ]

    def _in_script(self, module: str, importers: Sequence[str]) -> Iterator[Module]:
        if _ASSET.search(module):
            return
        if module.startswith("."):
            places = [posixpath.join(parent_of(importer), module) for importer in importers]
        else:
            places = list(self._aliased(module, importers))
            yield from self._entry_points(module)
        for place in map(posixpath.normpath, places):
            file = self._file(place, ("", *_SCRIPT_ENDINGS)) or self._file(
                _COMPILED.sub("", place), _SCRIPT_ENDINGS
            )
            if not place.startswith("..") and (file or not self._tree.obstacle(place)):
                yield Module(file or _COMPILED.sub("", place), is_missing=not file)

    def _aliased(self, module: str, importers: Sequence[str]) -> Iterator[str]:
        for config in self._configs(importers) if "/" in module else ():
            options = _object_at(self._json(config), "compilerOptions")
            base = posixpath.join(parent_of(config), str(options.get("baseUrl", ".")))
            for pattern, places in _object_at(options, "paths").items():
                start, star, _ = pattern.partition("*")
                if (
                    start
                    and isinstance(places, list)
                    and (module.startswith(start) if star else module == start)
                ):
                    yield from (
                        posixpath.join(base, str(each).replace("*", module[len(start) :])) for each in places
                    )

    def _manifests(self, module: str) -> list[str]:
        """Of the workspaces whose folder is named as the package is."""
        is_package = module.count("/") == module.startswith("@")
        found = self._repository.endings.ending_in(f"{name_in(module)}/package.json") if is_package else []
        return [path for path in found if not is_generated(path)][:3]

    def _entry_points(self, module: str) -> Iterator[Module]:
        for manifest in self._manifests(module):
            folder, fields = parent_of(manifest), self._json(manifest)
            entries = (fields.get("main"), _object_at(fields, "exports").get("."), "src/index.ts")
            files = (posixpath.normpath(f"{folder}/{entry}") for entry in entries if isinstance(entry, str))
            if fields.get("name") == module and (file := next(filter(self._is_source, files), None)):
                yield Module(file)

    def _is_source(self, path: str) -> bool:
        return self._tree.exists(path) and bool(language_of(path)) and not is_generated(path)

    def _configs(self, importers: Sequence[str]) -> list[str]:
        """Those in the folders above the importers. With no importer known, all, if they are few."""
        folders = {"", *(folder for importer in importers for folder in ancestors(importer))}
        found = [path for path in self._all_configs if not importers or parent_of(path) in folders]
        return found if len(found) <= _MAX_CONFIGS else []

    @cached_property
    def _all_configs(self) -> list[str]:
        found = (path for path in self._tree.files if path.endswith(".json") and _CONFIG.search(path))
        return [path for path in found if not is_generated(path) and not is_test(path)]

    def _json(self, path: str) -> dict[str, Any]:
        value = json_in(self._contents.text(path) or "")
        return value if isinstance(value, dict) else {}

    def _file(self, stem: str, endings: Sequence[str]) -> str:
        files = (stem + ending for ending in endings)
        return next(
            (file for file in files if self._tree.exists(file) and not self._tree.is_directory(file)), ""
        )


def _object_at(values: dict[str, Any], key: str) -> dict[str, Any]:
    table = values.get(key)
    return table if isinstance(table, dict) else {}
