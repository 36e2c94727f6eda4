"""A small test suite, and runs of CI that fail on it."""

TESTS = """\
def test_total():
    cart = Cart(items=3)
    assert cart.total() == 42


def test_empty():
    pass
"""
CHANGE = {"shop/price_list.py": "RATE = 2\n"}


def failing(*names, message="assert 41 == 42", frame="tests/test_cart.py:3"):
    blocks = (f"{'_' * 9} {name} {'_' * 9}\n\nE   {message}\n\n{frame}: AssertionError\n" for name in names)
    summary = (f"FAILED tests/test_cart.py::{name} - {message}\n" for name in names)
    ending = f"{'=' * 9} {len(names)} failed in 0.1s {'=' * 9}\n"
    parts = ["===== FAILURES =====\n", *blocks, "===== short test summary info =====\n", *summary, ending]
    return "".join(parts)


TOTAL = failing("test_total")


def red_base(bot, log=TOTAL, job="test", **fields):
    run = bot.github.add_base_run(**fields)
    run.add_job(job, log)
    return run


def ci(bot, pull, log=TOTAL, again=None, passed=(), job="test"):
    """CI ends on the head, with this log or else green. `again` is an earlier result to repeat."""
    conclusion = "failure" if log else "success"
    run = again.ci if again else bot.github.add_run(pull)
    run.fields |= {"conclusion": conclusion, "run_attempt": run.fields["run_attempt"] + bool(again)}
    run.add_job(job, log or "", conclusion)
    for name in passed:
        run.add_job(name, "", "success")
    result = bot.run(bot.github.events.workflow_run(run), name="ci")
    result.ci = run
    return result


def categories(result):
    return [each["category"] for each in result.report["diagnostics"] if each["severity"] == "error"]


def flake(bot):
    pull = bot.github.open_pull(CHANGE)
    ci(bot, pull, None, again=ci(bot, pull))
    return pull
