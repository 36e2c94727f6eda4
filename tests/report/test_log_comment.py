import json

from lld_guard.report import json_format
from lld_guard.report.formats import Style
from lld_guard.report.model import Report
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from tests.support.jobs import job
from tests.support.logs import result

TSC = "src/a.ts(4,1): error TS2304: Cannot find name 'x'.\n"
FULL_DISK = "cp: No space left on device"


def comment(log):
    return Pages().comment(Report.of(result(log)), Context("ci"))


def test_an_outage_asks_for_another_run_and_no_change():
    log = job(("./ci", FULL_DISK, 1))
    for_people, for_agents = comment(log).split("Prompt for a coding agent")
    assert "Do not change the code: run the job again, or tell a maintainer." in for_people
    assert "Do not change the code" in for_agents
    assert "Fix the cause" not in for_agents
    (diagnostic,) = json.loads(json_format.render(Report.of(result(log)), Style()))["diagnostics"]
    assert diagnostic["category"] == "infrastructure"


def test_one_error_of_the_code_makes_it_the_authors():
    assert "The infrastructure failed" not in comment(job(("tsc", TSC, 2), ("./ci", FULL_DISK, 1)))


def test_the_comment_has_all_that_the_terminal_shows():
    steps = job(("./lint", "the logo is too wide", 1), ("tsc", f"{TSC}Error: the theme is missing", 2))
    text = comment(steps.replace("##[group]Run tsc", "##[title]Types\n##[group]Run tsc"))
    assert "1 error in `Types`" in text
    assert "The step ran `tsc`." in text
    assert "the logo is too wide" in text
    assert text.count("Error: the theme is missing") == 2


def test_a_long_excerpt_keeps_its_end():
    lines = "".join(f"error: the page {name * 150} is missing\n" for name in "ghijklmnop")
    assert "left the stage" in comment(job(("./ci", f"{lines}left the stage", 1))).split("Prompt for")[0]


def test_the_places_of_one_error_are_set_apart():
    assert "`src/a.ts:4:1`, `src/b.ts:4:1`" in comment(TSC + TSC.replace("a.ts", "b.ts"))


def test_the_headline_says_that_no_test_ran():
    assert "Passed, but no test ran" in comment("===== 13 skipped in 0.1s =====\n")
