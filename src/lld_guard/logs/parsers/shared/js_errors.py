"""Reads a JavaScript error as runners print it: a message, perhaps a diff, a code frame and a stack."""

from collections.abc import Iterable, Sequence

from lld_guard.logs.scan.parser import NUMBER, Failure, Place
from lld_guard.patterns import regex

_POSITION = rf":(?P<line>{NUMBER})(?::(?P<column>{NUMBER}))?"
_FRAMES = (
    regex(rf"\s*(?:at|›) [^(/]{{1,300}} \((?P<file>.+?){_POSITION}\)(?: {{)?$"),
    regex(rf"\s*(?:at|›) (?:async )?(?P<file>\S.*?){_POSITION}(?: {{)?$"),
)
_VITEST_FRAME = regex(rf"\s*❯ (?P<file>(?P<function>(?:new |async )?[^\s/\\]+ )?.+?){_POSITION}$")
STACK_LINE = regex(r"\s+at (?:\S.*[\d)>](?: \{)?|<Jasmine>)$|\s*[❯›] \S.*\d\)?$")
_CODE_FRAME = regex(r"\s*+(?:>\s*+)?(?:\d+\s*+)?\|")
_TYPE = regex(r"(?:Uncaught )?(?P<code>(?:[A-Z]\w*)?(?:Error|Exception))(?: \[\w+\])?(?:: |:?$)")
_CAUSE = regex(r"\s*(?:Caused by|\[cause\]): ")
_BOILERPLATE = regex(
    r"\s*+(?:(?:Object |Array )?[\[\]{}(),]*$|(?:Error Context|Serialized Error|Plugin|File): "
    r"|Snapshot name: |Require stack:"
    r"|(?:› )?- (?:/|[A-Z]:\\)\S+\.[cm]?[jt]sx?$|If this is a long-running test|Add a timeout value|⎯|.* ───"
    r"|(?:\d+ )?│|╭─|─+╯)"
)
_LEGEND = regex(r"\s*([-+] (?:Expected|Received|Snapshot))(?: +[-+] \d+)?$")
_MOCHA_LEGEND = "+ expected - actual"
_ASIDE = regex(r" // (?:Object\.is equality|deep equality|indexOf)$| For async tests and hooks, .*")
# Where parsers and timeouts name the file in the message, as they have no stack.
_FILE = r"(?P<file>(?:/|[A-Za-z]:\\|file://)[^:()'\"]{1,400}\.[cm]?[jt]sx?)"
_MENTIONS = tuple(
    regex(pattern)
    for pattern in (
        rf"^\s*(?:\w+: )?{_FILE}: .*\((?P<line>{NUMBER}):(?P<column>{NUMBER})\):?$",
        rf"^\s*(?P<file>[^\s:][^:]*\.[cm]?[jt]sx?){_POSITION}(?:$|: ERROR| - error)",
        rf"╭─\[ ?(?P<file>[^\s:][^:]*){_POSITION} ?\]$",
        rf"(?:\(|imported from |found in file ){_FILE}\)?$",
    )
)


def failure(tool: str, lines: Iterable[str], test: str | None = None, suite: str = "") -> Failure:
    words, frames, causes = _split(lines, suite)
    mentioned = [Place.of(match) for line in words[:8] for m in _MENTIONS if (match := m.search(line))]
    first = words[0].strip() if words else ""
    typed = _TYPE.match(first)
    message = _ASIDE.sub("", first[typed.end() :] if typed else first)
    detail = _tidy([line for line in words[1:] if line.strip() != first])
    if not message and detail:
        message = detail.pop(0)
    code = typed["code"] if typed else ""
    exact = [place for place in mentioned if place.line]
    # A syntax error's stack leads only to whoever imported the file.
    first_places = [*exact, *frames] if code == "SyntaxError" else [*frames, *exact]
    places = [*first_places, *(place for place in mentioned if not place.line)]
    if suite:
        places.append(Place(suite))
    return Failure(tool, message, code, places=places, detail=detail + causes, test=test, suite=suite)


def frame(line: str, suite: str = "") -> Place | None:
    if match := _VITEST_FRAME.match(line):
        # Vitest puts only a space between a function and its file, and a path may hold spaces too.
        function = match["function"] or ""
        skip = 0 if suite.startswith(function) else len(function)
        return Place.of(match)._replace(file=match["file"][skip:])
    return next((Place.of(match) for pattern in _FRAMES if (match := pattern.match(line))), None)


def _split(lines: Iterable[str], suite: str) -> tuple[list[str], list[Place], list[str]]:
    words: list[str] = []
    frames: list[Place] = []
    causes: list[str] = []
    in_stack = False
    for line in lines:
        if STACK_LINE.match(line):
            in_stack = True
            if not causes and (place := frame(line, suite)):
                frames.append(place)
        elif in_stack and _CAUSE.match(line):
            causes.append(line.strip())
        elif not in_stack and line and not _CODE_FRAME.match(line):
            words.append(line)
    # Playwright heads its code frame with a bare file name, ahead of the real stack.
    return words, [place for place in frames if place.column] or frames, causes


def _tidy(lines: Sequence[str]) -> list[str]:
    stripped = [line.strip() for line in lines]
    # Mocha follows Node's own diff with another, whose signs are the other way round.
    start = stripped.index(_MOCHA_LEGEND) if _MOCHA_LEGEND in stripped else 0
    kept: list[str] = []
    for line in lines[start:]:
        legend = _LEGEND.match(line)
        if legend and kept and _LEGEND.match(kept[-1]):
            kept[-1] += f" {legend[1]}"
        elif not _BOILERPLATE.match(line):
            kept.append(line[: legend.end(1)] if legend else _ASIDE.sub("", line))
    return kept
