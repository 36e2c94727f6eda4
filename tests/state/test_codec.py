import base64
import hashlib
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.breaker.history import Attempt, History, Mark, Reason
from lld_guard.findings import Waiver
from lld_guard.state.codec import MAX_ENCODED, DamagedStateError, NewerStateError, decode, encode
from lld_guard.state.model import Decisions, Event, State

STATE = State(
    kind="design",
    revision=4,
    history=History(
        (
            Attempt(
                3, "5f53087", 1, "d1", (Mark("f1", "path-missing", "café/a.py", "Gone."),), 2, "docs/r.md"
            ),
        ),
        Reason.REPETITION,
        "5f53087",
    ),
    decisions=Decisions(
        17, 1, (Waiver("title-issue", None, "on purpose", "maintainer"),), "docs", "maintainer"
    ),
    drafts={"41-lld": 3},
    unsaved=(Event("reset", "maintainer", "why", revision=4, sha="5f53087"),),
    labelled=True,
    handed_off=True,
    failed_run=99,
    workflow="ci.yml",
)
# Comments and lineage records hold lines like this one. Every later release must read it.
VERSION_1 = (
    "v1:eNptkm1uwjAMhq8y+XeBMUCMXmCHmCZkGgci0iSKUxhCHGjn2MVmlw912n5UiizbeZ43PcPeBQM1GGK3DVBBpoNjFwPU8wp2j"
    "kvMJ6jPgKVQmwpD/X6G0LUbylDPKuAdyvjCLmbPr0uZb2IXCtTTCozbEhfdPZV6i3l/HbYubCmn7LQP7LQfMiTnhGU3ah2zdEg1e"
    "Wy03KD9/prgOJ10DzHjVstvMdAYLh+VbPwkkXhR+ibm3ic2PMnj1vQNmZBVSQ6JiivqJ3aEZsB+EWRqenlWY49c1k1sW+qFlrqGS"
    "RMQuSO6A+Wr0I1e9noaCX1HCi8uUIfO+8H1MTylLqfI2rGRXCUWiUE+SVNBU47WeboJwKOw/tMssBlt6Unn05H3ojKTahcYD5qGg"
    "N3etsf+58IB2HF3ejzDlXnI/6C66wx+kd/vrw4eN+S9IpTckcSMwZBZR2vvFYuyzaxzJytWKwkz5r318ahv7can1sPlBy5z2oQ="
)


def noise(*seed):
    return hashlib.sha512(repr(seed).encode()).hexdigest()


def packed(content):
    return "v1:" + base64.b64encode(zlib.compress(content)).decode()


def test_version_1_opens_whole():
    assert decode(VERSION_1) == STATE


def test_a_state_comes_back_whole():
    assert decode(encode(STATE)) == STATE


def test_a_path_that_is_not_unicode_costs_only_that_character():
    assert decode(encode(State(workflow="a\udcffb"))).workflow == "a?b"


def test_a_large_history_gives_up_detail_but_no_attempt():
    attempts = tuple(
        Attempt(
            n,
            noise(n)[:40],
            500,
            noise(n)[:16],
            tuple(Mark(noise(n, m), "c", noise(m, n) * 2, noise(n, n, m)) for m in range(100)),
        )
        for n in range(1, 9)
    )
    text = encode(State(history=History(attempts)))
    kept = decode(text).history.attempts
    assert len(text) <= MAX_ENCODED
    assert [(each.sha, each.count, each.digest) for each in kept] == [
        (a.sha, a.count, a.digest) for a in attempts
    ]
    assert kept[-1].marks


def test_decisions_are_kept_whatever_else_must_go():
    events = tuple(Event("reset", reason=noise(n) * 2 + noise(n, n)) for n in range(20))
    state = State(decisions=STATE.decisions, unsaved=events, drafts={noise(n): 1 for n in range(400)})
    assert decode(encode(state)).decisions == STATE.decisions


def test_a_newer_version_is_told_from_damage():
    with pytest.raises(NewerStateError):
        decode("v2:" + "A" * 100_000)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "v1:",
        "v1:é",
        VERSION_1[:-8],
        packed(b"[]"),
        packed(b'{"revision": %s}' % (b"9" * 4300)),
        packed(b'{"history": {"attempts": [{"number": -5, "sha": "", "count": 1, "digest": ""}]}}'),
        packed(b'{"revision": "1"}'),
        packed(b"[" * 100_000),
        packed(b" " * (16 << 20) + b"{}"),
    ],
    ids=range(10),
)
def test_damage_is_one_error(text):
    with pytest.raises(DamagedStateError):
        decode(text)


@given(st.integers(3, len(VERSION_1) - 1), st.characters())
def test_a_changed_character_is_noticed_or_harmless(index, character):
    try:
        state = decode(VERSION_1[:index] + character + VERSION_1[index + 1 :])
    except DamagedStateError:
        return
    assert state == STATE
