from pathlib import Path

import pytest
import yaml

from scripts import probe_github

WORKFLOW = yaml.safe_load((Path(__file__).parents[2] / ".github/workflows/probe.yml").read_text("utf-8"))


@pytest.fixture
def probe(github, tmp_path, capsys):
    """Runs it with the workflow's own permissions, and gives the exit code and the rows that do not hold."""

    def run(argument="1", **options):
        pull = github.open_pull({"a.md": "a\n"}, **options)
        limit = "The job has exceeded the maximum execution time of 1m0s"
        github.add_run(pull, id=1).add_job("slow", "sleep 300", "cancelled", annotations=[limit], minutes=1)
        code = probe_github.main([argument], github.environment(github.events.pull_request(pull), tmp_path))
        rows = [line for line in capsys.readouterr().out.splitlines() if line.startswith("| ")][1:]
        assert len(rows) == (len(probe_github.FACTS) if isinstance(code, int) else 0)
        return code, [row for row in rows if not row.endswith("| holds |")]

    github.permissions = dict(WORKFLOW["jobs"]["probe"]["permissions"])
    return run


def test_every_fact_holds_in_the_fake_and_nothing_but_verdicts_is_left(github, probe):
    assert probe("#1", fork="someone") == (0, [])
    pull = github.pulls[1]
    assert (pull.comments, pull.labels, set(github.store.refs())) == ([], [], {"heads/main", pull.ref})


def test_a_fact_that_cannot_be_tried_is_no_failure(probe):
    code, [row] = probe()
    assert (code, "not tried: the pull request is not from a fork" in row) == (0, True)


def test_wrong_facts_are_shown_and_the_others_still_tried(github, probe):
    github.permissions["issues"] = "write"
    github.fail("POST check-runs", 201, body={})
    github.fail("POST statuses", 404)
    code, rows = probe(fork="someone")
    assert (code, [row.split("**")[1] for row in rows]) == (1, ["wrong", "wrong", "failed"])
    assert [str(request) for request in github.sent("DELETE labels")] == ["DELETE labels/lld-guard-probe"]


@pytest.mark.parametrize(("argument", "message"), [("one", "Give the number"), ("7", "404")])
def test_a_bad_number(github, probe, argument, message):
    assert message in probe(argument)[0]
    assert github.writes == []
