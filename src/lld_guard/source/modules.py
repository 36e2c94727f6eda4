"""From an import to the file of this repository that it names, as Python and `tsc` resolve it."""

import posixpath
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_documentation, is_generated, is_test
from lld_guard.repo.tree import Tree, ancestors, name_in, parent_of
from lld_guard.source.lookup import json_in

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "manage.py")
_SCRIPT_ENDINGS = tuple(f".{each}" for each in ("ts", "tsx", "d.ts", "mts", "cts", "js", "jsx", "mjs", "cjs"))
_COMPILED = regex(r"\.[cm]?[jt]sx?$")
_ASSET = regex(r"[?$*]|\.(?:s?css|less|json|svg|png|jpe?g|gif|webp|wasm|html|md|txt|ya?ml|graphql|node)$")
_CONFIG = regex(r"(?:^|/)(?:[jt]sconfig(?:\.\w+)?\.json|(?:vite|webpack|nuxt|svelte)\.config\.\w+)$")
_MAX_CONFIGS = 12
_MAX_EXTENDS = 5


class Module(NamedTuple):
    """What an import of this repository leads to."""

    path: str
    """Its file. If it is missing, where that would be, without an ending."""
    is_missing: bool = False
    member: str = ""
    """In Python, the name after the module, as in the target of a mock."""


class Modules:
    """Finds nothing for a third-party module, or where it cannot tell which file is meant."""

    def __init__(self, tree: Tree, text_of: Callable[[str], str | None]) -> None:
        self._tree, self._text_of = tree, text_of

    def find(self, language: str, module: str, importers: Sequence[str]) -> list[Module]:
        """A block may belong to any of several `importers`, and a name may lie under any of several roots."""
        find = self._in_python if language == "python" else self._in_script
        found = [] if self._tree.is_partial else list(dict.fromkeys(find(module, importers)))
        if any(is_generated(f"{each.path}.x") for each in found):
            return []
        return [each for each in found if not each.is_missing] or found

    def files_to_read(self, language: str, module: str, importers: Sequence[str]) -> Iterator[str]:
        """Those that `find` needs. It gives more once they have been read."""
        if language != "python" and not module.startswith("."):
            yield from self._workspaces(module)
            for config in self._configs(importers) if "/" in module else ():
                yield from (*self._extended(config), *self._manifests_above(config))

    def may_be_built(self, stem: str) -> bool:
        """Whether a build, a platform's own file or another language may supply a missing module."""
        beside = self._tree.directories.get(parent_of(stem), ())
        is_private = name_in(stem).startswith("_") and any(each.endswith(".py") for each in beside)
        others = (each for each in beside if each.startswith(f"{stem}.") and not is_documentation(each))
        return (
            is_private
            or is_generated(f"{stem}.py")
            or any(is_test(each) == is_test(stem) and not _ASSET.search(each) for each in others)
        )

    def _in_python(self, module: str, importers: Sequence[str]) -> Iterator[Module]:
        names = [name for name in module.split(".") if name]
        if levels := len(module) - len(module.lstrip(".")):
            roots = ["/".join(importer.split("/")[:-levels]) for importer in importers]
        else:
            roots = [] if names[0] in sys.stdlib_module_names else self._python_roots(names)
            # Where several services have a package of one name, each sees its own.
            roots = [root for root in roots if any(root in ancestors(each) for each in importers)] or roots
        for path in roots:
            for index, name in enumerate(names):
                path = posixpath.join(path, name)
                # A package comes before a module, and a module before a folder without `__init__.py`.
                file = "" if self._tree.is_file(f"{path}/__init__.py") else self._file(path, (".py", ".pyi"))
                if file or not self._tree.is_directory(path):
                    yield Module(
                        file or path, not file, "".join(names[index + 1 : index + 2]) if file else ""
                    )
                    break
            else:
                yield Module(posixpath.join(path, "__init__.py"))

    def _python_roots(self, names: list[str]) -> list[str]:
        """The folders on the path that hold the top package. Elsewhere, it may only share a name."""
        tree, roots = self._tree, []
        for place in (names[0], *tree.endings.ending_in(names[0])):
            root = parent_of(place)
            project = parent_of(root) if name_in(root) == "src" else root
            is_on_the_path = not project or any(tree.is_file(f"{project}/{each}") for each in _PROJECT_FILES)
            is_package = is_on_the_path and tree.is_file(f"{place}/__init__.py")
            if is_package or (names[1:] and self._file(f"{place}/{names[1]}", (".py", "/__init__.py"))):
                roots += [] if tree.is_file(posixpath.join(root, "__init__.py")) or is_test(root) else [root]
        return roots

    def _in_script(self, module: str, importers: Sequence[str]) -> Iterator[Module]:
        if _ASSET.search(module):
            return
        is_relative, tree = module.startswith("."), self._tree
        yield from () if is_relative else self._entry_points(module)
        beside = [posixpath.join(parent_of(each), module) for each in importers]
        places = beside if is_relative else self._aliased(module, importers)
        for place in map(posixpath.normpath, places):
            stem = _COMPILED.sub("", place)
            is_folder = name_in(module) in ("", ".", "..")
            file = "" if is_folder else self._file(stem, _SCRIPT_ENDINGS) or self._file(place, [""])
            if not file and tree.is_file(manifest := f"{place}/package.json"):
                file = manifest  # It names the entry, and is no module that we read.
            file = file or self._file(posixpath.normpath(f"{place}/index"), _SCRIPT_ENDINGS)
            if not place.startswith("..") and (file or not tree.obstacle(place)):
                yield Module(file or stem, is_missing=not file)

    def _aliased(self, module: str, importers: Sequence[str]) -> list[str]:
        """`tsc` takes the pattern with the longest start, and falls back on packages."""
        configs, places = self._configs(importers) if "/" in module else [], list[str]()
        package = "/".join(module.split("/")[: 1 + module.startswith("@")])
        for config in configs:
            # A bundler in a folder below may have aliases of its own.
            is_overruled = any(
                not c.endswith(".json")
                and parent_of(config) in ("", *ancestors(c))
                and parent_of(c) != parent_of(config)
                for c in configs
            )
            if any(f'"{package}"' in (self._text_of(each) or "") for each in self._manifests_above(config)):
                return []
            base, patterns = self._paths_of(config)
            parts = (pattern.partition("*") for pattern in patterns)
            fits = [
                (a, star, b)
                for a, star, b in parts
                if (module.startswith(a) and module.endswith(b) if star else module == a)
            ]
            for start, star, end in sorted(fits, key=lambda fit: len(fit[0]))[-1:]:
                middle, targets = module[len(start) : len(module) - len(end)], patterns[start + star + end]
                written = (
                    [str(each).replace("*", middle) for each in targets] if isinstance(targets, list) else []
                )
                if is_overruled or (not start.endswith("/") and star):
                    return []
                places += (self._from(base, each, config) for each in written)
        return places

    def _paths_of(self, config: str) -> tuple[str, dict[str, Any]]:
        """Its `paths`, with the folder that they start from. A file overrides those that it extends."""
        chain = [(each, _object_at(self._json(each), "compilerOptions")) for each in self._extended(config)]
        owner, options = next(((file, own) for file, own in chain if "paths" in own), (config, {}))
        bases = (
            self._from(parent_of(file), str(own["baseUrl"]), config)
            for file, own in chain
            if "baseUrl" in own
        )
        return next(bases, parent_of(owner)), _object_at(options, "paths")

    def _from(self, folder: str, written: str, config: str) -> str:
        own = written.replace("${configDir}", parent_of(config) or ".")
        return own if own != written else posixpath.join(folder, written)

    def _extended(self, config: str) -> list[str]:
        """The file, and those that it extends as far as they have been read."""
        chain = [config] if config.endswith(".json") else []
        for file in chain:
            named = self._json(file).get("extends")
            for each in reversed(named) if isinstance(named, list) else [named]:
                place = posixpath.normpath(posixpath.join(parent_of(file), str(each)))
                chain += filter(None, [self._file(place, ("", ".json"))] if len(chain) < _MAX_EXTENDS else [])
        return chain

    def _manifests_above(self, config: str) -> list[str]:
        return list(
            filter(self._tree.is_file, {"package.json", posixpath.join(parent_of(config), "package.json")})
        )

    def _workspaces(self, module: str) -> list[str]:
        """The manifests in folders that are named as the package is."""
        is_package = module.count("/") == module.startswith("@")
        found = self._tree.endings.ending_in(f"{name_in(module)}/package.json") if is_package else []
        return [path for path in found if not is_generated(path)][:3]

    def _entry_points(self, module: str) -> Iterator[Module]:
        """Every file that the manifest names. A built `index` is made from `src/index.ts`."""
        for manifest in self._workspaces(module):
            fields = self._json(manifest)
            exports = _object_at(fields, "exports").get(".", fields.get("exports"))
            entries = [*_strings_in([exports, *map(fields.get, ("types", "module", "main"))])] or ["index"]
            entries += ["src/index.ts"] * all(name_in(each).startswith("index") for each in entries)
            files = (posixpath.normpath(f"{parent_of(manifest)}/{each}") for each in entries)
            if fields.get("name") == module:
                yield from (
                    Module(each) for each in files if self._tree.is_file(each) and not is_generated(each)
                )

    def _configs(self, importers: Sequence[str]) -> list[str]:
        """Those in the folders above the importers. With no importer known, all, if they are few."""
        folders = {"", *(folder for importer in importers for folder in ancestors(importer))}
        found = [path for path in self._all_configs if not importers or parent_of(path) in folders]
        return found if len(found) <= _MAX_CONFIGS else []

    @cached_property
    def _all_configs(self) -> list[str]:
        found = (path for path in self._tree.files if "config." in path and _CONFIG.search(path))
        return [path for path in found if not is_generated(path) and not is_test(path)]

    def _json(self, path: str) -> dict[str, Any]:
        value = json_in(self._text_of(path) or "")
        return value if isinstance(value, dict) else {}

    def _file(self, stem: str, endings: Sequence[str]) -> str:
        return next(filter(self._tree.is_file, (stem + ending for ending in endings)), "")


def _object_at(values: dict[str, Any], key: str) -> dict[str, Any]:
    table = values.get(key)
    return table if isinstance(table, dict) else {}


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(each)
