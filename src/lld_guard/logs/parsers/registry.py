"""Every parser. Where two could claim a line, the earlier one is asked first."""

import re
from collections.abc import Sequence

from lld_guard.errors import UsageError
from lld_guard.logs.parsers import (
    annotations,
    ava,
    cargo,
    cargo_test,
    checkstyle,
    eslint,
    flake8,
    gcc,
    go,
    go_json,
    go_test,
    jasmine,
    java,
    jest,
    jest_json,
    json_lines,
    json_lists,
    json_reports,
    junit,
    mocha,
    mypy,
    node_crash,
    node_test,
    openapi,
    playwright,
    pyright,
    pytest,
    python,
    redocly,
    ruff,
    sarif,
    spectral,
    surefire,
    tap,
    tsc,
    unittest,
    vitest,
)
from lld_guard.logs.scan.parser import Parser
from lld_guard.wording import did_you_mean

PARSERS = (
    junit.PARSER,
    checkstyle.PARSER,
    sarif.PARSER,
    json_lists.PARSER,
    json_lines.PARSER,
    json_reports.PARSER,
    jest_json.PARSER,
    annotations.PARSER,
    tsc.PARSER,
    redocly.PARSER,
    spectral.PARSER,
    eslint.PARSER,
    openapi.PARSER,
    vitest.PARSER,
    jest.PARSER,
    playwright.PARSER,
    mocha.PARSER,
    jasmine.PARSER,
    ava.PARSER,
    node_crash.PARSER,
    node_test.PARSER,
    tap.PARSER,
    pytest.PARSER,
    unittest.PARSER,
    python.PARSER,
    ruff.PARSER,
    flake8.PARSER,
    mypy.PARSER,
    pyright.PARSER,
    java.PARSER,
    surefire.PARSER,
    cargo.PARSER,
    cargo_test.PARSER,
    go.PARSER,
    go_test.PARSER,
    go_json.PARSER,
    gcc.PARSER,
    openapi.ERROR_LINES,
)
TOOLS = tuple(sorted({tool for parser in PARSERS for tool in parser.tools}))


def select(tool: str | None, step: str, custom: Sequence[str]) -> Sequence[Parser]:
    if tool is None:
        return [parser for parser in PARSERS if re.search(parser.only_for, step.lower())]
    known = [*TOOLS, *custom]
    if tool not in known:
        near = f" {did_you_mean(tool, known)}".rstrip()
        raise UsageError(f"no parser is named {tool!r}.{near} There are: {', '.join(known)}")
    return [parser for parser in PARSERS if tool in parser.tools]
