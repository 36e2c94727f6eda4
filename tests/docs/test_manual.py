"""The manual names everything that exists, and its examples work."""

import re
from pathlib import Path

import pytest
import yaml

from lld_guard import api
from lld_guard.breaker.history import Reason
from lld_guard.hosts.github.events import EVENTS
from lld_guard.report.pages import Pages
from lld_guard.report.view import Context
from lld_guard.review.commands.applying import OPEN_TO_ALL
from lld_guard.review.commands.decisions import DECISIONS
from lld_guard.starter.files import DEFAULT_ACTION
from tests.support.designs import SHOP
from tests.support.reports import LLD, design_report, finding

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))


def read(name):
    return (ROOT / name).read_text("utf-8")


def named(page, heading):
    """The first word of each code span in the first column of a section's tables."""
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", read(page), re.MULTILINE | re.DOTALL)[1]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`([^` ]+)[^`]*`", cell)}


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_input_output_and_event_is_documented():
    assert named("docs/action.md", "Inputs") == set(ACTION["inputs"])
    assert named("docs/action.md", "Outputs") == set(ACTION["outputs"])
    assert named("docs/action.md", "Events") >= set(EVENTS)


def test_every_reason_and_command_is_documented():
    assert named("docs/breaker.md", "Why it opens") == set(Reason)
    assert named("docs/breaker.md", "Commands") == {*DECISIONS, *OPEN_TO_ALL}


@pytest.mark.parametrize("template", sorted(ROOT.glob("templates/*.j2")), ids=lambda path: path.name)
def test_every_template_is_documented_with_its_blocks(template):
    names = re.findall(r"{% block (\w+)", template.read_text("utf-8"))
    (row,) = [
        line for line in read("docs/templates.md").split("\n") if line.startswith(f"| `{template.name}`")
    ]
    assert re.findall(r"`(\w+)`", row) == names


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


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_workflow_examples_use_real_inputs_and_outputs(page):
    for text in blocks(page.read_text("utf-8"), "yaml"):
        for job in yaml.safe_load(text).get("jobs", {}).values():
            (step,) = [step for step in job["steps"] if step.get("uses") == DEFAULT_ACTION]
            assert set(step.get("with", ())) <= set(ACTION["inputs"])
            assert set(re.findall(rf"steps\.{step.get('id')}\.outputs\.([\w-]+)", text)) <= set(
                ACTION["outputs"]
            )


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
    assert page.name == "README.md" or f"(docs/{page.name})" in read("README.md")
