"""Reading trees, blobs and single files. A tree too large for GitHub to give whole is listed by folder."""

import base64
import hashlib
import posixpath
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from lld_guard.hosts.github.client import Client, Query, required
from lld_guard.hosts.github.retries import StatusError
from lld_guard.hosts.protocol import Folder, HostError
from lld_guard.repo.proposal import Entry

FOLDERS_PER_QUERY = 100
SYMLINK_MODE = 0o120000
ENTRIES = "... on Tree { entries { name type mode oid object { ... on Blob { byteSize } } } }"
MAX_BLOBS_BY_REST = 1
BLOBS_PER_QUERY = 50


def read_tree(client: Client, commit: str) -> dict[str, Entry]:
    def whole() -> dict[str, Entry] | None:
        listing = client.repo.get_git_tree(commit, recursive=True)
        if listing.truncated is not False:
            return None
        return {
            e.path: _entry(e.type, int(required(e.mode), 8), e.sha, e.size)
            for e in listing.tree
            if e.type != "tree"
        }

    leaves = client.read(f"list the tree of {commit}", "contents", whole)
    root = Folder(commit, "")
    return read_folders(client, [root])[root] if leaves is None else leaves


def read_folders(client: Client, folders: Collection[Folder]) -> dict[Folder, dict[str, Entry]]:
    batches = client.query_in_batches(
        "list folders", list(dict.fromkeys(folders)), FOLDERS_PER_QUERY, _folders_query
    )
    return {folder: entries for batch in batches for folder, entries in batch.items()}


def _folders_query(folders: Sequence[Folder]) -> Query[dict[Folder, dict[str, Entry]]]:
    aliases = {f"f{index}": folder for index, folder in enumerate(folders)}
    return Query(
        " ".join(f"{alias}: object(expression: ${alias}) {{ {ENTRIES} }}" for alias in aliases),
        {alias: ("String", f"{folder.commit}:{folder.path}") for alias, folder in aliases.items()},
        lambda found: {folder: _entries_of(folder, found[alias]) for alias, folder in aliases.items()},
    )


def _entries_of(folder: Folder, tree: Any) -> dict[str, Entry]:
    if tree is None and not folder.path:
        # An unknown commit must not look like an empty one.
        raise HostError(f"GitHub does not know the commit {folder.commit}")
    return {
        posixpath.join(folder.path, e["name"]): _entry(
            e["type"], e["mode"], e["oid"], (e["object"] or {}).get("byteSize")
        )
        for e in (tree or {}).get("entries", ())
    }


def _entry(kind: str, mode: int, sha: str, size: int | None) -> Entry:
    if kind != "blob":
        return Entry("folder" if kind == "tree" else "submodule", sha)
    return Entry("symlink" if mode == SYMLINK_MODE else "file", sha, size)


def read_blobs(client: Client, ids: Collection[str]) -> dict[str, bytes]:
    wanted = sorted(set(ids))
    found: dict[str, bytes] = {}
    if len(wanted) > MAX_BLOBS_BY_REST:
        # GraphQL only saves requests. Whatever it fails to give, REST is asked for.
        with suppress(HostError):
            for batch in client.query_in_batches("read files", wanted, BLOBS_PER_QUERY, _blobs_query):
                found |= batch
    return {sha: found[sha] if sha in found else _read_blob(client, sha) for sha in wanted}


def _blobs_query(ids: Sequence[str]) -> Query[dict[str, bytes]]:
    aliases = {f"b{index}": sha for index, sha in enumerate(ids)}

    def intact(objects: Mapping[str, object]) -> dict[str, bytes]:
        """GraphQL cuts long text, re-encodes some, and gives none for binary files."""
        found = {}
        for alias, sha in aliases.items():
            match objects.get(alias):
                case {"text": str(text)} if _has_id(content := text.encode(errors="replace"), sha):
                    found[sha] = content
        return found

    fields = " ".join(f"{alias}: object(oid: ${alias}) {{ ... on Blob {{ text }} }}" for alias in aliases)
    return Query(fields, {alias: ("GitObjectID", sha) for alias, sha in aliases.items()}, intact)


def _read_blob(client: Client, sha: str) -> bytes:
    content = client.read(
        f"read blob {sha}", "contents", lambda: _decoded(client.repo.get_git_blob(sha).content, sha)
    )
    if content is None:
        raise HostError(f"GitHub sent content that does not match blob {sha}")
    return content


def read_file(client: Client, commit: str, path: str) -> bytes | None:
    if {"", ".", ".."} & set(path.split("/")):
        # No git path has such a part, and in a URL it would lead to another endpoint.
        return None
    try:
        file = client.read(f"read {path}", "contents", lambda: client.repo.get_contents(path, commit))
    except StatusError as error:
        # Only its words tell a missing commit from a missing file.
        if error.status == 404 and "No commit found" not in str(error):
            return None
        raise
    if isinstance(file, list) or file.type != "file":
        return None
    # Past 1 MB the answer holds no content.
    content = _decoded(file.content or "", file.sha)
    return _read_blob(client, file.sha) if content is None else content


def _decoded(text: str, sha: str) -> bytes | None:
    try:
        content = base64.b64decode(text)
    except ValueError:
        return None
    return content if _has_id(content, sha) else None


def _has_id(content: bytes, sha: str) -> bool:
    algorithm = "sha1" if len(sha) == 40 else "sha256"
    return (
        hashlib.new(algorithm, b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
        == sha
    )
