"""A checkout, a replay and a pull request give the same answers about names and about a file's past."""

import random
import shutil

import pytest

from lld_guard.git.worktree import open_worktree
from lld_guard.hosts.github import archive
from lld_guard.hosts.local import LocalHost
from lld_guard.hosts.objects import Objects
from lld_guard.review.load.proposal import HostedProposal
from tests.support.fake_github.store import Submodule, Symlink

PLAN, OTHER_PLAN = "docs/plans/a.md", "docs/plans/b.md"
FILES = {
    "a.py": "def get_total():\r\n    return cart.PriceList(getter)+$dollar, é_accent, prefix_long\nat_end",
    "big.js": " " * (archive.CHUNK_BYTES - 4) + "acrossChunks " + "x" * 70_000 + "tail",
    "data.bin": b"\0\xffinBinary\0",
    "dossier é/" + "long" * 30 + ".go": "oddPath",
    ".gitattributes": "*.lock -diff\n",
    "uv.lock": "inLock",
    ".gitignore": "build/\n",
    "build/kept.c": "ignored",
    "docs/guide.md": "inGuide",
    "NOTES.RST": "inNotes",
    "link": Symlink("linkTarget"),
    "alias.py": Symlink("docs/guide.md"),
    "library": Submodule("1" * 40),
}
FOUND = "get_total PriceList dollar _accent prefix_long at_end acrossChunks inBinary oddPath inLock ignored"
ABSENT = "get total pricelist prefix across tail inGuide inNotes linkTarget library"
ANSWERS = dict.fromkeys(FOUND.split(), True) | dict.fromkeys(ABSENT.split(), False)
NO_WORDS = ["", "cart.PriceList", "$dollar", "a|b", "(", "é_accent", "x" * 201]


def hosted(host, sha):
    return HostedProposal(Objects(host), None, sha, None)


def clone(github, folder, *options):
    github.repo.git("config", "uploadpack.allowFilter", "true")
    github.repo.git("clone", "-q", *options, github.repo.path.as_uri(), str(folder))
    return folder


@pytest.fixture(params=["disk", "index", "replay", "github"])
def main(request, github, tmp_path):
    """Gives the fake's main branch as a proposal of each kind."""

    def open_main():
        if request.param in ("disk", "index"):
            return open_worktree(clone(github, tmp_path / "clone"), staged=request.param == "index")
        host = github.host() if request.param == "github" else LocalHost(github.repo.path, "main")
        return hosted(host, github.tip("main"))

    return open_main


def test_a_name_is_a_whole_word_in_any_file_but_a_document(github, main):
    github.commit(FILES)
    proposal = main()
    assert proposal.find_names([*ANSWERS, *NO_WORDS]) == ANSWERS
    assert proposal.find_names(NO_WORDS) == proposal.find_names([]) == {}


def test_names_are_found_outside_git(github, tmp_path):
    github.commit(FILES | {"node_modules/x.js": "total"})
    shutil.rmtree(clone(github, tmp_path / "clone") / ".git")
    assert open_worktree(tmp_path / "clone").find_names([*ANSWERS, *NO_WORDS]) == ANSWERS


def test_the_disk_counts_unless_the_index_is_checked(repo):
    repo.commit({"old.py": "old", ".gitignore": "*.log\n"})
    repo.write({"old.py": None, "new.py": "new", "new.md": "planned", "a.log": "logged"})
    names = ["old", "new", "planned", "logged"]
    nothing = dict.fromkeys(names, False)
    assert open_worktree(repo.path).find_names(names) == nothing | {"new": True}
    assert open_worktree(repo.path, staged=True).find_names(names) == nothing | {"old": True}


def test_a_huge_untracked_file_leaves_absent_names_unknown(repo, monkeypatch):
    repo.commit({"a.py": "seen"})
    repo.write({"dump.sql": "x" * 11})
    monkeypatch.setattr("lld_guard.git.worktree._MAX_UNTRACKED_BYTES", 10)
    assert open_worktree(repo.path).find_names(["seen", "absent"]) == {"seen": True}


def test_files_that_were_not_cloned_are_not_downloaded(github, tmp_path):
    tip = github.commit({"a.py": "seen", "far/b.py": "hidden"})
    root, names = clone(github, tmp_path / "clone", "--sparse", "--filter=blob:none"), ["seen", "hidden"]
    assert open_worktree(root).find_names(names) == {"seen": True}
    assert open_worktree(root, staged=True).find_names(names) == {}
    assert hosted(LocalHost(root, "main"), tip).find_names(names) == {}


def test_the_archive_is_fetched_once_and_only_for_a_name(github):
    tip = github.commit({"a.py": "one two"})
    proposal = hosted(github.host(), tip)
    assert (proposal.find_names([]), github.requests) == ({}, [])
    assert proposal.find_names(["one"]) | proposal.find_names(["three"]) == {"one": True, "three": False}
    assert [*map(str, github.requests)] == [
        f"GET {path}/{tip}" for path in ("git/trees", "tarball", "archive-host")
    ]


@pytest.mark.parametrize(("left_out", "absent"), [("tests", {}), ("docs", {"absent": False})])
def test_an_archive_without_some_code_shows_no_name_absent(github, left_out, absent):
    files = {
        "a.py": "seen",
        "tests/b.py": "",
        "docs/c.md": "",
        ".gitattributes": f"/{left_out} export-ignore",
    }
    assert (
        hosted(github.host(), github.commit(files)).find_names(["seen", "absent"]) == {"seen": True} | absent
    )


@pytest.mark.parametrize("limit", [("MAX_BYTES", 10_000), ("MAX_WORDS", 100)])
def test_past_a_limit_the_search_stops(github, monkeypatch, limit):
    monkeypatch.setattr(archive, *limit)
    tip = github.commit({"a.py": "seen", "b.py": " ".join(f"w{n}" for n in range(5000)), "c.py": "late"})
    assert hosted(github.host(), tip).find_names(["seen", "late", "absent"]) == {"seen": True}


def test_a_tree_too_large_to_list_shows_no_name_absent(github):
    github.max_tree_entries = 2
    tip = github.commit({"a/b/c.py": "seen"})
    assert hosted(github.host(), tip).find_names(["seen", "absent"]) == {"seen": True}


@pytest.mark.parametrize(
    ("match", "status"),
    [("tarball", 403), ("archive-host", 503), ("archive-host", None), ("archive-host", 200)],
)
def test_without_an_archive_no_name_is_known(github, match, status):
    github.fail(match, status, times=None)
    assert hosted(github.host(), github.commit({"a.py": "seen"})).find_names(["seen", "absent"]) == {}


@pytest.mark.parametrize("says_length", [False, True])
def test_a_download_that_breaks_off_keeps_what_it_found(github, says_length):
    tip = github.commit({"a.py": "seen", "b.bin": random.Random(1).randbytes(200_000)})
    hosted(github.host(), tip).find_names(["seen"])
    whole = github.requests[-1].reply
    github.fail(
        "archive-host",
        200,
        body=whole[:100_000],
        headers={"Content-Length": str(len(whole))} if says_length else {},
    )
    assert hosted(github.host(), tip).find_names(["seen", "absent"]) == {"seen": True}


def test_a_file_is_known_as_it_was_before_the_design(github, main):
    before = github.commit({"same.py": "1", "later.py": "2", "with plan.py": "3"})
    written = github.commit({PLAN: "a", "with plan.py": "4", "created.py": "5"})
    edited = github.commit({PLAN: "b", "later.py": "6", "newer.py": "7"})
    github.commit({OTHER_PLAN: "c"})
    commits = {
        (PLAN, "same.py"): before,
        (PLAN, "later.py"): before,
        (PLAN, "with plan.py"): before,
        (PLAN, "created.py"): written,
        (OTHER_PLAN, "later.py"): edited,
    }
    unknown = [(PLAN, "newer.py"), (PLAN, "two\nlines.py"), ("unmerged.md", "same.py")]
    assert main().blobs_when_written([*commits, *unknown]) == {
        file: github.store.find(commit, file[1]).sha for file, commit in commits.items()
    }
    assert len(github.requests) <= 2


def test_a_design_may_be_in_the_first_commit(github, main):
    file = ("README.md", "README.md")
    assert main().blobs_when_written([file]) == {file: github.store.find(github.tip("main"), "README.md").sha}


def test_the_start_of_a_much_edited_design_is_unknown(github, main):
    for number in range(100):
        github.commit({PLAN: str(number)})
    assert main().blobs_when_written([(PLAN, "README.md")]) == {}


def test_the_past_is_unknown_in_a_shallow_clone_and_in_an_outage(github, tmp_path):
    tip, files = github.commit({PLAN: "a"}), [(PLAN, "README.md")]
    github.fail("graphql", times=None)
    assert hosted(github.host(), tip).blobs_when_written(files) == {}
    assert open_worktree(clone(github, tmp_path / "clone", "--depth=1")).blobs_when_written(files) == {}
