"""Judges by its words how a run went: whether it failed, finished, and ran any test."""

import re

from lld_guard.logs.findings import vocabulary
from lld_guard.logs.input.cleaning import cut_line
from lld_guard.logs.scan.scanning import Run
from lld_guard.patterns import regex

THRESHOLD = regex(
    r"(?i:threshold.{0,60}not met|(?:not meet|below|under|less than|exceed(?:s|ed)?) .{0,30}(?:threshold"
    r"|minimum|budget|fail.under)|coverage.{0,60}(?:not (?:reached|been met)|is (?:below|less than))"
    r"|size limit has exceeded)"
)
_CRASH = regex(
    r"Segmentation fault|\(core dumped\)|(?:^|\d +)Killed(?:$|:? +\S)(?<!Killed \w)"
    r"|^(?:Aborted|Terminated|Bus error)(?:$|: \d)|(?:signal|by|with):? \(?(?:\d+, )?(?:SIG(?:SEGV|ABRT"
    r"|KILL|BUS|ILL)|killed|segmentation)|heap out of memory|OutOfMemoryError"
    r"|fatal error: (?:runtime: )?out of memory|Allowed memory size of|OOMKilled|stack overflow$"
    r"|daemon disappeared unexpectedly|forked VM terminated|terminate called after|ERROR: \w+Sanitizer"
)
_LAST_WORDS = regex(r'(?:fatal|FATAL(?: ERROR)?|panic): |Exception in thread "main"|Unhandled exception')
# A tool's last word on its own run. A success further on is another tool's, and does not undo it.
_VERDICT = regex(
    r"^\W*+(?:BUILD FAIL|FAILURE: |FAILURES!|FAILED\b|FAIL\b|g?make(?:\[\d+\])?: \*\*\*(?!.*ignored)"
    r"|ninja: build stopped|npm (?:ERR!|error)|ELIFECYCLE|error Command failed|CMake Error|Oops! |panic:"
    r"|Undefined symbols|rake aborted|not ok \d(?!.*# TODO)|# fail +[1-9]|Would reformat|Result: FAIL"
    r"|Execution halted|(?i:(?:build|test run) failed)\b|Validation failed with"
    r"|error: (?:could not compile|test f)|(?:Found )?[1-9]\d*+ (?:errors?(?: in \d|\.?$)"
    r"|problems? \([1-9])|Latexmk: Errors|<(?:failure|error) mess)|Code style issues|too many warnings"
    r"|ERROR.{0,20}failed to solve|\b(?:Failures|Errors|Failed): +[1-9]|\* (?:\d+ )?TESTS? FAILED \*"
    r"|Some tests (?:failed|did not pass)|(?:^\W*+(?:[\w ]{1,20}: +)?|^Test\w*+(?: Files)? +"
    r"|\d [a-z ]{1,20}(?:,| \|) )[1-9]\d*+ (?:tests? )?(?i:failed|failing|failures?|offenses?)(?:$|[,.]"
    r'| \|| \(| in \d| detected)|"Action":"fail"'
)
FAILING_TOTALS = regex(r"\n\d+ (?:tests?|examples?|runs), (?:\d+ \w+, )?[1-9]\d* failures?\b")
# Programs also say these and carry on.
_COMPLAINT = regex(
    r"^\s*+(?:[Ee]rror(?:\[\w+\])?[:!]|ERROR\b|(?:PHP )?(?:[Ff]atal|Parse)(?: error)?:|FATAL\b|FAILURE\b"
    r"|E: |│ Error:|\[(?:ERROR|FATAL|FAIL|error)\]|Exception in thread|Failed to |error [A-Z]|Aborted\b"
    r"|\*\* \(\w|[✖✗✘❌⨯](?!.*\(0 errors)|[\w.]*(?:Error|Exception): )"
    r"|: (?:(?:command )?not found$|Permission denied|No such file or directory"
    r"|(?:fatal )?error(?: [A-Z]+\d+)?:)|\b[1-9]\d*+ (?:\w++ )?(?:failed|failing|failures?|errors?"
    r"|offenses?)\b(?! (?!in|found|detected|gen)\w)|\b(?i:exit(?:ed|ing)?(?: with)?(?: exit)? (?:code"
    r"|status):? [1-9])|\b(?i:(?:build|tests?|validation|command|check|compilation) failed)"
    r"|\b(?<!\b0 )(?:FAILED|[Ff]ailed)[.!]?$"
    r'|severity"?[=:] ?"error"|"(?:errorCount|failures|numFailedTests|unexpected)": ?[1-9]'
)
_GAVE_UP = regex(r"(?i)^(?!.*retry).*(?:fail|fatal)")
_ALL_PASSED = regex(
    r"(?i)\b\d++ (?:\w++ )?(?:pass(?:ed|ing)|flaky)\b|\b(?:0|no) (?:errors|failures|failed|issues|problems)\b"
    r"|\bfail 0\b|\b(?:checks|tests) passed\b|^(?:ok(?! \d)|pass|passed|# ok)\b|\bbuild succe|^\s*Finished `"
)
_SUCCESS = regex(r"(?i)\bsuccess(?:ful(?:ly)?)?\b|\bsucceeded\b|\bis valid\b")
_CLUE = regex(
    rf"{vocabulary.CLUE.pattern}|pass|succe|ok\b|valid|finished|flaky|exit|issues|term|dumped|thresh"
    r"|minimum|budget|cover|limit|warnings|oops|stopped|elife|overflow|sig|halt|offense"
)

# How a line starts that shows a run to be under way, and what a later line holds once it has ended.
_RUNS = tuple(
    (
        regex(rf"(?s:.*)^(?:{under_way})", re.MULTILINE),
        regex(ended, re.MULTILINE),
    )
    for under_way, ended in (
        (r"=== RUN   ", r"^(?:PASS|FAIL|ok)\b"),
        (r" ?PASS +\S+\.[cm]?[jt]sx?\b", r"^\s*Test(?:s| Suites| Files)\b"),
        (r"test\w* \([\w.]+\) \.\.\. ", r"^Ran \d+ test"),
        (r"> Task :", r"^BUILD "),
        (r"\[INFO\] (?:Scanning for projects|--- \S+:\S+ )", r"BUILD (?:SUCCESS|FAILURE)"),
        (r"TAP version \d", r"^1\.\.\d"),
        (r"\[=+\] Running \d+ tests? from", r"^\[=+\] \d+ tests? from"),
        (r"Test project /", r"tests passed, |No tests were found"),
        (r"PHPUnit \d+\.\d\S* by ", r"^(?:OK|Tests: |No tests executed)"),
        (r"Starting test execution", r"Passed!|Total tests|No test "),
        (r"\S+\.py(?:::\S+ PASSED.*| [.sxX]+ *)\[ ?\d\d?%\]|[.sxX]+ +\[ ?\d\d?%\]", r"\[100%\]| in \d"),
    )
)
_CUT_OFF = regex(r"(?!\.\.\.$)\.[.sxFE]*$|[>$] (?:jest|mocha|ava|node --test)\b")
_TICK = regex(r"(?:  +[✔✓] |✔ .*ms\)$)")
_TOTALS_WITHIN = 10
# Totals that count no test, or as many skipped tests as tests.
_NO_TEST_RAN = regex(
    r"(?m)\b[Nn]o test(?:s| files)\b(?: were| to)? ?(?:ran|run|found|executed|\])|^ok\s.*\[no tests to run"
    r"|(?<![\w.])0 (?:tests?|specs|examples|runs|passing)\b|(?:[#ℹ] pass |Tests run: |result: ok\. )0\b"
    r'|(?:\btests="|\bpassed="|"numPassedTests": ?|"passes": ?)0\b|<testcase[^<]*<skipped'
    r"|^(?:=+ )?\d+ (?:skipped|deselected)\b[^x\n]* in \d|^ *Tests:? +\d+ (?:skipped|todo)\b"
    r"|(?:DONE |Ran |Tests(?: run)?: |^)(\d+)(?: (?:test|spec|example|run)s?\b|,)"
    r"(?:.{0,80}(?:Skipped: \1\b|\b\1 (?:skip|pending))|.*\n\nOK \(skipped=\1\))"
)
_SOME_TEST_RAN = regex(
    r"(?m)\b[1-9]\d*%? (?:(?:tests? )?(?:x?pass|xfail)|(?:test|spec|example|run)s?,)|^ok\s|--- PASS|<testcase"
    r"|(?:Ran |DONE |Executed |OK \(|Tests(?: run)?: |[Pp]ass\w*[ :=\"]{1,9})[1-9]"
)


def shows_failure(text: str) -> bool:
    """Whether a tool gave a verdict of failure, or complained and no success followed."""
    all_passed = succeeded = False
    for whole in reversed(text.split("\n")):
        line = vocabulary.CLOCK.sub("", cut_line(whole))
        if not _CLUE.search(line.lower()):
            continue
        is_complaint = not all_passed and _COMPLAINT.search(line)
        is_verdict = _VERDICT.search(line) or _CRASH.search(line) or THRESHOLD.search(line)
        if (is_complaint or is_verdict) and _is_own_statement(line):
            if is_verdict or not succeeded or _GAVE_UP.match(line):
                return True
        elif not vocabulary.FRAME.match(line):
            all_passed |= bool(_ALL_PASSED.search(line))
            succeeded |= bool(_SUCCESS.search(line))
    return False


def ran_tests(text: str) -> bool | None:
    """None if the output holds no totals of a test run."""
    rest, empty_runs = _NO_TEST_RAN.subn("", text)
    return True if _SOME_TEST_RAN.search(rest) else False if empty_runs else None


def is_fatal(line: str) -> bool:
    """Whether the line reports a crash, a kill or a missed threshold."""
    line = cut_line(line)
    # A linter's score only sums up the errors that it has listed.
    misses_threshold = THRESHOLD.search(line) and "rated at" not in line
    return bool(_CRASH.search(line) or _LAST_WORDS.match(line) or misses_threshold) and _is_own_statement(
        line
    )


def _is_own_statement(line: str) -> bool:
    """A passing test's name, an echoed command or a warning may hold any words."""
    if line.startswith(("> ", "+ ", "$ ")) or vocabulary.FRAME.match(line):
        return False
    is_aside = vocabulary.is_noise(line) or re.match(
        r"(?i)(?!\[warn\] Code style).{0,40}\b(?:warn(?:ing)?|debug)\b|\d.{0,40}\bINFO\b", line
    )
    return not is_aside or line.startswith(("npm ERR!", "npm error"))


def is_unfinished(text: str, run: Run) -> bool:
    """Whether the output ends before the totals of a run. `run` is the last sign of one that was seen."""
    last = [line for line in text[-4000:].split("\n") if line.strip()][-_TOTALS_WITHIN:] or [""]
    if run is Run.OPENS:
        return not any(re.search(r"(?i)\d+ (?:passed|tests? collected)|no test", line) for line in last)
    if _CUT_OFF.match(last[-1]) or (run is Run.RUNNING and _TICK.match(last[-1])):
        return True
    started = ((under_way.match(text), ended) for under_way, ended in _RUNS)
    return any(match and not ended.search(text, match.end()) for match, ended in started)
