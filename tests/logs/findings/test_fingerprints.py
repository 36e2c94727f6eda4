import pytest

from lld_guard.logs.findings.fingerprints import steady
from tests.support.logs import errors


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("took 31ms", "took 1.2 s"),
        ("<A at 0x7fdadbfe6110>", "<A at 0x10ab34f90>"),
        ("open 'C:/Temp/a-X1/f'", "open 'C:/Temp/a-Q9/f'"),
        ("at 2026-01-02T03:04:05.678Z", "at 2027-11-12T13:14:15.000Z"),
        ("connect 127.0.0.1:41234", "connect 127.0.0.1:50001"),
        ("already defined on line 3", "already defined on line 30"),
        ("no 123e4567-e89b-12d3-a456-426614174000", "no 00000000-aaaa-12d3-a456-426614174fff"),
    ],
)
def test_what_changes_between_runs_is_ignored(first, second):
    assert steady(first) == steady(second)


def test_values_tell_failures_apart():
    assert steady("assert 5 == 6") != steady("assert 4 == 6")
    jest = "  ● a\n\n    expect(received).toBe(expected)\n\n    Expected: {}\n    Received: 1\n"
    assert errors(jest.format(2))[0].fingerprint != errors(jest.format(3))[0].fingerprint


@pytest.mark.parametrize("form", ["src/a.ts(1,1): error TS1: {}", "error: {}"], ids=["parsed", "fallback"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("see https://scans.acme.dev/s/qwertyuiopasd", "see https://scans.acme.dev/s/zx4cvbnm2lkjh"),
        ("failed with seed 48213", "failed with seed -7"),
        ("lost shop.Cart@1b6d3586", "lost shop.Cart@4554617"),
        ("stopped at 9:14:02 AM", "stopped at 11:02:45 PM"),
        ("no order 123e4567-e89b…", "no order fedcbaab-aaaa…"),
        ("no order 123e4567...", "no order 99887766..."),
    ],
)
def test_one_cause_keeps_its_fingerprint(form, first, second):
    assert errors(form.format(first))[0].fingerprint == errors(form.format(second))[0].fingerprint


def test_causes_behind_the_same_closing_words_differ():
    log = (
        "FAILURE: Build failed with an exception.\n\n* What went wrong:\n{}\n\n* Try:\n\nBUILD FAILED in 2s\n"
    )
    causes = [
        "Task 'sit' not found in root project.",
        "The keystore is locked.",
        "Plugin 'a' has no version.",
    ]
    assert len({errors(log.format(cause))[0].fingerprint for cause in causes}) == 3
