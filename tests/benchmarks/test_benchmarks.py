"""That the benchmarks measure what they claim to. Nothing here is timed."""

import json
import os
import sys

import pytest

from benchmarks import inputs
from benchmarks.measure import Command, side_by_side

needs_wait4 = pytest.mark.skipif(not hasattr(os, "wait4"), reason="the benchmarks run on Linux and macOS")


def test_the_designs_have_the_size_and_the_faults_that_are_claimed(tmp_path, monkeypatch, cli):
    root = inputs.repository(tmp_path / "repository", 200)
    folder = inputs.designs(root, "docs/lld", 1, 200, missing=50)
    monkeypatch.chdir(root)
    report = json.loads(cli("check", "--format", "json", folder).out)
    assert len([each for each in report["diagnostics"] if each["severity"] == "error"]) == 50
    assert (root / folder / "LLD-001.md").stat().st_size == pytest.approx(20_000, rel=0.05)


def test_the_plan_has_the_claims_and_the_faults_that_are_claimed(tmp_path, monkeypatch, cli):
    root = inputs.repository(tmp_path / "repository", 200)
    path = inputs.plan(root, "docs/plans", 400, 200)
    monkeypatch.chdir(root)
    report = json.loads(cli("check", "--format", "json", path).out)
    assert len(report["documents"][0]["rows"]) == 400
    assert [each["code"] for each in report["diagnostics"] if each["severity"] != "notice"] == [
        "path-missing"
    ] * 4


def test_source_paths_never_repeat():
    assert len({inputs.source_path(number) for number in range(30_000)}) == 30_000


def test_the_log_has_one_failure_at_its_end(tmp_path, cli):
    log = inputs.log(tmp_path / "ci.log", 1000)
    (failure,) = json.loads(cli("summarize", "--format", "json", log).out)["diagnostics"]
    assert failure["test"].endswith(inputs.LAST_FAILURE)


@needs_wait4
def test_a_program_that_did_not_do_its_work_is_not_measured(tmp_path):
    words = [sys.executable, "-S", "-c", "print('done')"]
    assert side_by_side([Command(words, tmp_path, 0, "done")], runs=1)[0].mebibytes > 1
    for wrong in (Command(words, tmp_path, 1, "done"), Command(words, tmp_path, 0, "150 LLDs")):
        with pytest.raises(SystemExit, match="did not do its work"):
            side_by_side([wrong], runs=1)
