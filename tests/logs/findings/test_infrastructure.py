import pytest

from lld_guard.findings import Category
from tests.support.jobs import NOISE, invented, job
from tests.support.logs import errors


def categories(output):
    return {error.category for error in errors(job(("./ci", NOISE + output, 1)))}


@pytest.mark.parametrize(("output", "_"), invented("infrastructure"))
def test_an_outage_is_not_the_authors(output, _):
    assert categories(output) == {Category.INFRASTRUCTURE}


@pytest.mark.parametrize(("output", "_"), invented("authors") + invented("unknown-tools"))
def test_a_fault_of_the_code_is_never_excused(output, _):
    assert None in categories(output)


@pytest.mark.parametrize(("output", "_"), invented("unknown-tools"))
def test_an_outage_that_the_step_survived_excuses_nothing(output, _):
    assert None in categories(f"error: the cache is down: 503 Service Unavailable\n{output}")


@pytest.mark.parametrize(
    ("output", "advice"),
    [("cp: No space left on device", "Run the job again"), ("Error: Bad credentials", "Tell a maintainer")],
)
def test_the_advice_is_not_to_change_the_code(output, advice):
    (error,) = errors(output, failed=True, settings={"guidance": {"step-failed": "Fix it."}})
    assert error.guidance.startswith(f"Do not change the code. {advice}")


def test_a_parsed_outage_that_the_step_survived_excuses_nothing():
    outage = "src/a.c:9:1: fatal error: error writing to a.s: No space left on device\n"
    assert categories(outage) == {Category.INFRASTRUCTURE}
    assert None in categories(f"{outage}the theme is missing\n")
