"""Every parser. Where two could claim a line, the earlier one is asked first."""

import re
from collections.abc import Sequence

from lld_guard.errors import UsageError
from lld_guard.logs.parsers import dart_analyze, docker, installs, phpunit, rspec
from lld_guard.logs.parsers.api import openapi, redocly, spectral
from lld_guard.logs.parsers.dotnet import msbuild, nunit, trx, vstest, xunit
from lld_guard.logs.parsers.formats import annotations, checkstyle, dart_json, junit, linter_json, sarif, tap
from lld_guard.logs.parsers.gates import coverage, formatters, pre_commit
from lld_guard.logs.parsers.javascript import (
    ava,
    bundlers,
    eslint,
    jasmine,
    jest,
    jest_json,
    mocha,
    next_build,
    node_crash,
    node_test,
    playwright,
    tsc,
    vitest,
)
from lld_guard.logs.parsers.jvm import ant, gradle, gradle_test, javac, kotlin, maven, surefire
from lld_guard.logs.parsers.native import cargo, cargo_test, gcc, ginkgo, go, go_json, go_test
from lld_guard.logs.parsers.python import flake8, interpreter, mypy, pyright, pytest, ruff, unittest
from lld_guard.logs.scan.parser import Parser
from lld_guard.wording import did_you_mean

PARSERS = (
    junit.PARSER,
    trx.PARSER,
    nunit.PARSER,
    xunit.PARSER,
    dart_json.PARSER,
    checkstyle.PARSER,
    sarif.PARSER,
    linter_json.PARSER,
    jest_json.PARSER,
    annotations.PARSER,
    tsc.PARSER,
    dart_analyze.PARSER,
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
    interpreter.PARSER,
    ruff.PARSER,
    flake8.PARSER,
    mypy.PARSER,
    pyright.PARSER,
    javac.PARSER,
    surefire.PARSER,
    cargo.PARSER,
    cargo_test.PARSER,
    go.PARSER,
    go_test.PARSER,
    go_json.PARSER,
    gcc.PARSER,
    ginkgo.PARSER,
    kotlin.PARSER,
    gradle_test.PARSER,
    gradle.PARSER,
    maven.PARSER,
    ant.PARSER,
    msbuild.PARSER,
    vstest.PARSER,
    rspec.PARSER,
    phpunit.PARSER,
    next_build.PARSER,
    bundlers.PARSER,
    coverage.PARSER,
    formatters.PARSER,
    pre_commit.PARSER,
    installs.PARSER,
    docker.PARSER,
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
