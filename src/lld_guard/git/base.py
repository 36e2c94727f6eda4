"""Finds the branch that a checkout's change is against, or says why it cannot be known."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from lld_guard.findings import quote
from lld_guard.git import commands as git

MAIN_BRANCHES = ("main", "master", "trunk")
DEVELOPMENT_BRANCHES = ("develop", "development", "dev")
# Where GitHub Actions and GitLab CI name the branch that a pull request goes to.
_TARGET_VARIABLES = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
_FETCH_HISTORY = "Fetch the history (`git fetch --unshallow`, or `fetch-depth: 0` in a workflow)"
_FETCH_BRANCH = (
    "Fetch it (`git fetch origin BRANCH:refs/remotes/origin/BRANCH`, or `fetch-depth: 0` in a workflow), "
    "and name it with `--base origin/BRANCH`."
)


@dataclass(frozen=True, slots=True)
class Base:
    name: str
    tip: str | None
    """None before the first commit."""
    fork_point: str | None
    note: str = ""
    why_unknown: str = ""
    """Set when `HEAD` only stands in for the real base, so that committed changes are not seen."""


def find_base(root: Path, named: str | None) -> Base:
    head = git.find_commit(root, "HEAD")
    if named is not None:
        return _compared(root, named, head)
    branches = _Branches(root)
    at_head = Base("HEAD", head, head)
    target = next(filter(None, map(os.environ.get, _TARGET_VARIABLES)), "")
    name = branches.first_of(target) or _usual(root, branches, head) or _only_other(root, branches, head)
    if name is None:
        return replace(at_head, why_unknown=_why_none(root, branches) if head else "")
    base = _compared(root, name, head)
    if head and base.note and git.is_shallow(root):
        why = f"this clone is too shallow to show where `HEAD` left {quote(name)}. {_FETCH_HISTORY}."
        return replace(at_head, why_unknown=why)
    return base


class _Branches:
    """The local and remote branches, each under the name that git takes for it, such as `origin/main`."""

    def __init__(self, root: Path) -> None:
        self.current = git.current_branch(root)
        self.remotes = git.remotes(root)
        self._refs = git.branches(root)
        self._prefixes = [f"refs/remotes/{remote}/" for remote in dict.fromkeys(["origin", *self.remotes])]
        self._prefixes.append("refs/heads/")
        self.has_fetched = any(ref.startswith("refs/remotes/") for ref in self._refs)

    def first_of(self, *names: str) -> str | None:
        """As a remote last had it, since a local copy may be stale or ahead."""
        wanted = (prefix + name for prefix in self._prefixes for name in names)
        return next((self._refs[ref] for ref in wanted if ref in self._refs), None)

    @property
    def others(self) -> list[str]:
        """Plain names, without the current branch and its copies on remotes."""
        names = {ref.removeprefix(p) for p in self._prefixes for ref in self._refs if ref.startswith(p)}
        return sorted(names - {self.current, "HEAD"})


def _usual(root: Path, branches: _Branches, head: str | None) -> str | None:
    default = branches.first_of("HEAD", *MAIN_BRANCHES)
    development = branches.first_of(*DEVELOPMENT_BRANCHES)
    if head is None or branches.current in MAIN_BRANCHES + DEVELOPMENT_BRANCHES:
        return default or development
    if default and default == branches.first_of(branches.current) and git.is_shallow(root):
        # A clone of one branch can name that branch as the remote's default.
        default = branches.first_of(*MAIN_BRANCHES)
    if not (default and development):
        return default or development
    # With both, as in Git Flow, a branch goes back to the one that it left last.
    left_default = git.merge_base(root, git.resolve(root, default), head)
    left_development = git.merge_base(root, git.resolve(root, development), head)
    if left_default and left_development and left_default != left_development:
        return development if _leads_to(root, left_default, left_development) else default
    return default


def _only_other(root: Path, branches: _Branches, head: str | None) -> str | None:
    """A base of any name, if there is no other candidate and this branch grew from its tip."""
    name = branches.first_of(*branches.others) if len(branches.others) == 1 else None
    if not (name and head):
        return None
    tip = git.resolve(root, name)
    # CI detaches `HEAD` at the tip of the very branch that it checks.
    is_own = tip == head and not branches.current
    return name if not is_own and _leads_to(root, tip, head) else None


def _leads_to(root: Path, earlier: str, later: str) -> bool:
    return git.merge_base(root, earlier, later) == earlier


def _why_none(root: Path, branches: _Branches) -> str:
    """Empty for a lone branch with nothing to fetch, whose base really is `HEAD`."""
    if (others := branches.others) and not git.is_shallow(root):
        example = quote(f"--base {branches.first_of(others[0])}")
        return f"no branch here has a usual name for a base. Name the base, as in {example}."
    if branches.remotes and (branches.has_fetched or git.is_shallow(root) or not branches.current):
        clone = "shallow clone" if git.is_shallow(root) else "clone"
        return f"this {clone} lacks the base branch. {_FETCH_BRANCH}"
    return ""


def _compared(root: Path, name: str, head: str | None) -> Base:
    tip = git.resolve(root, name)
    if head and (fork_point := git.merge_base(root, tip, head)):
        return Base(name, tip, fork_point)
    # A shallow clone hides a commit's parents from `merge-base`, as it does those of a pull request's merge.
    if head and tip in git.recorded_parents(root, head):
        return Base(name, tip, tip)
    note = (
        f"{quote(name)} and `HEAD` share no history in this clone, "
        "so everything that differs between them counts as changed."
    )
    return Base(name, tip, tip, f"{note} {_FETCH_HISTORY}." if git.is_shallow(root) else note)
