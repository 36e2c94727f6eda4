"""The manual names everything that exists, and its examples work."""

import re

import pytest
import yaml

from lld_guard import api
from lld_guard.breaker.history import Reason
from lld_guard.hosts.github.events import EVENTS
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.review.decisions import DECISIONS, OPEN_TO_ALL
from lld_guard.starter.files import DEFAULT_ACTION
from tests.support.designs import SHOP
from tests.support.manual import ROOT, blocks, read
from tests.support.reports import LLD, design_report, finding

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))


def named(page, heading):
    """The first word of each code span in the first column of a section's tables."""
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", read(page), re.MULTILINE | re.DOTALL)[1]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`([^` ]+)[^`]*`", cell)}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_event_is_documented():
    events = read("docs/action.md").partition("## Events")[2].partition("\n## ")[0]
    assert [event for event in EVENTS if f"`{event}`" not in events] == []


def test_every_reason_and_command_is_documented():
    assert named("docs/breaker.md", "Why it opens") == set(Reason)
    assert named("docs/breaker.md", "Commands") == {*DECISIONS, *OPEN_TO_ALL}


def test_the_template_example_works():
    (override,) = blocks(read("docs/templates.md"), "jinja")
    pages = Pages({"comment.md.j2": override})
    comment = pages.comment(design_report(finding()), Context())
    assert (pages.problems, "/lld-guard help" in comment, f"Stuck on `{LLD}`?" in comment) == ((), True, True)


def test_the_api_is_documented_and_its_example_runs(repo):
    page = read("docs/python-api.md")
    assert [name for name in api.__all__ if f"`{name}" not in page] == []
    repo.commit(dict.fromkeys(SHOP, ""))
    (example,) = blocks(page, "python")
    exec(example, {})


def test_the_steps_that_summarise_a_log_work(bot):
    (steps,) = map(yaml.safe_load, blocks(read("docs/action.md"), "yaml"))
    assert (steps[1]["uses"], set(steps[1]["with"]) - set(ACTION["inputs"])) == (DEFAULT_ACTION, set())
    pull = bot.github.open_pull({"a.ts": "let a: number = 'a';\n"})
    log = {"test.log": "a.ts(1,5): error TS2322: Wrong type.\n"}
    run = bot.run(bot.github.events.pull_request(pull), log, **steps[1]["with"] | {"outcome": "failure"})
    assert (run.codes, bot.lineage()) == (["TS2322"], {})


def test_the_example_pattern_finds_a_failure(repo, cli):
    (settings,) = blocks(read("docs/tool-output.md"), "yaml")
    repo.write({".github/lld-guard.yml": settings})
    log = b"MIGRATION FAILED db/1.sql:3 no such table\na.ts(1,1): error TS2307: Cannot find module.\n"
    result = cli("summarize", stdin=log)
    assert ("db/1.sql:3" in result.out, "npm run codegen" in result.out) == (True, True)


def test_the_architecture_names_real_modules_and_every_folder():
    package = ROOT / "src/lld_guard"
    paths = set(re.findall(r"`([\w/]+(?:/|\.py))`", read("docs/architecture.md"))) - {"src/lld_guard/"}
    assert [path for path in paths if not (package / path).exists()] == []
    assert {f"{each.parent.name}/" for each in package.glob("*/__init__.py")} <= paths


def test_the_readme_s_workflow_is_the_one_that_init_writes():
    shown, written = (
        yaml.safe_load(blocks(read("README.md"), "yaml")[0]),
        yaml.safe_load(read("src/lld_guard/starter/lld-guard.yml")),
    )
    # YAML reads the key `on` as true.
    assert (shown["name"], shown[True]) == (written["name"], written[True])
    assert shown["jobs"]["design"]["permissions"] == written["jobs"]["design"]["permissions"]


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?ms)^(`{3,}).*?^\1$|`[^`\n]*`", "", page.read_text("utf-8"))
    for link in re.findall(r"(?:\]\(|src(?:set)?=\")(?!https?:)([^)\"]+)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    assert page.name == "README.md" or f"({page.relative_to(ROOT).as_posix()})" in read("README.md")
