import os
import subprocess
import sys

import pytest

from lld_guard import __version__
from lld_guard.cli import explain, output
from lld_guard.cli.main import COMMANDS


def test_version(cli):
    assert cli("--version").out == f"lld-guard {__version__}\n"


@pytest.mark.parametrize("words", [[], *([command, "--help"] for command in COMMANDS)])
def test_help_has_examples(cli, words):
    result = cli(*words)
    assert (result.code, "examples:" in result.out) == (0, True)


def test_an_unknown_command_is_bad_usage(cli):
    assert cli("chek").code == 2


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [
        (KeyboardInterrupt(), 130, ""),
        (PermissionError("no entry"), 4, "no entry"),
        (KeyError("x"), 4, "This is a bug"),
    ],
)
def test_no_ending_is_a_traceback(cli, monkeypatch, error, code, words):
    def fail(arguments):
        raise error

    monkeypatch.delenv("LLD_GUARD_DEBUG")
    monkeypatch.setattr(explain, "run", fail)
    result = cli("explain")
    assert (result.code, words in result.err, "Traceback" in result.err) == (code, True, False)


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "lld_guard", "explain"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_command_imports_only_what_it_needs(repo):
    script = "import sys; from lld_guard.cli.main import main; main(['check']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "lld_guard.cli.check" in modules
    assert {"github", "requests", "jinja2", "yaml", "tqdm", "lld_guard.logs.summary"}.isdisjoint(modules)


@pytest.mark.parametrize(
    ("variables", "colour"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_is_for_terminals_that_want_it(capsys, monkeypatch, variables, colour):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for name, value in ({"TERM": "xterm"} | variables).items():
        monkeypatch.setenv(name, value)
    assert output.wants_colour() is colour


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_only_on_a_terminal(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(output, "_SECONDS_BEFORE_PROGRESS", 0)
    with output.progress(4, "LLD") as show:
        show(2)
    assert ("/4" in capsys.readouterr().err) == is_terminal
