"""Logs of whole jobs, and the invented output that goes into them."""

import re

import pytest

from tests.support.logs import FIXTURES

_WORDS = ["cart", "stock", "coupon", "invoice", "search", "profile", "ledger", "parcel", "refund"]
NOISE = "".join(f"visited the {one} of the {other}\n" for one in _WORDS for other in _WORDS)
"""More than `tail` shows, and no two lines alike."""


def job(*steps):
    """A GitHub job. Each step is its script, its output and its exit code."""
    lines = []
    for script, output, code in steps:
        lines += [f"##[group]Run {script}", script, "shell: /usr/bin/bash -e {0}", "##[endgroup]"]
        lines += output.splitlines() + [f"##[error]Process completed with exit code {code}."] * bool(code)
    lines += ["Post job cleanup.", "[command]/usr/bin/git version", "git version 2.51.0"]
    return "".join(f"2026-03-01T10:11:12.0197167Z {line}\n" for line in lines)


def invented(name):
    """The output and wanted texts of each case, which starts with `@@@ id | wanted | wanted`.

    `<noise>` stands for `NOISE`, and a line after `<repeat>` for sixty, with a count as `{n}`.
    """
    text = (FIXTURES / "invented" / f"{name}.cases").read_text("utf-8").replace("<noise>\n", NOISE)
    text = re.sub(r"<repeat>(.*\n)", lambda m: "".join(m[1].format(n=n) for n in range(15, 75)), text)
    cases = (case.split("\n", 1) for case in text.split("@@@ ")[1:])
    return [pytest.param(log, head.split(" | ")[1:], id=head.split(" | ")[0]) for head, log in cases]
