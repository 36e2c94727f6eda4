import os
import stat

import pytest

from lld_guard.files import write_atomically

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes but read-only")


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_mode_and_nothing_is_left_beside_it(tmp_path, mode):
    path = tmp_path / "plan.md"
    path.write_bytes(b"old")
    path.chmod(mode)
    write_atomically(path, b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", mode)
    assert list(tmp_path.iterdir()) == [path]


def test_a_new_file_is_made_as_any_other_in_its_folder(tmp_path, monkeypatch):
    """On Windows, a file keeps the permissions of the folder that it was made in."""
    beside = []
    monkeypatch.setattr(os, "fsync", lambda _: beside.extend(map(os.path.isfile, tmp_path.iterdir())))
    write_atomically(tmp_path / "ours", b"")
    (tmp_path / "plain").touch()
    assert beside == [True]
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_failed_write_leaves_only_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError("No space left on device")

    path = tmp_path / "plan.md"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("docs/plans/p.md", "# Plan\n\n- Modify: `shop/Cart.py`\n", ("check", "--fix")),
        (".claude/settings.json", "{}\n", ("init", "--agent", "claude")),
    ],
)
def test_a_read_only_file_is_refused(repo, cli, name, text, words):
    repo.commit({"shop/cart.py": ""})
    repo.write({name: text})
    (repo.path / name).chmod(0o444)
    result = cli(*words)
    assert (result.code, (repo.path / name).read_text()) == (4, text)
    assert "the file is read-only" in result.err
    assert name.rpartition("/")[2] in result.err
