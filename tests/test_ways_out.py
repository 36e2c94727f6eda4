"""A secret in a design, a source file or a commit is in nothing that we print."""

import pytest

from lld_guard.findings import Finding, Fix, Severity
from lld_guard.report.formats import FORMATS
from lld_guard.report.model import Report
from lld_guard.results import DesignResult
from lld_guard.wording import shorten

SOURCE = 'def connect(host: str, password: str = "sunshine99", max_tokens: int = 4096):\n    pass\n'
PLAN = """# Plan

- Modify: `shop/ghost.py` (Password: `x7Kq2mZp9`)

```python
from shop.db import connect

connect("db", port=1)
```
"""


@pytest.mark.parametrize("form", FORMATS)
def test_a_quoted_signature_and_a_row(repo, cli, form):
    repo.commit({"shop/db.py": SOURCE, ".github/lld-guard.yml": "rules: {call-mismatch: error}\n"})
    repo.write({"docs/plans/p.md": PLAN})
    printed = cli("check", "--format", form).out
    assert "max_tokens: int=4096" in printed
    assert "shop/ghost.py" in printed
    assert "sunshine99" not in printed
    assert "x7Kq2mZp9" not in printed


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_subject_of_a_replayed_commit(repo, cli, form):
    repo.commit()
    repo.commit({"a": ""}, "Set DB_PASSWORD=hunter2abc for staging")
    printed = cli("replay", "HEAD~1..HEAD", "--format", form).out
    assert "for staging" in printed
    assert "hunter2abc" not in printed


def test_the_message_of_an_error(repo, cli):
    assert cli("summarize", "password=hunter2abc").err == "lld-guard: cannot read password=[redacted]: " + (
        "No such file or directory\n"
    )


def test_every_field_of_a_result():
    secret = "password=hunter2abc"
    finding = Finding("a", Severity.ERROR, "", "", candidates=(secret,), fix=Fix(1, 1, (secret,)))
    report = Report.of(DesignResult(findings=(finding,), silenced=(finding,)))
    assert "hunter2abc" not in repr(report)
    assert report.findings[0].fix is None


@pytest.mark.parametrize("limit", range(12, 44, 8))
def test_what_is_left_of_a_text_that_was_cut(limit):
    assert "ghp_" not in shorten(f"saw ghp_{'a1' * 18} in the logs", limit)
