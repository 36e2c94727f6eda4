from lld_guard.checker.catalogue import RULES


def test_a_page(cli):
    result = cli("explain", "parent-missing")
    assert result.code == 0
    assert RULES["parent-missing"].page.passing in result.out


def test_the_list(cli):
    lines = cli("explain").out.splitlines()
    assert [line.split()[0] for line in lines[: len(RULES)]] == list(RULES)


def test_an_unknown_code(cli):
    result = cli("explain", "parent-mising")
    assert result.code == 2
    assert "`parent-missing`" in result.err
