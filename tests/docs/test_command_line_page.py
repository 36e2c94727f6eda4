import re
import shlex
from pathlib import Path

import pytest
import yaml

from lld_guard.cli.main import COMMANDS, build_parser
from lld_guard.errors import ExitCode
from lld_guard.findings import Fix
from lld_guard.report.formats import LOG_FORMATS
from lld_guard.report.json_format import to_json
from tests.support.reports import design_report, finding

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))
EXAMPLES = re.findall(r"lld-guard (.*)", "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)))


def first_cells(section):
    cells = re.findall(r"^\| (`.*?) \|", SECTIONS[section], re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`([^` ]+)[^`]*`", cell)}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_has_every_flag_documented_and_no_other(command, cli):
    help_text = cli(command, "--help").out
    flags = set(re.findall(r"^  (--[\w-]+)", help_text, re.MULTILINE))
    assert {name for name in first_cells(command) if name.startswith("--")} == flags


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_is_understood(example):
    words = shlex.split(example, comments=True)
    assert build_parser(words[0]).parse_args(words).handler.__module__ == f"lld_guard.cli.{words[0]}"


def test_every_exit_code_and_format_is_documented():
    assert re.findall(r"^\| (\d) \|", SECTIONS["Exit codes"], re.MULTILINE) == [
        str(c.value) for c in ExitCode
    ]
    assert set(LOG_FORMATS) <= first_cells("Formats")


def test_every_key_of_the_json_report_is_documented_and_no_other():
    report = to_json(design_report(finding(fix=Fix(1, 1, ()))))
    (diagnostic,), (document,) = report["diagnostics"], report["documents"]
    assert first_cells("The JSON report") == {*report, *diagnostic, "documents[].rows"}
    assert [
        key for key in (*document, *diagnostic["fix"]) if f"`{key}`" not in SECTIONS["The JSON report"]
    ] == []


def test_the_hook_on_the_page_runs_check(repo, cli):
    (example,) = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
    (wanted,) = yaml.safe_load(example)["repos"][0]["hooks"]
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    repo.write({"docs/lld/LLD-001.md": "No file list."})
    program, *words = hook["entry"].split()
    assert (hook["id"], program, cli(*words, *wanted["args"]).code) == (wanted["id"], "lld-guard", 1)
