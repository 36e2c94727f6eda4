"""No setting of git's changes what we read."""

from lld_guard.git import changes
from lld_guard.git import commands as git
from lld_guard.git.history import GitHistory
from lld_guard.git.searching import find_removals

SETTINGS = {
    "color.diff": "always",
    "color.ui": "always",
    "column.ui": "always",
    "core.abbrev": "4",
    "core.bigFileThreshold": "1",
    "core.pager": "false",
    "core.quotePath": "false",
    "diff.algorithm": "patience",
    "diff.autoRefreshIndex": "false",
    "diff.context": "0",
    "diff.external": "false",
    "diff.ignoreSubmodules": "all",
    "diff.indentHeuristic": "false",
    "diff.mnemonicPrefix": "true",
    "diff.noprefix": "true",
    "diff.orderFile": "absent",
    "diff.relative": "true",
    "diff.renameLimit": "1",
    "diff.renames": "copies",
    "diff.suppressBlankEmpty": "true",
    "format.pretty": "fuller",
    "i18n.commitEncoding": "UTF-16",
    "i18n.logOutputEncoding": "UTF-16",
    "log.abbrevCommit": "true",
    "log.date": "relative",
    "log.decorate": "full",
    "log.diffMerges": "separate",
    "log.follow": "true",
    "log.showRoot": "false",
    "log.showSignature": "true",
    "notes.displayRef": "refs/notes/*",
    "status.showUntrackedFiles": "no",
}
VARIABLES = {"GIT_DIFF_OPTS": "-u0", "GIT_GLOB_PATHSPECS": "1", "GIT_ICASE_PATHSPECS": "1"}


def text(word, last=""):
    return "".join(f"{word} {number}\n\n" for number in range(20)) + last


def all_that_we_read(repo, cli, first, last):
    history = GitHistory(repo.path)
    return {
        "log": list(history.log(last)),
        "commit": history.commit(last),
        "patches": history.changes(first, last),
        "on disk": changes.on_disk(repo.path, first),
        "in index": changes.in_index(repo.path, first),
        "removals": find_removals(repo.path, [last], ["shop/a.py", "shop/gone.py"]),
        "last changed": git.last_changed(repo.path, ["shop"], 10),
        "branches": git.branches(repo.path),
        "check": cli("check", "--format", "json"),
        "replay": cli("replay", f"{first}..{last}"),
    }


def test_the_users_settings_change_nothing(repo, cli, monkeypatch):
    first = repo.commit({f"shop/{name}.py": text(name) for name in ("a", "b", "é", "gone", "kept")})
    repo.git("switch", "-qc", "work")
    moved = {"shop/a.py": None, "shop/c.py": text("a", "x"), "shop/b.py": None, "shop/d.py": text("b", "x")}
    plan = {"docs/plans/p.md": "# Plan\n\n- Modify: `shop/ghost.py`\n"}
    last = repo.commit(moved | plan | {"shop/é.py": text("é", "x"), "shop/gone.py": None}, "Déplacer")
    repo.git("notes", "add", "-m", "A note")
    repo.write({"shop/kept.py": None, "shop/new.py": text("kept")})
    usual = all_that_we_read(repo, cli, first, last)
    assert (usual["check"].code, usual["removals"]["shop/a.py"].new_path) == (1, "shop/c.py")

    for name, value in SETTINGS.items():
        repo.git("config", name, value)
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    assert all_that_we_read(repo, cli, first, last) == usual
