import pytest

from tests.support.designs import SHOP, check, codes, lld, row

LARGE = (
    *SHOP,
    *(f"web/page{n}.ts" for n in range(250)),
    *(f"api/handler{n}.go" for n in range(150)),
    *(f"api/handler{n}_test.go" for n in range(150)),
    *(f"jobs/job{n}.py" for n in range(30)),
)
MOSTLY_ONE_FOLDER = (*SHOP, *(f"src/part{n}.py" for n in range(30)))


@pytest.mark.parametrize(
    ("glob", "change", "tree", "covered"),
    [
        ("**/*", "Modify", SHOP, "every file"),
        ("**/*", "Delete", SHOP, "every file"),
        ("*.*", "Add", SHOP, "every file"),
        ("**/*.py", "Modify", SHOP, "most of the repository's code"),
        ("**/[a-z]*.p?", "Modify", SHOP, "most of the repository's code"),
        ("src/**", "Modify", MOSTLY_ONE_FOLDER, "most of the repository's code"),
        ("web/**/*.ts", "Modify", LARGE, "more than 200 files"),
        ("**/*e*", "Modify", LARGE, "more than 200 files"),
    ],
)
def test_too_broad(glob, change, tree, covered):
    [finding] = check(lld(row(glob, change)), tree=tree).findings
    assert (finding.code, finding.message) == (
        "glob-broad",
        f"`{glob}` covers {covered}, so it plans nothing.",
    )


@pytest.mark.parametrize(
    ("glob", "change", "tree"),
    [
        ("shop/**", "Modify", SHOP),
        ("**/*.md", "Modify", SHOP),
        ("jobs/*.py", "Modify", LARGE),
        ("**/*_test.go", "Modify", LARGE),
        ("web/**", "Delete", LARGE),
    ],
)
def test_narrow_enough(glob, change, tree):
    assert codes(check(lld(row(glob, change)), tree=tree)) == []
