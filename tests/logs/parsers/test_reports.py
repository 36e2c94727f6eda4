"""JUnit XML, SARIF and other JSON."""

import json

import pytest

from lld_guard.errors import CouldNotCheckError
from lld_guard.logs.input.reading import BLOCK
from tests.support.logs import brief, errors, fixture, result

CASE = (
    '<testcase classname="Cart" name="adds" file="spec/cart.rb" line="4"><failure message="no"/></testcase>'
)
TSC = "a.ts(1,1): error TS1: after\n"


def sarif(*results, rules=()):
    return json.dumps(
        {"version": "2.1.0", "runs": [{"results": results, "tool": {"driver": {"rules": rules}}}]}
    )


def test_junit_without_a_stack_uses_the_attributes_and_later_output_still_counts():
    found = errors(f"<testsuite>{CASE}</testsuite>\n{TSC}")
    assert [(f.file, f.line, f.test, f.message) for f in found] == [
        ("spec/cart.rb", 4, "Cart > adds", "no"),
        ("a.ts", 1, None, "after"),
    ]


def test_junit_of_a_passing_run_passes_whatever_its_tests_printed():
    log = '<testsuite><testcase name="a">'
    log += "<system-err>\nError: x\n</system-err></testcase></testsuite>"
    assert result(log, name="junit.xml").findings == ()


def test_junit_may_hold_colour_codes_and_a_huge_stack():
    body = "&#27;[31mError: red&#27;[0m\n" + "noise\n" * 60_000 + "    at f (src/a.js:3:1)\n"
    log = f'<testsuite><testcase name="a"><error>{body}</error></testcase></testsuite>'
    assert brief(log) == [("src/a.js", 3, "Error", "red")]


def test_entities_are_never_expanded():
    log = '<?xml version="1.0"?><!DOCTYPE t [<!ENTITY a "boom">]><testsuite name="&a;"/>'
    with pytest.raises(CouldNotCheckError, match="undefined entity"):
        result(log)


@pytest.mark.parametrize(
    ("log", "reason"),
    [
        ("<testsuites><testsuite>", "XML is cut off"),
        ("<testsuites></testsuite>", "XML is malformed"),
        ("<testsuite>" + "<a>" * 200, "nested too deeply"),
        ('<testsuite name="' + "x" * 4_300_000, "more than 4 MB"),
        ('[{"filePath":"a.js","messages":[', "cut off or malformed"),
        ('{"runs": [', "JSON is cut off"),
        ('{"runs": [] "a": 1}', "',' is missing"),
        ('{"runs": [], "a": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_report_never_passes(log, reason):
    with pytest.raises(CouldNotCheckError, match=reason):
        result(log)
    assert [error.code for error in errors(log, failed=True)] == ["step-failed"]


@pytest.mark.parametrize(("name", "tool"), [("a.xml", None), ("a.sarif", None), ("log", "junit")])
@pytest.mark.parametrize("log", ["", "<html></html>"])
def test_a_file_that_should_be_a_report_must_be_one(name, tool, log):
    with pytest.raises(CouldNotCheckError, match=r"empty|no report"):
        result(log, name=name, tool=tool)


def test_an_empty_json_list_passes():
    assert result("[]\n", name="eslint.json").findings == ()


@pytest.mark.parametrize(
    ("name", "size"), [("junit-pytest", 3000), ("sarif-ruff", 9000), ("eslint-json", 2000)]
)
def test_a_cut_off_report_keeps_its_first_failures_and_says_so(name, size):
    whole = fixture(name)
    cut = result(whole[:size])
    assert cut.findings and set(cut.findings) < set(result(whole).findings)
    assert "could not be read in full" in cut.notes[0]


def test_sarif_levels_templates_and_suppressions():
    rule = {
        "id": "R1",
        "defaultConfiguration": {"level": "error"},
        "messageStrings": {"m": {"text": "{0} leaks"}},
    }
    place = {"physicalLocation": {"artifactLocation": {"uri": "a%20b.c"}, "region": {"startLine": 2}}}
    log = sarif(
        {"ruleIndex": 0, "message": {"id": "m", "arguments": ["fd"]}, "locations": [place]},
        {"ruleId": "R2", "message": {"text": "default"}},
        {"ruleId": "R1", "level": "note", "message": {"text": "aside"}},
        {"ruleId": "R1", "suppressions": [{"kind": "inSource"}]},
        {"ruleId": "R1", "kind": "pass"},
        rules=[rule],
    )
    assert [(f.severity, f.code, f.file, f.message) for f in result(log).findings] == [
        ("notice", "R1", None, "aside"),
        ("error", "R1", "a b.c", "fd leaks"),
        ("warning", "R2", None, "default"),
    ]


def test_json_of_another_shape_is_no_crash():
    assert errors('{"runs": [{"results": null, "tool": 3, "x": {"a": 1}}, {"results": [1, "a", []]}]}') == []


def test_json_that_spans_blocks():
    results = [
        {"ruleId": "R", "level": "error", "message": {"text": f"{n} " + "x" * 300}} for n in range(900)
    ]
    log = sarif(*results)
    assert len(log) > 2 * BLOCK
    assert len(errors(f"{log}\n{TSC}")) == 901


def test_eslint_json_that_another_program_rewrote():
    files = json.loads(fixture("eslint-json"), parse_int=float)
    assert errors(json.dumps(files, sort_keys=True, indent=2)) == errors(fixture("eslint-json"))


def test_a_json_report_without_a_parser_still_fails():
    assert [error.code for error in errors('{"stats": {"unexpected": 2}}')] == ["step-failed"]


def test_a_line_of_json_that_is_cut_off_is_never_a_pass():
    with pytest.raises(CouldNotCheckError, match="cut off"):
        result('{"reason":"compiler-message","message":{"rendered":"err\n')


def test_jests_json_gives_a_syntax_error_without_the_advice_before_it():
    said = "  ● Test suite failed to run\n\n    Jest encountered an unexpected token\n\n    Details:\n\n"
    said += "    SyntaxError: /github/workspace/a.test.js: Unexpected token (2:8)\n"
    suite = {"name": "/github/workspace/a.test.js", "status": "failed", "message": said}
    log = json.dumps({"numFailedTestSuites": 1, "testResults": [suite]})
    assert brief(log) == [("a.test.js", 2, "SyntaxError", "a.test.js: Unexpected token (2:8)")]
