"""Questions put to git. No shell is involved, and paths travel separated by NUL."""

import os
import re
import subprocess
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lld_guard.errors import CouldNotCheckError, UsageError
from lld_guard.findings import quote
from lld_guard.repo.proposal import ChangeKind, Entry, EntryKind

# English messages, since we read one; paths that are never patterns; no lock that would block the user's git.
_ENVIRONMENT = {"LC_ALL": "C", "GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}
_ENVIRONMENT |= {"GIT_GLOB_PATHSPECS": "0", "GIT_ICASE_PATHSPECS": "0", "GIT_DIFF_OPTS": ""}
# Git's own defaults, for each setting that would change what our commands print.
_DEFAULTS = (
    "color.ui=false core.bigFileThreshold=512m diff.indentHeuristic=true diff.orderFile=/dev/null "
    "diff.renameLimit=1000 diff.suppressBlankEmpty=false i18n.logOutputEncoding=UTF-8 log.follow=false "
    "log.showRoot=true log.showSignature=false"
)
_GIT = ("git", *(word for setting in _DEFAULTS.split() for word in ("-c", setting)))
_ENTRY_KINDS: dict[str, EntryKind] = {"120000": "symlink", "160000": "submodule"}
_CHANGE_KINDS: dict[str, ChangeKind] = {"A": "add", "D": "delete", "R": "rename"}


class GitError(CouldNotCheckError):
    """Git is missing, or could not answer."""


class Difference(NamedTuple):
    """A record of git's raw diff format."""

    path: str
    kind: ChangeKind
    old_path: str | None
    entry_kind: EntryKind
    old_blob: str
    blob: str


def run(
    root: Path,
    *words: str,
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    may_find_nothing: bool = False,
) -> bytes:
    """What git prints. Look-ups exit with 1 when they find nothing, which `may_find_nothing` allows."""
    try:
        done = subprocess.run(
            [*_GIT, *words],
            cwd=root,
            input=stdin,
            capture_output=True,
            env={**_inherited(root), **_ENVIRONMENT, **(environment or {})},
        )
    except OSError as error:
        if not root.is_dir():
            raise GitError(f"the directory {quote(str(root))} does not exist") from error
        raise GitError(f"git could not be run ({error.strerror}); install it, or add it to PATH") from error
    if done.returncode and not (may_find_nothing and done.returncode == 1):
        said = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise GitError(f"git failed in {quote(str(root))}: {said or f'exit code {done.returncode}'}")
    return done.stdout


def _inherited(folder: Path) -> dict[str, str]:
    """Our environment, without the variables that would mislead a git that runs in `folder`."""
    variables = dict(os.environ)
    if variables.get("GIT_DIR") and "GIT_WORK_TREE" in variables:
        variables |= {name: str(Path(variables[name]).absolute()) for name in ("GIT_DIR", "GIT_WORK_TREE")}
    elif "GIT_DIR" in variables and _is_in_checkout(folder):
        # Hooks in a linked worktree get this one alone, and git then takes any folder for the top.
        del variables["GIT_DIR"]
    return variables


def _is_in_checkout(folder: Path) -> bool:
    folder = folder.absolute()
    return any((each / ".git").exists() for each in (folder, *folder.parents))


def decode(output: bytes) -> str:
    """Git keeps paths as bytes, which need not be UTF-8."""
    return output.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def from_disk(name: str) -> str:
    """The name as git would give it, whatever the locale."""
    return decode(os.fsencode(name))


def to_disk(name: str) -> str:
    return os.fsdecode(encode(name))


def _line(root: Path, *words: str) -> str:
    return decode(run(root, *words, may_find_nothing=True)).removesuffix("\n")


def _records(output: bytes) -> list[str]:
    return decode(output).split("\0")[:-1]


def find_root(start: Path) -> Path | None:
    """The top of the checkout that holds the directory `start`; None outside git."""
    try:
        return Path(os.fsdecode(run(start, "rev-parse", "--show-toplevel").removesuffix(b"\n")))
    except GitError as error:
        # A checkout that git cannot read must not be taken for a plain directory.
        if start.is_dir() and ("not a git repository (or any" in str(error) or not _is_in_checkout(start)):
            return None
        raise


def git_directory(root: Path) -> Path:
    """Where git keeps this checkout's own state. A linked worktree has its own."""
    return Path(os.fsdecode(run(root, "rev-parse", "--absolute-git-dir").removesuffix(b"\n")))


def tracked_files(root: Path) -> list[str]:
    # A path in conflict is listed once for each side.
    return list(dict.fromkeys(_records(run(root, "ls-files", "-z"))))


def untracked_files(root: Path) -> list[str]:
    """Those that are not ignored. A repository inside this one counts as one path."""
    listed = _records(run(root, "ls-files", "-z", "--others", "--exclude-standard"))
    return [path.removesuffix("/") for path in listed]


def ignored(root: Path, paths: Collection[str]) -> list[str]:
    """Those of `paths` that are untracked and ignored."""
    return _records(run(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *paths))


def current_branch(root: Path) -> str:
    """Empty when HEAD is detached."""
    return _line(root, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")


def remotes(root: Path) -> list[str]:
    return _line(root, "remote").split()


def branches(root: Path) -> dict[str, str]:
    """The short name of each local and remote branch, by its ref. `origin/HEAD` gives what it points to."""
    layout = "--format=%(refname) %(symref:short) %(refname:short)"
    listing = _line(root, "for-each-ref", layout, "refs/heads", "refs/remotes")
    return {ref: short for ref, short, *_ in map(str.split, listing.splitlines())}


def find_commit(root: Path, revision: str) -> str | None:
    if not revision or revision.startswith(("-", "^")) or "\0" in revision:
        raise UsageError(f"{quote(revision)} is not a revision; name a branch, a tag or a commit")
    return _line(root, "rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}") or None


def resolve(root: Path, revision: str) -> str:
    """The SHA of the commit that a branch, tag or other revision names."""
    if sha := find_commit(root, revision):
        return sha
    hint = "check its spelling, or fetch it"
    if find_commit(root, remote := f"origin/{revision}"):
        hint = f"did you mean {quote(remote)}?"
    raise GitError(f"the revision {quote(revision)} does not exist in this repository; {hint}")


def merge_base(root: Path, first: str, second: str) -> str | None:
    """Of two SHAs; None if they share no history, or a shallow clone lacks it."""
    return first if first == second else _line(root, "merge-base", first, second) or None


def recorded_parents(root: Path, sha: str) -> list[str]:
    """Those that the commit itself names, whether or not this clone has them."""
    header = _line(root, "cat-file", "commit", sha).partition("\n\n")[0]
    return [line.removeprefix("parent ") for line in header.splitlines() if line.startswith("parent ")]


def is_sparse(root: Path) -> bool:
    return _line(root, "config", "--type=bool", "core.sparseCheckout") == "true"


def is_partial(root: Path) -> bool:
    """Whether git downloads files only when it needs them, one at a time."""
    return bool(_line(root, "config", "--get-regexp", r"^remote\..*\.promisor$", "true"))


def is_shallow(root: Path) -> bool:
    return _line(root, "rev-parse", "--is-shallow-repository") == "true"


def empty_tree(root: Path) -> str:
    """What to compare with before the first commit."""
    return _line(root, "hash-object", "-t", "tree", "--stdin")


def tree(root: Path, sha: str) -> dict[str, Entry]:
    """Without sizes, which would cost a look-up, and in a partial clone a download, for every file."""
    entries = {}
    for record in _records(run(root, "ls-tree", "-r", "-z", "--full-tree", sha)):
        about, _, path = record.partition("\t")
        mode, _, blob = about.split(" ")
        entries[path] = Entry(_ENTRY_KINDS.get(mode, "file"), blob)
    return entries


def index(root: Path, *, only_left_out: bool = False) -> dict[str, Entry]:
    """The staged files, or only those among them that a sparse checkout keeps off the disk."""
    entries = {}
    for record in _records(run(root, "ls-files", "-z", "--stage", "-t")):
        about, _, path = record.partition("\t")
        tag, mode, blob, _ = about.split(" ")
        if tag == "S" or not only_left_out:
            entries[path] = Entry(_ENTRY_KINDS.get(mode, "file"), blob)
    return entries


def conflicted_files(root: Path) -> list[str]:
    records = _records(run(root, "ls-files", "-z", "--unmerged"))
    return list(dict.fromkeys(record.partition("\t")[2] for record in records))


def differences(root: Path, *words: str, environment: Mapping[str, str] | None = None) -> list[Difference]:
    """Runs one of git's diff commands, which `words` must give with `--raw` and `-z`."""
    return list(_differences(run(root, *words, environment=environment)))


def tree_differences(root: Path, *words: str) -> list[Difference]:
    return differences(root, "diff-tree", "-r", "--raw", "-z", "--root", "--no-commit-id", *words)


def patches(
    root: Path, words: Sequence[str], paths: Sequence[str] = (), environment: Mapping[str, str] | None = None
) -> dict[str, str | None]:
    """The hunks of each file in the diff that `words` ask for. None if it is binary, or git lacks it."""
    # A change of type, or a conflict, would not have exactly one section.
    options = ("--raw", "-z", "-p", "-U3", "-M", "--diff-filter=ADMR", "--no-ext-diff", "--no-textconv")
    command, found = (*words, *options, "--diff-algorithm=myers", "--"), dict[str, str | None]()
    try:
        output = run(root, *command, *paths, environment=environment)
    except GitError:
        # A clone may have left its largest files out, and one of them must not cost the whole diff.
        listed = differences(
            root, *words, "--raw", "-z", "--no-abbrev", "--no-renames", environment=environment
        )
        ids = {blob for each in listed for blob in (each.old_blob, each.blob) if blob.strip("0")}
        lacking = set(re.findall(r"(\w+) missing", _cat_file(root, "--batch-check", ids).decode()))
        found = {each.path: None for each in listed if lacking & {each.old_blob, each.blob}}
        rest = (f":(exclude,literal){to_disk(path)}" for path in found)
        output = run(root, *command, *rest, environment={**(environment or {}), "GIT_LITERAL_PATHSPECS": "0"})
    listing, _, text = output.partition(b"\0\0")
    sections = text.decode(errors="replace").removesuffix("\n").split("\ndiff --git ")
    for each, section in zip(_differences(listing + b"\0"), sections, strict=False) if text else ():
        header, at, hunks = section.partition("\n@@ ")
        found[each.path] = None if "\nBinary files " in header else at[1:] + hunks
    return found


def _differences(listing: bytes) -> Iterator[Difference]:
    records = iter(_records(listing))
    for about in records:
        _, mode, old_blob, blob, status = about.split(" ")
        kind = _CHANGE_KINDS.get(status[0], "modify")
        old_path = next(records) if kind == "rename" else None
        yield Difference(next(records), kind, old_path, _ENTRY_KINDS.get(mode, "file"), old_blob, blob)


def blob_sizes(root: Path, ids: Collection[str]) -> dict[str, int]:
    listing = _cat_file(root, "--batch-check", ids)
    return dict(_blob_header(line) for line in listing.splitlines())


def blobs(root: Path, ids: Collection[str]) -> dict[str, bytes]:
    output = _cat_file(root, "--batch", ids)
    contents, position = {}, 0
    while position < len(output):
        start = output.index(b"\n", position) + 1
        blob, size = _blob_header(output[position:start])
        contents[blob] = output[start : start + size]
        position = start + size + 1
    return contents


def _cat_file(root: Path, mode: str, ids: Collection[str]) -> bytes:
    request = "".join(f"{blob}\n" for blob in set(ids))
    return run(root, "cat-file", mode, "--buffer", stdin=request.encode()) if ids else b""


def _blob_header(line: bytes) -> tuple[str, int]:
    blob, *_, size = line.decode().split()
    if not size.isdigit():
        raise GitError(f"the object {blob} is missing from this repository; `git fsck` may say why")
    return blob, int(size)


def last_changed(root: Path, folders: Collection[str], commits: int) -> list[str]:
    """The files below `folders` that their newest `commits` wrote, the newest first."""
    words = ("log", f"-{commits}", "--format=", "--name-only", "--no-renames", "-z", "--", *folders)
    return list(dict.fromkeys(_records(run(root, *words))))


def commits_between(root: Path, base: str, head: str) -> list[str]:
    """Oldest first, without those that a merge brought in."""
    span = f"{resolve(root, base)}..{resolve(root, head)}"
    return decode(run(root, "rev-list", "--first-parent", "--reverse", span, "--")).split()
