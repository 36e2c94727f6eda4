"""Brings links, absolute paths and aliases into the repository, where they plainly lead there."""

import posixpath
from urllib.parse import unquote

from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.paths import NamedPath, likely_relative, read_path, slot_in
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.policy import PathPolicy
from lld_guard.patterns import regex
from lld_guard.repo.tree import Tree, name_in, parent_of

# A checkout does not lie in a system folder, or in a hidden one right under the home folder.
_NO_CHECKOUT = regex(
    r"/(?:etc|usr(?!/src)|var(?!/www)|bin|lib|dev|proc|sys|tmp/[^/]+$)\b|[a-z]+://(?!/)|\.\./|%\w+%"
    r"|(?:~|\$\{?HOME\}?|(?:[A-Za-z]:)?/(?:home|Users)/[^/]+|/root)/(?:\.|Library/|AppData/|[^/]+$)"
)
_ALIAS = regex(r"[@~]/|\$lib/")


class PathNormaliser:
    """For one document. `folder` is its own, which its links start from."""

    def __init__(self, tree: Tree, folder: str, policy: PathPolicy) -> None:
        self._tree, self._folder, self._policy = tree, folder, policy

    def normalise(self, mention: Mention) -> Mention:
        name = mention.cell.strip("`").replace("\\", "/")
        if (mention.fault or "\\_" in mention.cell) and self._tree.exists(name):
            # Only the tree shows that "Release Notes.md" is one name, or that a backslash is no escape.
            must_exist = mention.change not in (None, ChangeType.ADD, ChangeType.EITHER)
            return mention._replace(named=NamedPath(name, name), fault="", must_exist=must_exist)
        if mention.strength is Strength.LINKED:
            return mention
        named, source = (each and self._path(each, mention) for each in (mention.named, mention.renamed_from))
        return mention._replace(named=named, renamed_from=source)

    def _path(self, named: NamedPath, claim: Mention) -> NamedPath:
        if named.path.startswith("@") and not _ALIAS.match(named.path) and not self._has_top(named.path):
            # Agents write `@path` to refer to a file. Packages have such names too.
            named = read_path(named.path[1:])[0]._replace(written=named.written) if named.path[1:] else named
            named = named._replace(is_doubtful=named.is_doubtful or not self._has_top(named.path))
        named = _in_repository(named, self._folder, self._tree)
        if not named.is_outside and not _ALIAS.match(named.path):
            return named
        # As in `../ui/a.ts` under "In `apps/web`:".
        folders = (*claim.scope.folders, self._folder) if named.is_outside else ()
        tails = (_tail(named, folder, self._tree) for folder in folders)
        tail = next((each for each in tails if not each.is_outside), named)
        if claim.is_listed and not self._policy.allows_shorthand:
            # `path-outside` asks for such a path to be rewritten, unless it is plainly wrong as well.
            return tail if claim.must_exist and not self._tree.exists(tail.path) else named
        ending = _without_alias(named)
        if ending and (not named.is_outside or (tail.is_outside and self._tree.endings.ending_in(ending))):
            return named._replace(path=ending, is_outside=False)
        return tail

    def _has_top(self, path: str) -> bool:
        return self._tree.exists(path.partition("/")[0])


def _in_repository(named: NamedPath, folder: str, tree: Tree) -> NamedPath:
    """An absolute path stays outside."""
    if named.written != named.path and tree.exists(named.written):
        # What the repository holds under that very name is never taken apart.
        return NamedPath(named.written, named.written)
    if named.link.startswith("file://") and _NO_CHECKOUT.match(target := unquote(named.link)[7:]):
        return named._replace(path=target, is_outside=True)
    if named.link and (path := _link_target(named, folder, tree)):
        return named._replace(path=path, is_outside=False, slot=slot_in(path, tree.exists), variant="")
    if named.is_outside and tree.exists(posixpath.normpath(named.path).partition("/")[0] or "/"):
        return named._replace(path=posixpath.normpath(named.path), is_outside=False)
    if named.path.endswith("/...") and tree.exists(named.path[:-4]):
        # Go's way to name a directory with all that is in it.
        return named._replace(path=named.path[:-4], is_directory=True, slot="")
    is_one_slot = named.slot and "," not in named.slot
    return named._replace(slot=slot_in(named.path, tree.exists)) if is_one_slot else named


def _tail(named: NamedPath, folder: str, tree: Tree) -> NamedPath:
    """An outside path as one from the root, if its end runs into a directory of the repository."""
    path = named.path if "://" in named.path else posixpath.normpath(named.path)
    if path.startswith("../"):
        tail = posixpath.normpath(posixpath.join(folder, path))
        is_plain = tree.exists(tail) or (tree.is_directory(parent_of(tail)) and path.startswith("../../"))
    else:
        tail = likely_relative(path, tree.exists)
        is_from_root = path.count("/") == 1 and path.startswith("/") and not named.is_doubtful
        is_plain = is_from_root or (
            tree.exists(tail.partition("/")[0]) and not _NO_CHECKOUT.match(path.lstrip("@"))
        )
    return named._replace(path=tail, is_outside=False, slot=slot_in(tail, tree.exists)) if is_plain else named


def _without_alias(named: NamedPath) -> str:
    """What an import such as `@/ui/card.tsx`, or a path such as `/ui/card.tsx`, may be the end of."""
    if alias := _ALIAS.match(named.path):
        return named.path[alias.end() :]
    return named.path[1:] if named.path.startswith("/") and not named.is_doubtful else ""


def _link_target(named: NamedPath, folder: str, tree: Tree) -> str:
    """Empty if the link's text says more than its target does."""
    target = unquote(named.link)
    if "/" in named.path and tree.exists(named.path):
        return ""
    if "://" in target:
        # An address may lead anywhere, so it only gives its directory to the file that the text names.
        path = likely_relative(target, tree.exists)
    else:
        path = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        if path.startswith("..") or (target.startswith("/") and not tree.exists(path)):
            path = likely_relative(path, tree.exists)
        elif not target.startswith("../") and not tree.exists(path):
            path = posixpath.normpath(target)  # Written from the root, as if it were no link.
    if unquote(named.link) == named.written:
        return path
    is_fuller = path.endswith(f"/{named.path}") and ("/" not in named.path or tree.exists(parent_of(path)))
    return path if is_fuller or (tree.exists(path) and name_in(path) == name_in(named.path)) else ""
