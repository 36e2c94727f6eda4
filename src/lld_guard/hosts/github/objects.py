"""Reading trees, blobs and single files. A tree too large for GitHub to give whole is listed by folder."""

import base64
import hashlib
import posixpath
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from lld_guard.hosts.github.client import Client, required
from lld_guard.hosts.github.retries import StatusError
from lld_guard.hosts.protocol import Folder, HostError
from lld_guard.repo.proposal import Entry

FOLDERS_PER_QUERY = 100
SYMLINK_MODE = 0o120000
ENTRIES = "... on Tree { entries { name type mode oid object { ... on Blob { byteSize } } } }"
TEXT = "... on Blob { oid text }"
BLOBS_PER_QUERY = 50


def read_tree(client: Client, commit: str) -> dict[str, Entry]:
    def whole() -> dict[str, Entry] | None:
        listing = client.repo.get_git_tree(commit, recursive=True)
        if listing.truncated is not False:
            return None
        leaves = (each for each in listing.tree if each.type != "tree")
        return {e.path: _entry(e.type, int(required(e.mode), 8), e.sha, e.size) for e in leaves}

    leaves = client.read(f"list the tree of {commit}", "contents", whole)
    root = Folder(commit, "")
    return read_folders(client, [root])[root] if leaves is None else leaves


def read_folders(client: Client, folders: Collection[Folder]) -> dict[Folder, dict[str, Entry]]:
    names = {":".join(folder): folder for folder in folders}
    found = client.query_objects("list folders", list(names), FOLDERS_PER_QUERY, ENTRIES, _entries_of)
    return {names[name]: entries for name, entries in found}


def _entries_of(name: str, tree: Any) -> dict[str, Entry]:
    commit, _, path = name.partition(":")
    if tree is None and not path:
        # An unknown commit must not look like an empty one.
        raise HostError(f"GitHub does not know the commit {commit}")
    return {
        posixpath.join(path, e["name"]): _entry(e["type"], e["mode"], e["oid"], blob.get("byteSize"))
        for e in (tree or {}).get("entries", ())
        for blob in [e["object"] or {}]
    }


def _entry(kind: str, mode: int, sha: str, size: int | None) -> Entry:
    if kind != "blob":
        return Entry("folder" if kind == "tree" else "submodule", sha)
    return Entry("symlink" if mode == SYMLINK_MODE else "file", sha, size)


def read_blobs(client: Client, ids: Collection[str]) -> dict[str, bytes]:
    wanted = sorted(set(ids))
    found: dict[str, bytes] = {}
    if len(wanted) > 1:
        # GraphQL only saves requests. Whatever it fails to give, REST is asked for.
        with suppress(HostError):
            found.update(client.query_objects("read files", wanted, BLOBS_PER_QUERY, TEXT, _whole_text))
    return {sha: found[sha] if sha in found else _read_blob(client, sha) for sha in wanted}


def read_texts(client: Client, files: Collection[tuple[str, str]]) -> dict[tuple[str, str], bytes]:
    names, task = {":".join(file): file for file in files}, "read other pull requests' designs"
    found = client.query_objects(task, list(names), BLOBS_PER_QUERY, TEXT, _whole_text)
    return {names[name]: content for name, content in found}


def _whole_text(_: str, blob: Any) -> bytes | None:
    """GraphQL cuts long text, re-encodes some, and gives none for binary files."""
    match blob:
        case {"text": str(text), "oid": sha} if _has_id(content := text.encode(errors="replace"), sha):
            return content
    return None


def _read_blob(client: Client, sha: str) -> bytes:
    text = client.read(f"read blob {sha}", "contents", lambda: client.repo.get_git_blob(sha).content.encode())
    if (content := _decoded(text, sha)) is None:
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


def _decoded(text: str | bytes, sha: str) -> bytes | None:
    try:
        content = base64.b64decode(text)
    except ValueError:
        return None
    return content if _has_id(content, sha) else None


def _has_id(content: bytes, sha: str) -> bool:
    algorithm = "sha1" if len(sha) == 40 else "sha256"
    stored = b"blob %d\0" % len(content) + content
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest() == sha
