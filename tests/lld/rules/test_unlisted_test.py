import pytest

from tests.support.designs import check, codes, found, row


def unlisted(text, *rows):
    return found("test-unlisted", f"## Test Plan\n\n{text}", *rows)


@pytest.mark.parametrize(
    "text",
    [
        "The cases are in `tests/test_coupons.py`.",
        "Run `pytest tests/test_coupons.py::test_expiry -q`.",
        "```bash\npytest tests/test_coupons.py\npytest tests/test_coupons.py -k expiry\n```",
        "| Case | Test file |\n|---|---|\n| Expiry | `tests/test_coupons.py` |",
    ],
)
def test_neither_there_nor_listed(text):
    [finding] = unlisted(text)
    assert "test_coupons.py" in finding.excerpt[0][1]
    assert (finding.replacement, finding.fix) == ("| `tests/test_coupons.py` | Add |  |", None)
    assert unlisted(text, row("tests/test_coupons.py", "Add")) == []


@pytest.mark.parametrize(
    "text",
    [
        "Run `pytest tests/test_cart.py`, and `pytest tests/test_*.py`.",
        "| Case | Input |\n|---|---|\n| Finds a test | `tests/test_sample.py` |",
        "A name such as `tests/test_sample.py` is collected.",
        "The data is built by `tests/builders.py`.",
        "```python\npath = 'tests/test_sample.py'  # test \n```",
        "See `tests/test_sample.py`.",
        "## Later\n\nThe cases are in `tests/test_coupons.py`.",
    ],
)
def test_there_or_no_planned_test(text):
    assert unlisted(text) == []


def test_a_slip_gets_the_real_file_and_no_row():
    [finding] = unlisted("Run `pytest tests/test_carts.py`.")
    assert (finding.candidates, finding.replacement) == (("tests/test_cart.py",), "")


def test_a_plan_without_a_file_list_is_not_asked_for_one():
    plan = "# Coupons\n\nExtend `shop/cart.py`.\n\n## Testing\n\nRun `pytest tests/test_coupons.py`.\n"
    assert "test-unlisted" not in codes(check(plan))
