import json
from dataclasses import replace

import pytest

from lld_guard.checker.catalogue import RULES
from lld_guard.findings import Fix, Waiver
from lld_guard.logs.results import LogResult
from lld_guard.report.formats import Style
from lld_guard.report.model import Report
from lld_guard.report.sarif_format import render
from tests.support.reports import design_report, finding


def run_of(report):
    log = json.loads(render(report, Style()))
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    return run


def test_a_finding_has_its_rule_place_fingerprint_and_fix():
    run = run_of(design_report(finding(guidance="See [x](y).", fix=Fix(7, 7, ("a", "b")))))
    artifact = {"uri": "docs/lld/LLD-012.md", "uriBaseId": "%SRCROOT%"}
    replacement = {"deletedRegion": {"startLine": 7, "endLine": 7}, "insertedContent": {"text": "a\nb"}}
    assert run["results"] == [
        {
            "ruleId": "path-missing",
            "level": "error",
            "message": {"text": "`a.py` is missing.\nSee \\[x\\](y)."},
            "partialFingerprints": {"lldGuard/v1": "f"},
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": 7}}}],
            "fixes": [{"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}],
        }
    ]


def test_a_fix_that_deletes_takes_the_line_end_too():
    (result,) = run_of(design_report(finding(fix=Fix(7, 7, ()))))["results"]
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {"deletedRegion": {"startLine": 7, "endLine": 8, "endColumn": 1}}
    ]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("docs/é 1#.md", "docs/%C3%A9%201%23.md"),
        ("a:b\udcff.md", "a%3Ab%FF.md"),
        ("/usr/lib/x.py", "file:///usr/lib/x.py"),
        ("C:/lib/x.py", "file:///C:/lib/x.py"),
    ],
)
def test_a_path_becomes_a_uri(path, uri):
    (result,) = run_of(design_report(finding(file=path, line=None)))["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == uri


def test_findings_from_a_log_keep_their_test_and_tool():
    findings = (finding(test="test_sum", tool="pytest", column=4), finding("notice", file=None))
    failure, notice = run_of(Report.of(LogResult(findings)))["results"]
    assert failure["locations"][0]["logicalLocations"][0]["fullyQualifiedName"] == "test_sum"
    assert failure["locations"][0]["physicalLocation"]["region"] == {"startLine": 7, "startColumn": 4}
    assert failure["properties"] == {"tool": "pytest"}
    assert notice["level"] == "note"


@pytest.mark.parametrize(("file", "uri"), [("a.md", "a.md"), (None, ".")])
def test_code_scanning_gets_a_place_and_a_line_for_every_result(file, uri):
    (result,) = run_of(design_report(finding(file=file, line=None, column=4)))["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]) == (uri, {"startLine": 1})


def test_every_rule_is_described():
    findings = (finding(), replace(finding(tool="ruff"), code="F401"))
    theirs, ours = run_of(Report.of(LogResult(findings)))["tool"]["driver"]["rules"]
    assert (ours["id"], ours["shortDescription"]["text"]) == (
        "path-missing",
        RULES["path-missing"].page.summary,
    )
    assert theirs["shortDescription"]["text"] == "`F401`, as reported by `ruff`."
    assert all(rule[key]["text"] for rule in (ours, theirs) for key in ("fullDescription", "help"))


def test_a_waived_finding_is_suppressed():
    report = design_report(finding(), waivers=[Waiver("path-missing", None, "generated", "test")])
    assert run_of(report)["results"][0]["suppressions"] == [
        {"kind": "external", "justification": "generated"}
    ]


def test_a_failure_to_check_does_not_look_like_a_pass():
    assert run_of(design_report())["results"] == []
    run = run_of(Report.failed("no base"))
    assert "results" not in run
    assert run["invocations"] == [
        {
            "executionSuccessful": False,
            "toolExecutionNotifications": [{"level": "error", "message": {"text": "no base"}}],
        }
    ]
