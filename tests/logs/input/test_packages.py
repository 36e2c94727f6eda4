import pytest

from tests.support.logs import brief, errors

TRACKED = ["apps/web/package.json", "apps/web/src/a.ts", "apps/api/src/a.ts"]
TSC = "src/a.ts(3,1): error TS2304: Cannot find name 'x'.\n"


@pytest.mark.parametrize(
    "log",
    [
        f"web:build: > web@1.0.0 build /work/apps/web\nweb:build: {TSC}",
        f"@shop/web:typecheck: {TSC}",
        f"web:verify: cache miss, executing 1a2b\nweb:verify: {TSC}",
        f"apps/web build: {TSC}",
        f"apps/web verify$ tsc\napps/web verify: {TSC}",
        f"> nx run api:lint\nall good\n> nx run web:build\n{TSC}",
        f"[1] apps/web/{TSC}",
        f"[web] {TSC}",
        f"web-1  | {TSC}",
        f"web_1  | {TSC}",
        f"^[[31mapps/web/src/a.ts^[[0m{TSC.removeprefix('src/a.ts')}",
    ],
)
def test_a_runners_label_is_removed_and_gives_the_package(log):
    assert brief(log, tracked=TRACKED) == [("apps/web/src/a.ts", 3, "TS2304", "Cannot find name 'x'.")]


def test_a_directory_in_the_label_needs_no_checkout():
    assert errors(f"apps/web build: {TSC}")[0].file == "apps/web/src/a.ts"


def test_the_lines_of_tasks_that_run_side_by_side_are_sorted_out():
    lines = ["src/a.ts", "  3:1  error  Unexpected var  no-var", "", "✖ 1 problem (1 error, 0 warnings)"]
    log = "".join(f"{name}:lint: {line}\n" for line in lines for name in ("web", "api"))
    assert [error.file for error in errors(log, tracked=TRACKED)] == [
        "apps/web/src/a.ts",
        "apps/api/src/a.ts",
    ]


@pytest.mark.parametrize(
    "line", ["ERROR build: failed to solve the image", "FAILED tests: 3", "error:build: no"]
)
def test_a_word_of_failure_is_no_label(line):
    assert [error.message for error in errors(line)] == [line]
