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
