"""Reads and writes a real repository's loose objects and refs, so that a request rarely costs a process."""

import hashlib
import re
import subprocess
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

FOLDER, FILE, SYMLINK, SUBMODULE = "40000", "100644", "120000", "160000"
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}
# Keyed by tree ids, so it holds for every repository and every test.
DIFFS = {}


class Symlink(NamedTuple):
    target: str


class Submodule(NamedTuple):
    sha: str


class Node(NamedTuple):
    mode: str
    sha: str


@dataclass(frozen=True)
class Commit:
    sha: str
    tree: str
    parents: tuple
    message: str
    time: int


def iso(time):
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Store:
    def __init__(self, repo):
        self.repo = repo
        self.folder = repo.path / ".git"
        self._objects = {}
        self._commits = {}

    def read(self, sha):
        """The kind and content of an object; (None, b"") if there is none."""
        if sha not in self._objects:
            path = self.folder / "objects" / sha[:2] / sha[2:]
            if len(sha) != 40 or not path.is_file():
                return None, b""
            header, _, content = zlib.decompress(path.read_bytes()).partition(b"\0")
            self._objects[sha] = header.split()[0].decode(), content
        return self._objects[sha]

    def write(self, kind, content):
        raw = f"{kind} {len(content)}\0".encode() + content
        sha = hashlib.sha1(raw).hexdigest()
        if self.read(sha)[0] is None:
            path = self.folder / "objects" / sha[:2] / sha[2:]
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(zlib.compress(raw, 1))
            self._objects[sha] = kind, content
        return sha

    def ref(self, name):
        path = self.folder / "refs" / name
        return path.read_text().strip() if path.is_file() else None

    def set_ref(self, name, sha):
        path = self.folder / "refs" / name
        if sha is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(f"{sha}\n".encode())

    def refs(self):
        root = self.folder / "refs"
        names = (path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
        return {name: self.ref(name) for name in names}

    def resolve(self, name):
        """The commit that a SHA, its start or a branch names, or None."""
        if self.read(name)[0] == "commit":
            return name
        if re.fullmatch("[0-9a-f]{7,39}", name):
            return next(
                (name[:2] + path.name for path in self.folder.glob(f"objects/{name[:2]}/{name[2:]}*")), None
            )
        return self.ref("heads/" + name.removeprefix("refs/").removeprefix("heads/"))

    def commit(self, sha):
        if sha not in self._commits:
            head, _, message = self.read(sha)[1].decode().partition("\n\n")
            fields = [line.split(" ", 1) for line in head.splitlines()]
            parents = tuple(value for key, value in fields if key == "parent")
            time = int(dict(fields)["committer"].split()[-2])
            self._commits[sha] = Commit(sha, fields[0][1], parents, message.rstrip("\n"), time)
        return self._commits[sha]

    def write_commit(self, tree, parents, message, time):
        lines = [f"tree {tree}", *(f"parent {parent}" for parent in parents)]
        lines += [f"{role} Test <test@example.com> {time} +0000" for role in ("author", "committer")]
        return self.write("commit", "\n".join([*lines, "", message, ""]).encode())

    def history(self, sha):
        """The commit and its ancestors, newest first."""
        found, pending = {}, [sha]
        while pending:
            if (sha := pending.pop(0)) not in found:
                found[sha] = self.commit(sha)
                pending += found[sha].parents
        return sorted(found.values(), key=lambda commit: -commit.time)

    def merge_base(self, one, other):
        ancestors = set(self.history(one))
        return next((commit.sha for commit in self.history(other) if commit in ancestors), None)

    def children(self, tree):
        content, nodes, start = self.read(tree)[1] if tree else b"", {}, 0
        while start < len(content):
            end = content.index(b"\0", start)
            mode, name = content[start:end].decode().split(" ", 1)
            start = end + 21
            nodes[name] = Node(mode, content[end + 1 : start].hex())
        return nodes

    def walk(self, tree, prefix=""):
        for name, node in self.children(tree).items():
            yield prefix + name, node
            if node.mode == FOLDER:
                yield from self.walk(node.sha, f"{prefix}{name}/")

    def leaves(self, commit):
        return {path: node for path, node in self.walk(self.commit(commit).tree) if node.mode != FOLDER}

    def find(self, commit, path):
        node = Node(FOLDER, self.commit(commit).tree)
        for name in path.split("/"):
            node = self.children(node.sha).get(name) if node and node.mode == FOLDER else None
        return node

    def write_tree(self, base, files):
        nodes, below = self.children(base), {}
        for path, content in files.items():
            name, _, rest = path.partition("/")
            if rest:
                below.setdefault(name, {})[rest] = content
            elif content is None:
                del nodes[name]
            else:
                nodes[name] = self._leaf(content)
        for name, inner in below.items():
            old = nodes.pop(name, None)
            sha = self.write_tree(old.sha if old and old.mode == FOLDER else None, inner)
            if self.read(sha)[1]:
                nodes[name] = Node(FOLDER, sha)
        ordered = sorted(nodes.items(), key=lambda item: (item[0] + "/" * (item[1].mode == FOLDER)).encode())
        entries = (f"{node.mode} {name}\0".encode() + bytes.fromhex(node.sha) for name, node in ordered)
        return self.write("tree", b"".join(entries))

    def _leaf(self, content):
        match content:
            case Node():
                return content
            case Submodule(sha):
                return Node(SUBMODULE, sha)
            case Symlink(target):
                return Node(SYMLINK, self.write("blob", target.encode()))
        return Node(FILE, self.write("blob", content.encode() if isinstance(content, str) else content))

    def diff(self, old, new):
        """GitHub's list of files between two commits, by real git. `old` is None before a root commit."""
        trees = self.commit(old).tree if old else self.write("tree", b""), self.commit(new).tree
        if trees not in DIFFS:
            command = ["git", "diff-tree", "-r", "-M", "-z", "--raw", "--patch", *trees]
            output = subprocess.run(command, cwd=self.repo.path, capture_output=True, check=True).stdout
            DIFFS[trees] = list(_diff_entries(output.decode(errors="replace")))
        return DIFFS[trees]


def _diff_entries(output):
    raw, _, text = output.partition("\0\0")
    fields = iter(raw.split("\0") if raw else ())
    patches = iter(text.split("\ndiff --git "))
    for record in fields:
        *_, sha, status = record.split()
        entry = {"sha": sha, "status": STATUSES[status[0]]}
        if status[0] == "R":
            entry["previous_filename"] = next(fields)
        entry["filename"] = next(fields)
        _, marker, hunks = next(patches).partition("\n@@")
        if status == "T":
            next(patches)  # git shows a change of type as a deletion and an addition
        elif marker:
            entry["patch"] = "@@" + hunks.removesuffix("\n")
        yield entry
