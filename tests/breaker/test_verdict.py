import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.breaker.history import MAX_MARKS, History
from lld_guard.breaker.verdict import judge
from lld_guard.config.settings import BreakerSettings
from tests.support.reports import finding

SETTINGS = BreakerSettings()
sets = st.frozensets(st.integers(0, 6), min_size=1)


def errors(names):
    return [finding(fingerprint=str(name), subject=str(name)) for name in sorted(names)]


def verdicts(pushes, settings=SETTINGS):
    history = History()
    for number, push in enumerate(pushes):
        verdict = judge(history, push if isinstance(push, list) else errors(push), f"sha{number}", settings)
        history = verdict.history
        yield verdict


def reasons(pushes):
    return [verdict.reason for verdict in verdicts(pushes)]


@pytest.mark.parametrize(
    ("pushes", "reason"),
    [
        ("a a a", "repetition"),
        ("a a ax", "repetition"),
        ("a ax axy", "repetition"),
        ("b a a a", "repetition"),
        ("a b a", "oscillation"),
        ("a a b a", "oscillation"),
        ("a ab a", "oscillation"),
        ("a b c a", "oscillation"),
        ("a b c d e", "stall"),
        ("xyz a b c d e", "stall"),
        ("abc abc ab ab a a", None),
        ("a b c d", None),
    ],
)
def test_the_last_push_opens_it_and_none_before(pushes, reason):
    assert reasons(pushes.split()) == [None] * pushes.count(" ") + [reason]


def test_a_pass_clears_the_history():
    assert [verdict.attempt for verdict in verdicts(["a", "a", "a", "", "a"])] == [1, 2, 3, 0, 1]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ({"subject": "a.py"}, {"subject": "a.py"}, "conflict"),
        ({"subject": "a.py"}, {"subject": "b.py"}, "oscillation"),
        ({}, {}, "oscillation"),
        ({"tool": "tsc", "file": "a.ts"}, {"tool": "eslint", "file": "a.ts"}, "conflict"),
        ({"tool": "tsc", "file": "a.ts"}, {"tool": "eslint", "file": "b.ts"}, "oscillation"),
    ],
)
def test_a_conflict_is_two_rules_taking_turns_on_one_place(one, other, reason):
    first, second = [finding(code="x", fingerprint="1", **one)], [finding(code="y", fingerprint="2", **other)]
    assert reasons([first, second, first])[-1] == reason


def test_the_warning_counts_down():
    settings = BreakerSettings(repetition=4)
    assert [verdict.strikes_left for verdict in verdicts("aaaa", settings)] == [None, 2, 1, None]


def test_sets_too_large_to_remember_are_judged_all_the_same():
    many = set(range(3 * MAX_MARKS))
    assert reasons([many] * 3)[-1] == "repetition"
    assert reasons([many, many - {299}, many - {299, 298}]) == [None] * 3
    assert reasons([many, many - {299} | {300}, many - {299} | {301}]) == [None] * 3
    *_, last = verdicts([many, many - {0}])
    assert (last.trend(errors([1])[0]), last.trend(errors([299])[0])) == ("persisting", None)


def test_a_budget_beyond_the_attempts_that_are_kept_still_ends():
    shrinking = [range(count) for count in range(70, 0, -1)]
    opened = [
        verdict.attempt for verdict in verdicts(shrinking, BreakerSettings(budget=60)) if verdict.reason
    ]
    assert opened[0] == 60


@given(st.lists(st.frozensets(st.integers(0, 200), min_size=1, max_size=40), unique_by=len, max_size=19))
def test_strictly_shrinking_sets_never_open_it_before_the_budget(pushes):
    assert not any(reasons(sorted(pushes, key=len, reverse=True)))


@given(st.lists(sets, max_size=25), st.lists(sets, min_size=1, max_size=25))
def test_every_endless_failing_sequence_opens_it(start, cycle):
    pushes = itertools.islice(itertools.chain(start, itertools.cycle(cycle)), SETTINGS.budget)
    assert reasons(pushes)[-1] is not None


@given(st.lists(sets, min_size=1, max_size=8))
def test_a_rerun_changes_nothing(pushes):
    for number, (push, verdict) in enumerate(zip(pushes, verdicts(pushes), strict=True)):
        again = judge(verdict.history, errors(push), f"sha{number}", SETTINGS)
        assert (again.history, again.advice) == (verdict.history, verdict.advice)
