import pytest

from lld_guard.logs.findings.paths import Paths
from tests.support.logs import errors, fixture


@pytest.mark.parametrize(
    "printed",
    [
        "/home/runner/work/shop/shop/src/a b.ts",
        "/Users/runner/work/shop/shop/src/a b.ts",
        "D:\\a\\shop\\shop\\src\\a b.ts",
        "file:///d:/a/shop/shop/src/a%20b.ts",
        "/__w/shop/shop/src/a b.ts",
        "/github/workspace/src/a b.ts",
        "/srv/actions-runner/_work/shop/shop/src/a b.ts",
        "./src/x/../a b.ts",
    ],
)
def test_runners_workspaces(printed):
    assert Paths(None, "", None).resolve(printed) == "src/a b.ts"


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("src/a.ts", "packages/web/src/a.ts"),
        ("../api/a.ts", "packages/api/a.ts"),
        ("/code/packages/web/src/a.ts", "packages/web/src/a.ts"),
        ("/code/lib/a.ts", "lib/a.ts"),
        ("/code-old/a.ts", "/code-old/a.ts"),
    ],
)
def test_a_tool_that_ran_in_a_subfolder(printed, expected):
    assert Paths("/code/packages/web", "packages/web", None).resolve(printed) == expected


def test_a_root_inside_a_runners_workspace_implies_its_prefix():
    assert Paths("/home/runner/work/a/a/web", "", None).resolve("x.ts") == "web/x.ts"


@pytest.mark.parametrize(
    ("printed", "within", "expected"),
    [
        ("src/only.ts", "", "web/src/only.ts"),
        ("src/twice.ts", "", "src/twice.ts"),
        ("src/twice.ts", "/home/runner/work/a/a/api", "api/src/twice.ts"),
        ("a_test.go", "cart", "services/cart/a_test.go"),
        ("/app/web/src/only.ts", "", "web/src/only.ts"),
    ],
)
def test_tracked_files_complete_a_path_unless_it_is_ambiguous(printed, within, expected):
    tracked = [
        "web/src/only.ts",
        "web/src/twice.ts",
        "api/src/twice.ts",
        "services/cart/a_test.go",
        "x/a_test.go",
    ]
    assert Paths(None, "", tracked).resolve(printed, within) == expected


def test_java_frames_are_found_in_their_module():
    path = "core/src/test/java/com/shop/CartTest.java"
    assert {error.file for error in errors(fixture("maven-test"), tracked=[path])} == {path}


def test_the_checkouts_location_leaves_messages():
    assert Paths("/code", "", None).shorten("no '/code/a.js' in /x/code/b") == "no 'a.js' in /x/code/b"
