import pytest

from tests.support.designs import check, codes, lld, row, with_list


@pytest.mark.parametrize(
    ("path", "words", "is_offered"),
    [
        ("shop/weather.py", "", True),
        ("shop/weather.py", "New module for forecasts", True),
        ("shop/weather.py", "Add a forecast cache", False),
        ("shop/weather.py", "Add a new field to the Forecast class", False),
        ("shop/weather.py", "Use the cache instead of the network", False),
        ("shop/weather.py", "Refactor", False),
        ("tests/test_weather.py", "Add a case to the rain tests", False),
    ],
)
def test_a_ready_add_is_offered_only_if_nothing_says_that_the_file_exists(path, words, is_offered):
    [finding] = check(lld(row(path, note=words))).findings
    assert finding.replacement == (row(path, "Add", words) if is_offered else "")
    assert ("Search for the file" in finding.guidance) != is_offered


@pytest.mark.parametrize(
    ("line", "replacement"),
    [
        ("- Modify: `shop/weather.py` - forecasts", "- Add: `shop/weather.py` - forecasts"),
        ("- [MODIFY] `shop/weather.py`: forecasts", "- [ADD] `shop/weather.py`: forecasts"),
        ("- `shop/weather.py` (modify)", "- `shop/weather.py` (Add)"),
        ("Modified files:\n\n- `shop/weather.py`: forecasts", ""),
    ],
)
def test_a_ready_add_changes_only_the_type(line, replacement):
    [finding] = check(with_list(line)).findings
    assert finding.replacement == replacement


@pytest.mark.parametrize(
    "words",
    [
        "Add a method to the existing Basket class",
        "Append the totals to the existing file",
        "Refactor to use cents",
        "Update to call the new API",
    ],
)
def test_an_add_whose_words_call_it_existing(words):
    [finding] = check(lld(row("shop/basket.py", "Add", words))).findings
    assert (finding.code, finding.severity) == ("reference-missing", "warning")
    assert "the row calls it existing" in finding.message


@pytest.mark.parametrize(
    "words",
    [
        "Wraps the existing Cart class",
        "Adapter to the existing payment client",
        "Rewrite of `shop/cart.py`",
        "Update checker",
    ],
)
def test_an_add_may_speak_of_other_code_that_exists(words):
    assert codes(check(lld(row("shop/basket.py", "Add", words)))) == []


def test_no_ready_add_keeps_an_absolute_path():
    [finding] = check(lld(row("/home/dev/proj/shop/gone.py", note="New module"))).findings
    assert (finding.code, finding.replacement) == ("path-missing", "")
