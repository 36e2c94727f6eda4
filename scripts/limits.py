"""The limits that the manual lists, each with its value from the code."""

from lld_guard.action import log_sources, merged_lines
from lld_guard.findings import Severity
from lld_guard.hosts.github import archive, neighbours, retries, runs
from lld_guard.lld import judging
from lld_guard.lld.code import snippets
from lld_guard.lld.markdown import document
from lld_guard.lld.read import reading
from lld_guard.lld.resolve import contents, repository
from lld_guard.logs.findings import collection, wording
from lld_guard.logs.input import cleaning
from lld_guard.logs.scan import patterns
from lld_guard.report import pages
from lld_guard.review import decisions
from lld_guard.review.load import proposal, results
from lld_guard.review.publish import checks, suggestions
from lld_guard.work import signatures
from lld_guard.work.rules import check_weakened

DESIGNS = {
    "Bytes in a design; a larger one fails": document.MAX_BYTES,
    "Rows in its file lists; more fail": reading.MAX_ROWS,
    "Claims in it; more fail": reading.MAX_CLAIMS,
    "Globs in it; more fail": reading.MAX_GLOBS,
    "Files that rules read for one design": contents.MAX_FILES_FOR_A_DESIGN,
    "Files that rules read in one run": contents.MAX_FILES_IN_A_RUN,
    "Bytes in such a file": contents.MAX_FILE_BYTES,
    "Findings of one rule for code, names, commands or collisions": judging.MAX_FINDINGS_OF_A_RULE,
    "Code blocks read in one design": snippets.MAX_SNIPPETS,
    "Sibling documents read for one design": repository.MAX_SIBLINGS_READ,
    "Missing paths looked up in history in one run": repository.MAX_PATHS_IN_HISTORY,
    "Names searched for in the whole repository in one run": repository.MAX_NAMES_SEARCHED,
    "Python files searched for signatures": signatures.MAX_PYTHON_FILES,
}

ACTION = {
    "Designs in a pull request; more are refused": results.MAX_DOCUMENTS,
    "Other open pull requests compared, the last updated first": neighbours.MAX_PULLS,
    "Changed files read of each": neighbours.MAX_FILES,
    "Designs read of them all": proposal.MAX_DESIGNS,
    "Those whose renamed files' old names are looked up": proposal.MAX_RENAMING_PULLS,
    "Bytes of the head that are searched for a name; past them, it is unchecked": archive.MAX_BYTES,
    "Different words in those bytes": archive.MAX_WORDS,
    "Days for which an ancestor's failed run excuses an error": log_sources.MAX_ANCESTOR_DAYS,
    "Changed files searched for how an error ended": check_weakened.MAX_FILES_COMPARED,
    "Errors of designs in the comment": pages.DESIGN_ERRORS_SHOWN,
    "Errors of tool output in the comment": pages.LOG_ERRORS_SHOWN,
    "Bytes in the comment": pages.COMMENT_BYTES,
    "Bytes in the check's summary": pages.CHECK_SUMMARY_BYTES,
    "Bytes in the job summary": pages.JOB_SUMMARY_BYTES,
    "Comments with commands answered in one run": decisions.MAX_REPLIES,
    "Annotations": checks.MAX_ANNOTATIONS,
    "Suggestions for one push": suggestions.MAX_PER_PUSH,
    "Bytes read of one job's log": runs.MAX_LOG_BYTES,
    "Files whose lines are mapped from the test merge to the head": merged_lines.MAX_FILES,
    "Retries of a failed request": len(retries.BACKOFF_SECONDS),
    "Seconds spent waiting for those retries in one run": retries.MAX_TOTAL_WAIT_SECONDS,
}

LOGS = {
    "Errors kept; a note counts the rest": collection.LIMITS[Severity.ERROR],
    "Warnings kept": collection.LIMITS[Severity.WARNING],
    "Characters read of a line": cleaning.MAX_LINE,
    "Characters in a message": wording.MAX_MESSAGE,
    "Lines of detail for a failure": wording.MAX_DETAIL_LINES,
    "Seconds that your pattern may backtrack, except on Windows": int(patterns.SECONDS_PER_BLOCK),
}
