import re
import shlex
from dataclasses import fields

import pytest
import yaml

from lld_guard.cli.main import COMMANDS, build_parser
from lld_guard.errors import ExitCode
from lld_guard.findings import Waiver
from lld_guard.report.formats import LOG_FORMATS
from lld_guard.report.model import Resolved
from lld_guard.results import PlanItem
from tests.support.manual import blocks, read

PAGE = read("docs/command-line.md")
SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))
EXAMPLES = re.findall(r"lld-guard ([^|>\n]*)", re.sub(" # .*", "", "".join(blocks(PAGE, "sh"))))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_has_every_flag_documented_and_no_other(command, cli):
    flags = set(re.findall(r"^  (--[\w-]+)", cli(command, "--help").out, re.MULTILINE))
    section = PAGE.partition(f"### {command}\n")[2].partition("\n##")[0]
    assert set(re.findall(r"^\| `(--[\w-]+)", section, re.MULTILINE)) == flags


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_is_understood(example):
    words = shlex.split(example)
    assert build_parser(words[0]).parse_args(words).handler.__module__ == f"lld_guard.cli.{words[0]}"


def test_every_exit_code_and_format_is_documented():
    assert re.findall(r"^\| (\d) \|", SECTIONS["Exit codes"], re.MULTILINE) == [
        str(c.value) for c in ExitCode
    ]
    assert [name for name in LOG_FORMATS if f"`{name}`" not in SECTIONS["Formats"]] == []


@pytest.mark.parametrize("kind", [PlanItem, Resolved, Waiver])
def test_the_keys_that_the_sample_report_lacks_are_documented(kind):
    assert [each.name for each in fields(kind) if f"`{each.name}`" not in SECTIONS["The JSON report"]] == []


def test_the_hook_on_the_page_runs_check(repo, cli):
    (example,) = blocks(SECTIONS["As a pre-commit hook"], "yaml")
    (wanted,) = yaml.safe_load(example)["repos"][0]["hooks"]
    (hook,) = yaml.safe_load(read(".pre-commit-hooks.yaml"))
    repo.write({"docs/lld/LLD-001.md": "No file list."})
    repo.git("add", ".")
    program, *words = hook["entry"].split()
    assert (hook["id"], program, cli(*words, *wanted["args"]).code) == (wanted["id"], "lld-guard", 1)
