import json
import os
import stat
import subprocess
import sys

import pytest

LLD = "docs/lld/LLD-012.md"
GOOD = "| `tools/sync_users.py` | Modify |"
MISSING = "| `vendor/quartz.py` | Modify |"


def design(*rows, title="# 12 - Sync users"):
    return "\n".join([title, "", "## Files Changed", "", "| File | Change Type |", "|---|---|", *rows, ""])


@pytest.fixture
def project(repo):
    repo.commit({"tools/sync_users.py": "", "tools/export.py": "", "tests/test_export.py": ""})
    repo.git("switch", "-qc", "feature")
    return repo


@pytest.fixture
def check(cli):
    """Gives the exit code, the documents, and the codes of the errors."""

    def run(*words):
        result = cli("check", "--format", "json", *words)
        report = json.loads(result.out)
        errors = [each["code"] for each in report["diagnostics"] if each["severity"] == "error"]
        return result.code, [document["path"] for document in report["documents"]], errors

    return run


def test_an_error_is_printed_with_its_line_and_the_path_that_was_meant(project, cli):
    project.write({LLD: design("| `scripts/sync_users.py` | Modify |")})
    result = cli("check")
    first, source, fix = result.out.splitlines()[:3]
    assert (result.code, result.err) == (1, "")
    assert first.startswith(f"[ERROR] {LLD}:7: ")
    assert source == "    7: | `scripts/sync_users.py` | Modify |"
    assert "`tools/sync_users.py`" in fix


def test_of_ten_errors_five_are_printed(project, cli):
    project.write({LLD: design(*(f"| `vendor/quartz{number}.py` | Modify |" for number in range(10)))})
    printed = cli("check").out
    assert printed.count("[ERROR]") == 5
    assert "and 5 more" in printed
    assert cli("check", "--all").out.count("[ERROR]") == 10


def test_without_a_path_only_changed_llds_are_checked(repo, check):
    repo.commit({"tools/sync_users.py": "", "docs/lld/LLD-001.md": design(MISSING, title="# 1 - Old")})
    repo.git("switch", "-qc", "feature")
    repo.commit({LLD: design(GOOD)})
    repo.write({"plans/next.lld.md": design(GOOD), "notes.md": "Not a design."})
    assert check() == (0, [LLD, "plans/next.lld.md"], [])
    assert check("--base", "HEAD") == (0, ["plans/next.lld.md"], [])


def test_an_old_error_blocks_only_when_the_file_is_named(repo, check):
    repo.commit({"tools/export.py": "", LLD: design(MISSING)})
    repo.write({LLD: None, "docs/lld/done/LLD-012.md": design(MISSING) + "\nDone.\n"})
    assert check() == (0, ["docs/lld/done/LLD-012.md"], [])
    assert check("docs/lld/done/LLD-012.md")[::2] == (1, ["path-missing"])


def test_a_path_exists_if_the_base_tip_has_it_or_the_change_adds_it(project, check):
    project.git("switch", "-q", "main")
    project.commit({"tools/later.py": ""})
    project.git("switch", "-q", "feature")
    rows = ("| `tools/later.py` | Modify |", "| `tools/mine.py` | Modify |")
    project.write({LLD: design(*rows), "tools/mine.py": ""})
    assert check() == (0, [LLD], [])


def test_nothing_to_check_says_what_was_looked_for(project, cli):
    project.write({LLD: design(MISSING)})
    changed, under = cli("check", "--base", project.commit()), cli("check", "tools")
    assert (changed.code, under.code) == (0, 0)
    assert "the default `paths`" in changed.out
    assert "has changed since" in changed.out
    assert under.out.endswith("Skipped: no design to check.\n")


def test_a_directory_means_the_llds_under_it_from_wherever_it_is_named(project, check, monkeypatch):
    others = {"docs/lld/README.md": "Index", "docs/lld-old/LLD-012.md": design(MISSING)}
    project.commit({LLD: design(GOOD), **others})
    monkeypatch.chdir(project.path / "docs")
    assert check("lld") == check("lld/", "lld/LLD-012.md") == check(project.path / LLD) == (0, [LLD], [])
    assert sorted(check("..")[1]) == ["docs/lld-old/LLD-012.md", LLD]


def test_a_named_file_is_checked_whatever_its_name_or_place(project, check, tmp_path):
    project.write({".gitignore": "*.txt\n", "é, draft.txt": design(MISSING)})
    (tmp_path / "draft.md").write_text(design(GOOD))
    assert check("é, draft.txt") == (1, ["é, draft.txt"], ["path-missing"])
    assert check(tmp_path / "draft.md") == (0, [(tmp_path / "draft.md").as_posix()], [])


def test_from_outside_any_repository_the_path_decides_which(project, check, tmp_path, monkeypatch):
    project.write({LLD: design(GOOD)})
    monkeypatch.chdir(tmp_path)
    assert check(f"repo/{LLD}") == check("repo") == (0, [LLD], [])


def test_outside_git_every_lld_is_checked_against_the_directory(check, tmp_path, monkeypatch):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/sync_users.py").touch()
    (tmp_path / "LLD-012.md").write_text(design(GOOD, MISSING))
    monkeypatch.chdir(tmp_path)
    assert check() == check("LLD-012.md") == (1, ["LLD-012.md"], ["path-missing"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gone.md"], "`gone.md` does not exist"),
        (["--implements", "gone.md"], "`gone.md` does not exist"),
        (["--base", "gone"], "`gone` does not exist"),
        ([".."], "is not part of"),
    ],
)
def test_what_cannot_be_checked_never_passes(project, cli, words, cause):
    result = cli("check", "--format", "json", *words)
    assert (result.code, json.loads(result.out)["status"]) == (4, "error")
    assert cause in result.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--base=--all"], "not a revision"),
        (["--config", "gone.yml"], "cannot read the settings file"),
        (["--profile", "strct"], "`strict`"),
        (["--profile", "strct", "tools"], "`strict`"),
        (["--implements", "tools"], "takes a design"),
    ],
)
def test_bad_usage_is_named(project, cli, words, cause):
    result = cli("check", *words)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_settings_and_profile_reach_the_rules(project, check):
    project.write({LLD: design(GOOD, MISSING), "lax.yml": "rules: {path-missing: warning}"})
    assert (check()[0], check("--config", "lax.yml")[0]) == (1, 0)
    project.write({".github/lld-guard.yml": "rules: {path-missing: off}"})
    assert check()[0] == 0
    assert "section-missing" in check("--profile", "strict")[2]


def test_implements_compares_the_changes_with_the_plan(repo, cli):
    repo.commit({"tools/sync_users.py": "", "tools/export.py": "", LLD: design(GOOD)})
    repo.write({"tools/export.py": "changed = True\n"})
    report = json.loads(cli("check", "--implements", LLD, "--format", "json").out)
    outcomes = {item["path"]: item["outcome"] for item in report["plan"]}
    assert outcomes == {"tools/sync_users.py": "unmade", "tools/export.py": "unplanned"}


def test_tracking_opens_the_breaker_and_reset_closes_it(project, cli):
    project.write({LLD: design(MISSING)})
    assert [cli("check", "--track").code for _ in range(3)] == [1, 1, 3]
    assert cli("check", "--track", "--reset").code == 1


def test_fix_changes_only_what_is_wrong_and_only_once(project, cli):
    def saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    added = "| `tools/jobs/nightly.py` | Add |"
    project.write({LLD: saved(design(added, MISSING, title="# 21 - Sync users"))})
    path = project.path / LLD
    path.chmod(0o640)
    mode = stat.S_IMODE(path.stat().st_mode)

    result = cli("check", "--fix")

    assert path.read_bytes() == saved(design("| `tools/jobs/` | Add (Directory) |", added, MISSING))
    assert (stat.S_IMODE(path.stat().st_mode), list(path.parent.iterdir())) == (mode, [path])
    assert f"Fixed 2 findings in `{LLD}`" in result.out
    assert (result.code, result.out.count("[ERROR]")) == (1, 1)
    before = path.stat()
    assert "Fixed" not in cli("check", "--fix").out
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_fix_that_cannot_be_saved_leaves_the_file_whole(project, cli, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    text = design(GOOD, title="# 21 - Sync users")
    project.write({LLD: text})
    monkeypatch.setattr(os, "fsync", full)
    result = cli("check", "--fix")
    assert (result.code, (project.path / LLD).read_text()) == (4, text)
    assert "which is unchanged: No space left" in result.err
    assert list((project.path / "docs/lld").iterdir()) == [project.path / LLD]


def test_a_process_in_an_ascii_locale_reads_any_name_and_loads_no_more_than_it_needs(project):
    project.write({"docs/lld/résumé.md": design(MISSING)})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    words = [sys.executable, "-X", "importtime", "-m", "lld_guard", "check"]
    done = subprocess.run(words, env={**os.environ, **ascii_only}, capture_output=True)
    assert done.stdout.decode().startswith("[ERROR] docs/lld/résumé.md:7:")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "markdown_it" in imported
    assert not imported & {"github", "requests", "jinja2", "yaml", "tqdm"}


def test_settings_that_the_base_branch_lacks_apply_with_a_note(project, cli):
    project.write({LLD: design(MISSING), ".github/lld-guard.yml": "rules: {path-missing: warning}"})
    result = cli("check")
    assert result.code == 0
    assert "base branch's" in result.out
