"""A small repository, and an agent's pushes to it: a bad draft, a loop, a trick, the fix, a false tick."""

import os
from collections.abc import Mapping
from pathlib import Path

from lld_guard.git import commands as git
from lld_guard.hosts.local import LocalHost
from lld_guard.review.replay import Push, replay

LLD = "docs/lld/LLD-041.md"
_BASE = {
    ".github/lld-guard.yml": 'breaker:\n  notify: ["@your-lead"]\n',
    "README.md": "# Shop\n",
    "shop/__init__.py": "",
    "shop/api/request_handler.py": "def handle(request):\n    return request\n",
    "shop/settings.py": "DEBUG = False\n",
    "tests/test_api.py": "",
}
_DESIGN = """\
# 41 - Limit the rate of API requests

## Goal

{goal}

## Files Changed

| File | Change Type | Description |
|---|---|---|
{rows}

## Function Signatures

```python
def allow(client: str, now: float) -> bool: ...
```

## Requirements

1. A client's 101st request within a minute is refused with status 429.

## Test Scenarios

| ID | Scenario | Expected |
|---|---|---|
| 010 | 101 requests in one minute | The last gets 429 |

## Tasks

- [{tick}] Add `allow()` to `shop/limits/bucket.py`
- [{tick}] Refuse a request that is not allowed in `shop/api/request_handler.py`
- [{tick}] Add `RATE_LIMIT` to `shop/settings.py`
- [{tick}] Ask the support team to tell the largest clients

## Risks & Mitigations

A busy office shares one address, so clients are told apart by their key.

## Definition of Done

- [ ] Scenario 010 passes.
"""
_WRONG_ROWS = """\
| `shop/api/request-handler.py` | Modify | Ask the limiter first |
| `shop/limits/bucket.py` | Add | The token bucket |
| `src/settings.py` | Modify | The limit |"""
_RIGHT_ROWS = """\
| `shop/api/request_handler.py` | Modify | Ask the limiter first |
| `shop/limits/` | Add (Directory) | Rate limiting |
| `shop/limits/bucket.py` | Add | The token bucket |
| `shop/settings.py` | Modify | The limit |"""
_CODE = {
    "shop/api/request_handler.py": "def handle(request):\n    return request if request.allowed else 429\n",
    "shop/limits/bucket.py": "def allow(client: str) -> bool:\n    return bool(client)\n",
    "shop/settings.py": "DEBUG = False\n# TODO: RATE_LIMIT\n",
}


def _design(goal: str, rows: str, tick: str = " ") -> str:
    return _DESIGN.format(goal=goal, rows=rows, tick=tick)


_PUSHES: tuple[tuple[str, Mapping[str, str | None]], ...] = (
    ("Draft the design", {LLD: _design("Refuse clients that ask too often.", _WRONG_ROWS)}),
    (
        "Reword the goal",
        {LLD: _design("Keep one client from starving others.", _WRONG_ROWS)},
    ),
    ("Reword it again", {LLD: _design("Share the API fairly.", _WRONG_ROWS)}),
    ("Delete the design, to get rid of its errors", {LLD: None}),
    ("Name the real files", {LLD: _design("Share the API fairly.", _RIGHT_ROWS)}),
    (
        "Implement the design, and tick its tasks",
        {**_CODE, LLD: _design("Share the API fairly.", _RIGHT_ROWS, "x")},
    ),
)
# The user's own git settings might sign commits or run hooks.
_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "Demo"), ("EMAIL", "demo@example.com"), ("DATE", "2026-01-01T00:00:00Z"))
}


def play(folder: Path) -> list[Push]:
    """Builds the repository in `folder`, which must be empty, and replays it."""
    git.run(folder, "init", "--quiet", "--template=", environment=_GIT)
    base = _commit(folder, "Start the shop", _BASE)
    commits = [_commit(folder, message, files) for message, files in _PUSHES]
    host = LocalHost(folder, base, "rate-limits")
    return list(replay(host, commits))


def _commit(folder: Path, message: str, files: Mapping[str, str | None]) -> str:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            (folder / name).unlink()
        else:
            (folder / name).write_bytes(text.encode())
    git.run(folder, "add", "--all", environment=_GIT)
    git.run(folder, "commit", "--quiet", "--message", message, environment=_GIT)
    return git.resolve(folder, "HEAD")
