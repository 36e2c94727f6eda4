"""Tells failures of the runner, the network and the CI's set-up from the author's.

Excusing a real fault is worse than blaming an outage on the author, so any doubt leaves it the author's.
"""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from lld_guard.findings import Category, Finding
from lld_guard.logs.findings import vocabulary
from lld_guard.patterns import regex

_CERTAIN = regex(
    r"(?i)no space left on device|ENOSPC(?!.*watchers)|not enough space on the disk|disk quota exceeded"
    r"|(?:out of|insufficient) disk space|lost communication with the server|received a shutdown signal"
    r"|cannot connect to the docker daemon|could not get lock /var/lib/(?:dpkg|apt)"
    r"|storage quota has been hit|API rate limit exceeded|(?:pull|secondary) rate limit|toomanyrequests: "
    r"|hash sum mismatch|mirror sync in|trouble with your network|CondaHTTPError: HTTP (?:000|5)"
    r"|keyserver receive failed|services aren't available|unexpected HTTP response: (?:5\d\d|429)"
    r"|RPC failed; curl|spurious network error"
)
_CODE = r"(?:50[0234]|52[0-4]|429|408)"
_STATUS = regex(
    r"(?i)\brate.?limit(?:ed| exceeded| reached)|(?:exceeded|reached|hit) (?:\w+ ){1,3}rate limit"
    r"|too many requests|service (?:temporarily )?unavailable|bad gateway|gateway time-?out"
    r"|50\d:? internal server error|(?:status(?: code)?|HTTP(?:/[\d.]+| error| response(?: code)?)?"
    r"|returned error|response(?: code)?"
    r"|return code is|indicate success|npm (?:error|ERR!))"
    rf"[\s:='\"(]+{_CODE}\b|\bE{_CODE}\b|\b{_CODE} server error"
)
_CONNECTION = regex(
    r"(?i)temporary failure (?:in name resolution|resolving)|EAI_AGAIN|E(?:SOCKET)?TIMEDOUT|ECONNRESET"
    r"|ENETUNREACH|(?:connect(?:ion)?|read|handshake|request) (?:has )?timed? ?out|i/o timeout"
    r"|Client\.Timeout exceeded|socket hang up|connection (?:was )?reset|network is unreachable"
    r"|no route to host|early EOF|IncompleteRead|remote end (?:hung up|closed)"
    r"|curl: \((?:18|28|35|52|56)\)|timeout was reached|Net::(?:Open|Read)Timeout"
    r"|remote host (?:closed|terminated)|premature end of content-length"
)
# A name that does not resolve may be mistyped, unless it is that of a well-known service.
_UNREACHABLE = regex(
    r"(?i)could ?n[o']t (?:resolve host|connect)|ENOTFOUND|UnknownHost|no such host|name or service not known"
    r"|connection refused|ECONNREFUSED|(?:unable|failed) to connect|unexpected EOF|certificate has expired"
)
_PUBLIC_SERVICE = regex(
    r"\b(?:github(?:usercontent)?|gitlab|npmjs|yarnpkg|nodejs|pypi|pythonhosted|anaconda|apache|maven"
    r"|gradle|sonatype|docker|ghcr|quay|gcr|golang|crates|rust-lang|rubygems|packagist|nuget|ubuntu|debian"
    r"|launchpad|googleapis|microsoft|huggingface|codecov|coveralls)\.(?:com|org|io|net|co)\b"
)
_SECRET = r"[\w-]*(?:token|secret|password|credentials?|api[_ -]?key|private[_-]key|access[_-]key)\w*"
_CREDENTIALS = regex(
    r"(?i)resource not accessible by personal|bad credentials|is not authorized to perform"
    r"|(?:could not load|unable to locate|no basic auth) credentials|credentials could not be loaded"
    r"|ENEEDAUTH|username and password required|unauthorized: (?:authentication required"
    r"|incorrect username)|ExpiredToken|security token included in the request is (?:invalid|expired)"
    r"|permission to \S+ denied to|denied \(publickey|could not read username for"
    r"|authentication failed for '|denied: (?:permission_denied|installation not allowed)"
    r"|not authorized to perform sts:|could not assume role with OIDC"
    r"|non-existent authentication information|cannot perform an interactive login"
    r"|write access to repository not granted|token required because branch|not authorized\. please check"
    r"|\bE401\b|(?:deploy|publish|upload|push|login).*\b401\b.{0,20}unauthorized"
    rf"|input required and not supplied: {_SECRET}|(?:missing|no|empty) {_SECRET} (?:was )?(?:provided"
    rf"|specified|found)"
    r"|(?-i:\b[A-Z][A-Z0-9_]*_(?:TOKEN|API_KEY)\b)\W? (?:\w+ ){0,3}?(?:not set|missing|empty|required)\b"
    r"|set the (?-i:[A-Z_]+_TOKEN) env"
)
# The project's own servers and test doubles.
_LOCAL = regex(
    r"(?i)localhost|\b127\.0\.0\.1|\b0\.0\.0\.0|::1\b|\bexample\.(?:com|org)|\.(?:test|invalid)[:/]|mock"
    r"|smoke|health"
)
_QUOTED_NAME = regex(r"""(['"`])\w+\1""")
_LAST_RETRY = "Retry(total=0"

RUN_AGAIN = "Do not change the code. Run the job again, and tell a maintainer if it fails the same way."
_TELL_A_MAINTAINER = "Do not change the code. Tell a maintainer that the CI lacks a credential or permission."
_GRANT_IT = (
    "The workflow's token may not do this. Grant it under `permissions:` in the workflow. "
    "A pull request from a fork gets a read-only token whatever that says."
)

_ASSERTION = regex(r"(?i)assert|\bexpect(?:ed|\()(?! HTTP)|\bshould\b|\bwant\b")
_TEST_OR_COMPILER = regex(
    r"--- FAIL|^\W*(?:FAIL\b|not ok|[✗✘●✕] |\d+\) \S)|\S FAILED$(?<!BUILD FAILED)|<<< (?:FAILURE|ERROR)"
    r"|Failures: [1-9]|(?i:\b[1-9]\d* (?:tests? |examples? |specs? )?(?:failed|failing|failures?)\b"
    r"|failing tests|test failures|compilation (?:failed|error|failure)|syntax ?error|cannot find symbol)"
    r"|\.\w+[:(]\d+[,:\d)]*:? (?:fatal )?error"
)
_NO_SUCH_PACKAGE = regex(
    r"(?i)\bE?404\b|ETARGET|ERESOLVE|repository (?:does not exist|not found)|manifest unknown"
    r"|confirm the import path|unknown revision|could not find (?:artifact|gem)|compatible versions"
    r"|unable to locate package"
)
# Signs that the other end of a connection is a registry or another outside service.
_TRANSFER = regex(
    r"(?i)download|(?<!\.)\bfetch(?! failed)|install|resolv|retriev|transfer|\bpull|\bpush|upload|publish"
    r"|clon(?:e|ing)|registry|repositor|mirror|artifact|packages?\b|dependenc"
    r"|\b(?:npm|pnpm|yarn|pip|apt|docker|wget|tar|gems?)\b|\.(?:tgz|gz|xz|zip|jar|pom|whl|deb)\b"
    r"|HTTPSConnectionPool|failed to solve|request sent|service index|distribution"
)
# What a tool says around a transfer that has failed.
_CONSEQUENCE = regex(
    rf"{_TRANSFER.pattern}|deploy|log ?in|auth|connect|network|proxy|request|response|http|index"
    r"|satisfies|solve|exit|retr[yi]|fatal: |gzip: |git\b|write|writing|cop(?:y|ied)|creat|went wrong"
    r"|errno|syscall|configuring|token|credential|--help|terminated|^> Task |pack\b|unable to find image"
    r"|^\W*Dockerfile"
)
# The few outages that a compiler reports at a line and column. Otherwise it is quoting the code.
_AT_A_COLUMN = regex(r': No space left on device|: (?:Get|reading) "?https://')
_MOST_UNRELATED = 2
_SENTENCE = 5
"""Words. A shorter line, such as "ERROR: Exception:", states no failure of its own."""


class Outage(Enum):
    CERTAIN = auto()
    """The runner or a service says so itself."""
    CREDENTIALS = auto()
    PERMISSION = auto()
    """The workflow's own token was refused. The workflow says what it may do, so this is no outage."""
    CONNECTION = auto()
    """A connection broke. The project's own server may have been at the other end."""
    STATUS = auto()
    """A server answered that it is in trouble. It may be the project's own, or a test double."""


def outage_in(line: str) -> Outage | None:
    if _LOCAL.search(line) or (vocabulary.is_warning(line) and _LAST_RETRY not in line):
        return None
    line = _QUOTED_NAME.sub("", line)
    is_unreachable = _UNREACHABLE.search(line) and _PUBLIC_SERVICE.search(line)
    if "not accessible by integration" in line:
        return Outage.PERMISSION
    if _CERTAIN.search(line):
        return Outage.CERTAIN
    if _CONNECTION.search(line) or is_unreachable:
        return Outage.CONNECTION
    if _STATUS.search(line):
        return Outage.STATUS
    return Outage.CREDENTIALS if _CREDENTIALS.search(line) else None


def of_parsed(finding: Finding) -> Finding:
    """Mark an error that a parser found, if its own words show an outage."""
    text = f"{finding.tool} {finding.code}: {finding.message}\n{finding.detail}"
    is_compilers = finding.column and not finding.code.endswith(("Error", "Exception"))
    if is_compilers and not _AT_A_COLUMN.search(finding.message):
        return finding
    outage = next(filter(None, map(outage_in, text.split("\n"))), None)
    if not outage or _ASSERTION.search(text) or _NO_SUCH_PACKAGE.search(text) or _LOCAL.search(text):
        return finding
    # Tests provoke such errors on purpose, but seldom with the address of a public service.
    if finding.test and (outage is Outage.STATUS or not _PUBLIC_SERVICE.search(text)):
        return finding
    return _marked(finding, outage, text)


def of_ending(finding: Finding, ending: Sequence[str], shown: Sequence[str], context: str) -> Finding:
    """Mark a failure if an outage is the last cause in its step, and nothing points at the code.

    `ending` has the step's last meaningful lines, `shown` its most telling ones, and `context` any other
    text that may tell what the step was doing.
    """
    reports = [(index, outage) for index, line in enumerate(ending) if (outage := outage_in(line))]
    if not reports or any(map(_blames_the_author, {*ending, *shown})):
        return finding
    last, outage = reports[-1]
    has_failed_before = any(
        vocabulary.weight(line) >= vocabulary.STRONG and len(line.split()) >= _SENTENCE
        for line in filter(_is_unrelated, ending[:last])
    )
    if has_failed_before or survived_outage(ending[last + 1 :]):
        return finding
    return _marked(finding, outage, context)


def survived_outage(lines: Sequence[str]) -> bool:
    """Whether these lines, which follow an outage, show that the step has survived it."""
    unrelated = list(filter(_is_unrelated, lines))
    has_failed = any(vocabulary.weight(line) >= vocabulary.TELLING for line in unrelated)
    return (
        has_failed
        or sum(not vocabulary.unlabelled(line)[:1].isspace() for line in unrelated) > _MOST_UNRELATED
    )


def _is_unrelated(line: str) -> bool:
    said = vocabulary.unlabelled(line)
    is_empty = vocabulary.is_noise(line) or vocabulary.is_generic(line) or vocabulary.is_heading(line)
    is_related = vocabulary.FRAME.match(said) or _CONSEQUENCE.search(line) or outage_in(line)
    return not is_empty and not is_related


def _marked(finding: Finding, outage: Outage, context: str) -> Finding:
    if outage is Outage.PERMISSION:
        return replace(finding, guidance=_GRANT_IT)
    may_be_own_server = outage in (Outage.CONNECTION, Outage.STATUS)
    if may_be_own_server and not _TRANSFER.search(context) and not _PUBLIC_SERVICE.search(context):
        return finding
    guidance = _TELL_A_MAINTAINER if outage is Outage.CREDENTIALS else RUN_AGAIN
    return replace(finding, category=Category.INFRASTRUCTURE, guidance=guidance)


def shows_broken_code(line: str) -> bool:
    """Whether the line reports a failed test or compilation."""
    said = vocabulary.unlabelled(line)
    is_aside = vocabulary.is_warning(line) or said.startswith("> Task ") or vocabulary.FRAME.match(said)
    return bool(_TEST_OR_COMPILER.search(said)) and not is_aside and not _AT_A_COLUMN.search(said)


def _blames_the_author(line: str) -> bool:
    is_assertion = _ASSERTION.search(line) and vocabulary.weight(line) >= vocabulary.TELLING
    is_mistyped = _NO_SUCH_PACKAGE.search(line) and not vocabulary.is_warning(line)
    return bool(is_assertion or is_mistyped or shows_broken_code(line))
