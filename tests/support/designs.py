"""Checking designs against a repository that is held in memory."""

import difflib
import hashlib
from dataclasses import dataclass, field

from lld_guard.checker.check import check_design
from lld_guard.config.settings import Settings
from lld_guard.lld.read.reading import read_design
from lld_guard.repo.proposal import Change, Entry, Removal, Unread, is_searched, verdicts, words_in

LLD = "docs/lld/LLD-041.md"
PLAN = "docs/plans/coupons.md"
SHOP = (
    "Makefile",
    "README.md",
    "docs/guide.md",
    "shop/__init__.py",
    "shop/cart.py",
    "shop/price_list.py",
    "shop/billing/invoice.py",
    "tests/test_cart.py",
    "tools/make-sample-data.py",
)
HEAD = "| File | Change Type | Description |\n|---|---|---|\n"
FIRST_ROW = 7
SECTIONS = "\n## Requirements\n\n## Test Scenarios\n\n## Risks\n\n## Definition of Done\n"


@dataclass
class MemoryProposal:
    """`before` and `after` map paths to contents. In `after`, None deletes.

    `when_written` has the contents that differed from `before` when the designs were written.
    """

    before: dict
    after: dict
    renames: dict = field(default_factory=dict)
    description: str = ""
    branch: str = ""
    moved_on_base: dict = field(default_factory=dict)
    when_written: dict = field(default_factory=dict)
    reads: list = field(default_factory=list)

    def __post_init__(self):
        self.base = {
            path: Entry(content.why if isinstance(content, Unread) else "file", _blob(content))
            for path, content in self.before.items()
        }
        self.changes = [self._change(path, content) for path, content in self.after.items()]

    def _change(self, path, content):
        if path in self.renames:
            return Change(path, "rename", self.renames[path])
        return Change(path, "delete" if content is None else "modify" if path in self.before else "add")

    def read(self, paths, max_bytes):
        self.reads.append(("read", list(paths)))
        return {path: _content((self.before | self.after).get(path), max_bytes) for path in paths}

    def read_base(self, paths, max_bytes):
        if paths:
            self.reads.append(("read_base", list(paths)))
        return {path: _content(self.before.get(path), max_bytes) for path in paths}

    def patches(self):
        def lines(content):
            return content.splitlines() if isinstance(content, str) else []

        old = {path: self.before.get(self.renames.get(path, path)) for path in self.after}
        diffs = {
            path: difflib.unified_diff(lines(old[path]), lines(new), lineterm="")
            for path, new in self.after.items()
        }
        patches = {path: "\n".join(list(diff)[2:]) for path, diff in diffs.items()}
        return {path: None if "\0" in patch else patch for path, patch in patches.items()}

    def removals(self, paths):
        return {
            old: Removal("a1b2c3d" * 5, "2026-01-02", new)
            for old, new in self.moved_on_base.items()
            if old in paths
        }

    def find_names(self, names):
        self.reads.append(("find_names", list(names)))
        head = self.before | self.after
        contents = [_content(head[path], 1 << 30) for path in head if is_searched(path)]
        words = {
            word for each in contents if isinstance(each, bytes) for part in words_in([each]) for word in part
        }
        return verdicts(names, words, is_whole=Unread("too-large") not in contents)

    def blobs_when_written(self, files):
        then = self.before | self.when_written
        return {
            (design, path): _blob(then[path])
            for design, path in files
            if design in self.before and then.get(path) is not None
        }

    def read_before(self, paths, max_bytes):
        self.reads.append(("read_before", list(paths)))
        return {path: _content(self.before.get(path), max_bytes) for path in paths}


def _blob(content):
    return hashlib.sha1(repr(content).encode()).hexdigest()


def _content(content, max_bytes):
    if content is None:
        return Unread("absent")
    content = content.encode() if isinstance(content, str) else content
    return Unread("too-large") if isinstance(content, bytes) and len(content) > max_bytes else content


class PartlyListedProposal(MemoryProposal):
    """Its base is too large to list: at first only the root is known. `budget` is in folders."""

    budget = 1000

    def __post_init__(self):
        super().__post_init__()
        self._whole, self.base = self.base, {"": Entry("folder")}
        self._list("")

    def list_folders(self, folders):
        self.reads.append(("list_folders", list(folders)))
        for folder in list(folders)[: self.budget]:
            if self.base.get(folder) == Entry("folder"):
                self._list(folder)

    def _list(self, folder):
        del self.base[folder]
        start = f"{folder}/".lstrip("/")
        for path, entry in self._whole.items():
            if path.startswith(start):
                name, slash, _ = path.removeprefix(start).partition("/")
                self.base[start + name] = Entry("folder") if slash else entry


def row(path, change="Modify", note="Why"):
    return f"| `{path}` | {change} | {note} |"


def with_list(body, heading="## Files Changed"):
    return f"# 41 - Coupons\n\n{heading}\n\n{body}\n{SECTIONS}"


def lld(*rows):
    """A clean design, whose first row is on line FIRST_ROW."""
    return with_list(HEAD + "\n".join(rows))


def check(document, *, tree=SHOP, settings=None, path=LLD, also=None, **options):
    base = tree if isinstance(tree, dict) else dict.fromkeys(tree, "")
    proposal = MemoryProposal(base, {path: document} | (also or {}))
    return check_design(proposal, Settings.model_validate(settings or {}), **options)


def check_plan(body, **options):
    """`body` starts on line 3."""
    return check(f"# Coupons\n\n{body}\n", **{"path": PLAN, "named": [options.get("path", PLAN)], **options})


def claims(body):
    """What the forms read, as "change path". A stated one starts with `~`, and has `?` if it must exist."""
    return [_told(claim) for claim in read_design(f"# Coupons\n\n{body}\n".encode()).rows]


def _told(claim):
    is_stated = claim.strength == "stated"
    source = f"{claim.renamed_from.path} > " if claim.renamed_from else ""
    path = claim.named.path + "/" * claim.is_directory if claim.named else "nothing"
    told = f"{claim.change or 'untyped'} {source}{path}"
    return f"~{told}{'?' * claim.must_exist}" if is_stated else told


def faults(result):
    """Each error and warning, as (code, subject)."""
    return [(finding.code, finding.subject) for finding in result.findings if finding.severity != "notice"]


def codes(result):
    return [finding.code for finding in result.findings]


def errors(result):
    return [finding for finding in result.findings if finding.severity == "error"]


def rows(result):
    """Each row as (path, change), with a slash after a directory."""
    return [(r.path and r.path + "/" * r.is_directory, r.change) for r in result.documents[0].rows]


def found(code, text, *rows, files=None, **options):
    """One rule's findings on a clean design with `text` at its end. `files` gives or fills some of SHOP."""
    document = f"{lld(*rows or [row('shop/cart.py')])}\n## Steps\n\n{text}\n"
    result = check(document, tree=dict.fromkeys(SHOP, "") | (files or {}), **options)
    return [finding for finding in result.findings if finding.code == code]
