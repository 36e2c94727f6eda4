"""Turns the paths that tools print into paths of the repository."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from urllib.parse import unquote

from lld_guard.logs.input.packages import Package
from lld_guard.logs.scan.parser import Place
from lld_guard.patterns import regex

_WORKSPACE = (
    r"(?:/(?:home|Users)/runner/work|(?:[A-Za-z]:|/[a-z])[/\\]a|/__w"
    r"|(?:[A-Za-z]:)?(?:[/\\][\w.-]+){0,8}?[/\\]_work)[/\\](?P<repository>[\w.-]+)[/\\](?P=repository)"
    r"|/github/workspace|/(?:home|Users)/travis/build/[\w.-]+/[\w.-]+|/home/circleci/(?:project|repo)"
)
_IN_WORKSPACE = regex(rf"(?:{_WORKSPACE})(?:/|$)")
_NEEDLESS_START = regex(r"^/(?=[A-Za-z]:)|^/private(?=/(?:var|tmp)/)")
_ABSOLUTE = regex(r"/|[A-Za-z]:/")
_LIBRARY = regex(
    r"(?:^|/)(?:node_modules|site-packages|dist-packages|\.venv|\.tox|hostedtoolcache|\.rustup|\.yarn)/"
    r"|/\.cargo/(?:registry|git)/|/pkg/mod/|/lib/python\d|/Python[\d.]*/Lib/"
    r"|/go[\d.]*/src/(?:runtime|testing)/|^(?:node:|<|internal/.*\.js$|/rustc/"
    r"|/usr/(?:include|lib|local/(?:include|lib|go))/|[a-z]+://|_testmain\.go)"
)


_LIBRARY_FRAME = regex(
    r"node_modules|site-packages|dist-packages|hostedtoolcache|/lib/python\d|/gems/|/vendor/|/rustc/"
    r"|/pkg/mod/|[( ](?:node:|internal/)|<anonymous>\)|<frozen |^\s*+(?:\.\.\. |\d+: +0x)"
    r"|(?:^|[\s/])(?:worker\.)?(?:javax?|jdk|sun|junit|kotlinx?|scala|groovy|System"
    r"|org\.(?:junit|testng|gradle|codehaus|apache\.(?:maven|tools)|springframework))\."
)


def is_library_frame(line: str) -> bool:
    """Whether a line of a stack trace is in a library or the language's runtime."""
    return bool(_LIBRARY_FRAME.search(line))


def _plain(path: str) -> str:
    if path.startswith("file:"):
        path = unquote(path.removeprefix("file:").removeprefix("//").partition("?")[0])
    path = _NEEDLESS_START.sub("", path.replace("\\", "/"))
    return path[0].upper() + path[1:] if path[1:2] == ":" else path


class Paths:
    def __init__(self, root: str | None, prefix: str, tracked: Collection[str] | None) -> None:
        self._prefix = posixpath.normpath(_plain(prefix)).strip("/") if prefix else "."
        self._root = posixpath.normpath(_plain(root)) if root else None
        if self._root and not prefix and tracked is None and (workspace := _IN_WORKSPACE.match(self._root)):
            self._prefix = self._root[workspace.end() :] or "."
        self._top = self._root and self._root.removesuffix(f"/{self._prefix}")
        self._tracked = tracked
        top = [r"[/\\]".join(map(re.escape, self._top.split("/")))] if self._top and self._top != "/" else []
        self._in_text = re.compile(rf"(?<![\w.:/\\-])(?:file://)?(?:{'|'.join([*top, _WORKSPACE])})[/\\]")

    def is_tracked(self, path: str) -> bool:
        return path in self._files

    def choose(self, places: Sequence[Place]) -> list[Place]:
        """The places that lie in the project, resolved; failing that, those that are not a library's."""
        own = [
            place._replace(file=self.resolve(place.file, place.within), within="")
            for place in places
            if place.file and not _LIBRARY.search(_plain(place.file))
        ]
        inside = [
            place for place in own if not _ABSOLUTE.match(place.file) and not place.file.startswith("../")
        ]
        return [place for place in inside if self.is_tracked(place.file)] or inside or own

    def resolve(self, printed: str, within: str = "") -> str:
        path = posixpath.normpath(_plain(printed))
        if _ABSOLUTE.match(path):
            inside = self._inside(path)
            if inside is None:
                return self._tracked_ending(path) or path
            # A checkout may sit in a folder of the workspace.
            return inside if self._root else self._tracked_ending(inside) or inside
        directory = _plain(within)
        if _ABSOLUTE.match(directory):
            directory = self._inside(directory) or self._prefix
        else:
            directory = posixpath.join(self._prefix, directory)
        joined = posixpath.normpath(posixpath.join(directory, path))
        return joined if self.is_tracked(joined) else self._completed(path, directory) or joined

    def in_package(self, place: Place, package: Package) -> Place:
        """A place that a task printed, which is most likely relative to the task's package."""
        path, location = posixpath.normpath(_plain(place.file)), _plain(package.location)
        if not place.file or place.within or _ABSOLUTE.match(path):
            return place
        if found := self._completed(path, location):
            directory = f"/{found}".removesuffix(f"/{path}").strip("/") or "."
            is_whole = f"/{found}".endswith(f"/{path}")
            return place._replace(within=posixpath.relpath(directory, self._prefix)) if is_whole else place
        is_relative_to_it = package.is_directory and not path.startswith(f"{location}/")
        return place._replace(within=location) if is_relative_to_it else place

    def for_command(self, suite: str) -> str:
        """A test file as it is typed where the tool ran."""
        if not _ABSOLUTE.match(_plain(suite)):
            return suite.replace("\\", "/")
        return self.resolve(suite).removeprefix(f"{self._prefix}/")

    def shorten(self, text: str) -> str:
        """Drop the checkout's own location from paths inside a message."""
        return self._in_text.sub("", text) if "/" in text or "\\" in text else text

    def _inside(self, path: str) -> str | None:
        for base, relative in ((self._root, self._prefix), (self._top, ".")):
            if base and f"{path}/".startswith(base.rstrip("/") + "/"):
                return posixpath.normpath(f"{relative}/{path[len(base) :]}")
        workspace = _IN_WORKSPACE.match(path)
        return path[workspace.end() :] if workspace else None

    def _tracked_ending(self, path: str) -> str | None:
        """For a checkout in an unknown place, such as `/app` in a container."""
        parts = path.split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next(filter(self.is_tracked, endings), None)

    def _completed(self, path: str, directory: str) -> str | None:
        """The one tracked path that ends in `path`; of several, the one nearest to `directory`."""
        ending = "/" + re.sub(r"^(?:\.\./)+", "", path)
        wanted = directory.rstrip("/").split("/")[::-1]
        by_score = defaultdict(list)
        for candidate in self._by_name.get(posixpath.basename(path), ()):
            if f"/{candidate}".endswith(ending):
                parents = f"/{candidate}".removesuffix(ending).split("/")[::-1]
                shared = len(posixpath.commonprefix([parents, wanted]))
                by_score[shared, candidate.startswith(f"{self._prefix}/")].append(candidate)
        best = by_score[max(by_score)] if by_score else []
        return best[0] if len(best) == 1 else None

    @cached_property
    def _files(self) -> frozenset[str]:
        return frozenset(self._tracked or ())

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._files:
            index[path.rpartition("/")[2]].append(path)
        return index
