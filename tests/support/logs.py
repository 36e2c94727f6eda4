"""Summarises text or a fixture the way a runner would."""

from pathlib import Path

from lld_guard.config.settings import LogSettings
from lld_guard.findings import Severity
from lld_guard.logs.results import Source
from lld_guard.logs.summary import summarize

FIXTURES = Path(__file__).parents[1] / "logs" / "fixtures"
ROOT = "/home/runner/work/demo/demo"


def fixture(name):
    return next(FIXTURES.glob(f"*/{name}.log")).read_bytes()


def result(log, settings=None, name="log", **options):
    data = log.encode() if isinstance(log, str) else log
    return summarize([Source(name, [data])], LogSettings.model_validate(settings or {}), **options)


def errors(log, **options):
    return [finding for finding in result(log, **options).findings if finding.severity is Severity.ERROR]


def brief(log, **options):
    return [(error.file, error.line, error.code, error.message) for error in errors(log, **options)]
