"""Tells failures of the runner, the network and the CI's set-up from the author's.

Excusing a real fault is worse than blaming an outage on the author, so any doubt leaves it the author's.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from lld_guard.findings import Category, Finding
from lld_guard.logs.findings import vocabulary

RUN_AGAIN = "Do not change the code. Run the job again, and tell a maintainer if it fails the same way."
_TELL_A_MAINTAINER = "Do not change the code. Tell a maintainer that the CI lacks a credential or permission."

_MACHINE = re.compile(
    r"(?i)no space left on device|ENOSPC(?!.*watchers)|not enough space on the disk|disk quota exceeded"
    r"|(?:out of|insufficient) disk space|lost communication with the server|received a shutdown signal"
    r"|cannot connect to the docker daemon|could not get lock /var/lib/(?:dpkg|apt)"
    r"|storage quota has been hit"
)
_STATUS = r"(?:50[0234]|52[0-4]|429|408)"
_OUTAGE = re.compile(
    r"(?i)rate.?limit(?:ed| exceeded| reached)|(?:exceeded|reached|hit) (?:\w+ ){1,3}rate limit"
    r"|too ?many ?requests|service (?:temporarily )?unavailable|bad gateway|gateway time-?out"
    r"|50\d:? internal server error"
    rf"|(?:status(?: code)?|HTTP(?:/[\d.]+| error| response(?: code)?)?|returned error|response(?: code)?"
    rf"|return code is|indicate success)[\s:='\"(]+{_STATUS}\b|\bE{_STATUS}\b|\b{_STATUS} server error"
    r"|temporary failure (?:in name resolution|resolving)|EAI_AGAIN|E(?:SOCKET)?TIMEDOUT|ECONNRESET"
    r"|ENETUNREACH|(?:connect(?:ion)?|read|handshake) (?:has )?timed? ?out|i/o timeout"
    r"|Client\.Timeout exceeded|socket hang up|connection (?:was )?reset|network is unreachable"
    r"|no route to host|remote end (?:hung up|closed)|early EOF|RPC failed; curl"
    r"|curl: \((?:7|18|28|35|52|56)\)|hash sum mismatch|mirror sync in progress|IncompleteRead"
    r"|trouble with your network|CondaHTTPError: HTTP 000|Net::(?:Open|Read)Timeout"
    r"|remote host (?:closed|terminated)|premature end of content-length|keyserver receive failed"
    r"|services aren't available|failed to connect to \S+ port"
)
# A name that does not resolve may be mistyped, unless it is that of a well-known service.
_UNREACHABLE = re.compile(
    r"(?i)could ?n[o']t (?:resolve host|connect)|ENOTFOUND|UnknownHost|no such host|name or service not known"
    r"|connection refused|ECONNREFUSED|unable to connect|unexpected EOF|certificate has expired"
)
_PUBLIC_SERVICE = re.compile(
    r"\b(?:github(?:usercontent)?|gitlab|npmjs|yarnpkg|nodejs|pypi|pythonhosted|anaconda|apache|maven"
    r"|gradle|sonatype|docker|ghcr|quay|gcr|golang|crates|rust-lang|rubygems|packagist|nuget|ubuntu|debian"
    r"|launchpad|googleapis|microsoft|huggingface|codecov|coveralls)\.(?:com|org|io|net|co)\b"
)
_SECRET = r"[\w-]*(?:token|secret|password|credentials?|api[_ -]?key|private[_-]key|access[_-]key)\w*"
_CREDENTIALS = re.compile(
    r"(?i)resource not accessible by (?:integration|personal)|bad credentials|is not authorized to perform"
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
    r"|(?-i:\b[A-Z][A-Z0-9_]*(?:TOKEN|SECRET|API_KEY|PASSWORD)\b)\W? (?:\w+ ){0,3}?(?:not set|missing"
    r"|empty|required)\b"
)
# The project's own servers and test doubles.
_LOCAL = re.compile(
    r"(?i)localhost|\b127\.0\.0\.1|\b0\.0\.0\.0|::1\b|\bexample\.(?:com|org)|\.(?:test|invalid)[:/]|mock"
)
_ASSERTION = re.compile(r"(?i)assert|\bexpect(?:ed|\()(?! HTTP)|\bshould\b|\bwant\b")
_TEST_OR_COMPILER = re.compile(
    r"--- FAIL|^\W*(?:FAIL\b|not ok|[✗✘●✕] |\d+\) \S)|\S FAILED$(?<!BUILD FAILED)|<<< (?:FAILURE|ERROR)"
    r"|Failures: [1-9]|(?i:\b[1-9]\d* (?:tests? |examples? |specs? )?(?:failed|failing|failures?)\b"
    r"|failing tests|test failures|compilation (?:failed|error|failure)|syntax ?error|cannot find symbol)"
    r"|\.\w+[:(]\d+[,:\d)]*:? (?:fatal )?error"
)
_NO_SUCH_PACKAGE = re.compile(
    r"(?i)\bE?404\b|ETARGET|ERESOLVE|repository (?:does not exist|not found)|manifest unknown"
    r"|confirm the import path|unknown revision|could not find artifact"
)
# What a tool goes on to say once a transfer has failed.
_CONSEQUENCE = re.compile(
    r"(?i)download|fetch|install|resolv|retriev|transfer|pull|push|upload|publish|deploy|clon|log ?in|auth"
    r"|connect|network|proxy|request|response|http|registry|repositor|index|distribution|satisfies"
    r"|dependenc|solve|exit|retr[yi]|fatal: |tar: |gzip: |git\b|write|writing|cop(?:y|ied)|creat"
    r"|went wrong|configur|errno|syscall|token|credential"
)
_LAST_RETRY = "Retry(total=0"


def of_parsed(finding: Finding) -> Finding:
    """Mark an error that a parser found, if its own words show an outage."""
    lines = [finding.message, *finding.detail.split("\n")]
    text = f"{finding.code}: " + "\n".join(lines)
    if finding.column and not finding.code.endswith(("Error", "Exception")):
        return finding  # A compiler or linter is quoting the code.
    if _ASSERTION.search(text) or _NO_SUCH_PACKAGE.search(text) or _LOCAL.search(text):
        return finding
    # Tests provoke such errors on purpose, unless they name a public service.
    if finding.test and not _PUBLIC_SERVICE.search(text):
        return finding
    return _marked(finding, next(filter(None, map(_guidance, text.split("\n"))), ""))


def of_lines(finding: Finding, lines: Sequence[str]) -> Finding:
    """Mark a failure that these lines explain, if an outage is the last cause in them and no code failed."""
    guidances = [_guidance(line) for line in lines]
    last = max((index for index, guidance in enumerate(guidances) if guidance), default=None)
    if last is None or any(map(_blames_the_author, lines)):
        return finding
    for line in lines[last + 1 :]:
        if vocabulary.weight(line) >= vocabulary.TELLING and not _CONSEQUENCE.search(line):
            return finding
    return _marked(finding, guidances[last])


def is_outage(line: str) -> bool:
    return bool(_guidance(line))


def _marked(finding: Finding, guidance: str) -> Finding:
    return replace(finding, category=Category.INFRASTRUCTURE, guidance=guidance) if guidance else finding


def _guidance(line: str) -> str:
    """What to do about the outage that the line reports; nothing if it reports none."""
    if _LOCAL.search(line) or (vocabulary.is_warning(line) and _LAST_RETRY not in line):
        return ""
    if _MACHINE.search(line) or _OUTAGE.search(line):
        return RUN_AGAIN
    if _UNREACHABLE.search(line) and (_PUBLIC_SERVICE.search(line) or _LAST_RETRY in line):
        return RUN_AGAIN
    return _TELL_A_MAINTAINER if _CREDENTIALS.search(line) else ""


def _blames_the_author(line: str) -> bool:
    said = vocabulary.unlabelled(line)
    if vocabulary.is_warning(line) or said.startswith("> Task ") or vocabulary.FRAME.match(said):
        return False
    is_assertion = _ASSERTION.search(said) and vocabulary.weight(line) >= vocabulary.TELLING
    return bool(is_assertion or _TEST_OR_COMPILER.search(said) or _NO_SUCH_PACKAGE.search(said))
