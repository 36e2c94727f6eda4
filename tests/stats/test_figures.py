from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lld_guard.stats.figures import Green, Logs, Waived, WrongPath, count
from lld_guard.stats.records import assemble
from tests.support.lineage import History, error, figures_of, files_of


def fates(*histories):
    (rule,) = figures_of(*histories).rules
    return {name: n for name in ("fixed", "stayed", "excused", "unknown") if (n := getattr(rule, name))}


def guess(path):
    return error(path, near=["shop/cart.py"])


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (History().fail("a", "b").fail("b").fix(), {"fixed": 1, "stayed": 1}),
        (History().fail("a").fail("a").fail("a").fail("a"), {"stayed": 1}),
        (History().fail("a").fail("b").fail("a"), {"fixed": 2, "unknown": 1}),
        (History().fail(guess("cart.py")).fail(guess("src/cart.py")).fix(), {"stayed": 1, "fixed": 1}),
        (History().fail(guess("x"), guess("y")).fail(guess("y")), {"fixed": 1, "stayed": 1}),
        (History().fail("a").waive().event("pass"), {"excused": 1}),
        (History().fail("a", "b").waive(path="a").fix(), {"excused": 1, "fixed": 1}),
        (History().fail(error("a", file="x.md")).waive(path="x.md").fix(), {"excused": 1}),
        (History().fail("a").waive().event("unwaive", code="path-missing").fix(), {"fixed": 1}),
        (
            History().fail("a").waive(path="a").event("unwaive", code="path-missing", path="a").fix(),
            {"fixed": 1},
        ),
        (History().fail("a").event("profile").fix(), {"excused": 1}),
        (History().fail("a").event("profile").lose().lose().fix(), {"excused": 1}),
        (History().fail("a", "b").fail(error("a", severity="warning"), "b"), {"excused": 1, "stayed": 1}),
        (History().fail("a").event("pass"), {"excused": 1}),
        (History(None, branch="work").fail("a").event("pass"), {"fixed": 1}),
        (History().fail("a").event("reset").fail("a"), {"stayed": 1}),
        (History().fail("a").lose().fix(), {"unknown": 1}),
        (History().fail("a").lose().fail("b"), {"unknown": 2}),
    ],
)
def test_what_became_of_each_error(history, expected):
    assert fates(history) == expected


def test_a_waiver_under_another_name_holds_on_that_pull_request_alone():
    failing = History(1, "ci").fail("a").fix()
    assert fates(failing, History(1).waive()) == {"excused": 1}
    assert fates(failing, History(2).waive()) == {"fixed": 1}


def test_only_what_blocked_counts():
    findings = ("a", error("b", severity="warning"), error("c", severity="notice"))
    assert figures_of(History().fail(*findings)).rules[0].errors == 1
    assert figures_of(History().fail(*findings, fail_on="warning")).rules[0].errors == 2


def test_an_attempt_in_two_folders_or_two_sources_counts_once():
    files = list(History().fail("a", other=["b"]).waive(path="a").fix().files.items())
    figures = count(assemble(files + files))
    assert (figures.records, figures.failed_pushes, figures.streaks) == (6, 1, 1)
    assert astuple(figures.rules[0])[2:] == (1, 1, 2, 1, 0, 1, 0)


def test_an_error_is_not_fixed_because_its_next_record_is_damaged():
    files = History().fail("a", other=["b"]).fail("a", other=["b"]).files
    files[list(files)[-1]] = b"{"
    (rule,) = count(assemble(files.items())).rules
    assert (rule.fixed, rule.stayed, rule.unknown) == (0, 1, 1)


def test_nor_because_its_document_has_used_up_its_drafts():
    history = History()
    for _ in range(19):
        history.fail("a")
    assert fates(history.fail("a", "late").fail("a", "late", other=["b"])) == {"stayed": 1, "unknown": 2}


def test_pushes_to_green():
    long = History(5)
    for _ in range(25):
        long.fail("a")
    figures = figures_of(
        History(1).fail("a").fix().fail("a").lose().fail("a").fix(),
        History(2).fail("a").fail("a").event("reset").fail("a").fix(),
        History(3).fail("a").waive().event("pass"),
        History(4).fail("a"),
        long.fix(),
    )
    assert figures.green == Green({2: 1, 4: 2, 21: 1}, 4, lower_bounds=1, excused=1, rerun=0, unfinished=1)
    assert (figures.pull_requests, figures.streaks) == (5, 6)


def test_a_lost_pass_does_not_join_two_streaks():
    files = History().fail("a").fix().fail("a").fix().files
    figures = count(assemble(item for item in files.items() if "pass-pr-1-002" not in item[0]))
    assert (figures.green.pushes, figures.green.unfinished) == ({2: 1}, 1)


def test_the_breaker_opens_once_until_it_is_reset():
    history = History().fail("a").fail("a", opens="stall").fail("a", opens="stall").event("reset")
    breaker = figures_of(history.fail("a").fail(error("a", "title-issue"), opens="conflict")).breaker
    assert astuple(breaker) == (
        {"conflict": 1, "stall": 1},
        {"conflict": ["title-issue"], "stall": ["path-missing"]},
        1,
        1,
    )


@pytest.mark.parametrize(("waiving", "others", "is_doubtful"), [(1, 0, False), (2, 2, True), (2, 3, False)])
def test_a_rule_is_doubted_when_half_of_the_pull_requests_waive_it(waiving, others, is_doubtful):
    histories = [History(n).fail("a", "b").waive(path="a").waive(path="b") for n in range(1, waiving + 1)]
    histories += [
        History(10 + n).fail("a").waive().event("unwaive", code="path-missing") for n in range(others)
    ]
    expected = Waived("path-missing", waiving, waiving + others, is_doubtful, ("Generated",))
    assert figures_of(*histories).waived == [expected]


def test_wrong_paths_are_gathered_under_the_real_one():
    def directories(name):
        return (
            error(f"src/api/{name}", "placeholder-prefix", near=[f"shop/api/{name}"]),
            error(f"test/{name}", "parent-missing", near=["tests/"]),
            error("shop/new/a.py", "parent-missing"),
            error(None, "title-issue"),
        )

    first = History(1).fail(guess("cart.py"), "once.py", "twice.py").fail(guess("a/cart.py"), "twice.py")
    second = History(2).fail(guess("cart.py"), *directories("a.py"))
    assert figures_of(first, second, History(3).fail(*directories("b.py"))).wrong_paths == [
        WrongPath(("cart.py", "a/cart.py"), "shop/cart.py", 2, 3),
        WrongPath(("src/api/",), "shop/api/", 2, 2),
        WrongPath(("test/",), "tests/", 2, 2),
        WrongPath(("twice.py",), None, 1, 2),
    ]


def test_tool_errors_and_log_sizes():
    failure = error(None, "TS2322", tool="tsc")
    history = History(1, "ci").fail(failure, log={"bytes": 900}, summary_bytes=30)
    figures = figures_of(history.fail(failure, log={"bytes": 100}, summary_bytes=20), History(1).fail("a"))
    assert [(each.tool, each.code, each.pushes) for each in figures.tool_errors] == [("tsc", "TS2322", 2)]
    assert (figures.logs, figures.pull_requests, figures.streaks) == (Logs(2, 1000, 50), 1, 2)


@given(st.lists(st.sets(st.sampled_from("abc")), max_size=12), st.randoms(use_true_random=False))
def test_the_order_of_the_files_does_not_matter(pushes, random):
    history = History()
    for errors in pushes:
        history.fail(*sorted(errors)) if errors else history.fix()
    files = list(files_of(history).items())
    random.shuffle(files)
    figures = count(assemble(files))
    assert figures == figures_of(history)
    assert figures.failed_pushes == sum(map(bool, pushes))
