"""Imports are most of the time that one design takes, so a new one must be a decision."""

import json
import re
import subprocess
import sys

PACKAGES = {"bracex", "markdown_it", "mdurl", "rapidfuzz", "lld_guard"}
LIST_THEM = """
import sys
before = set(sys.modules)
from lld_guard.cli.entry import main
code = main()
print(code, *(set(sys.modules) - before), file=sys.stderr)
"""


def test_a_plain_plan_imports_only_what_it_needs(repo):
    repo.commit({"shop/cart.py": "", "docs/plans/coupons.md": "- Modify: `shop/basket.py`"})
    command = [sys.executable, "-c", LIST_THEM, "check", "docs/plans"]
    code, *modules = subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stderr.split()
    packages = {name.partition(".")[0] for name in modules if not name.startswith("_")}
    assert code == "1"
    assert {
        name for name in packages - sys.stdlib_module_names if not re.search("mypyc|cython", name)
    } == PACKAGES
    ours = {name.split(".")[1] for name in modules if name.startswith("lld_guard.")}
    assert ours.isdisjoint(
        {"action", "agents", "hosts", "lineage", "review", "starter", "state", "stats", "work"}
    )


def test_a_stop_that_sends_the_agent_back_needs_no_pydantic(repo):
    repo.commit({"shop/cart.py": "", ".github/lld-guard.yml": "# Settings\n\n# lineage: branch\n"})
    repo.write({"docs/plans/coupons.md": "- Modify: `shop/basket.py`"})
    event = json.dumps({"hook_event_name": "Stop", "session_id": "one", "cwd": str(repo.path)})
    command = [sys.executable, "-c", LIST_THEM, "hook", "claude"]
    done = subprocess.run(command, cwd=repo.path, input=event, capture_output=True, text=True)
    modules = done.stderr.split()
    assert ("shop/basket.py" in done.stdout, "lld_guard" in modules, "pydantic" in modules) == (
        True,
        True,
        False,
    )


def test_a_sound_plan_needs_no_advice(repo):
    repo.commit({"shop/cart.py": "", "docs/plans/coupons.md": "- Modify: `shop/cart.py`"})
    command = [sys.executable, "-c", LIST_THEM, "check", "docs/plans"]
    code, *modules = subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stderr.split()
    assert (code, [name for name in modules if "advice" in name or "rapidfuzz" in name]) == ("0", [])
