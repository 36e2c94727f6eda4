"""RSpec's list of failures, and errors outside its examples."""

from collections.abc import Iterator, Sequence

from lld_guard.logs.parsers.shared import rerun
from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Target
from lld_guard.patterns import regex

_EXAMPLE = regex(r"  \d+\) (?P<test>.+)")
_OUTSIDE_END = regex(r"An error occurred |Finished in |No examples found|Run options")
_FRAME = regex(rf"\s*# (?P<file>\S.*?):(?P<line>{NUMBER})(?::in |$)")
_SOURCE = regex(r"\s*(?:\d+\.\d+\) )?Failure/Error:")
_EXCEPTION = regex(r"\s*(?P<code>[A-Z]\w*(?:::\w+)*):$")
_GEM = regex(r"/gems/|/lib/ruby/|^<internal")
_BOILERPLATE = regex(r"\s*(?:$|\(compared using|Diff:$|@@ )")


def read(cursor: Cursor) -> Iterator[Failure]:
    if (cursor.peek() or "").startswith("An error occurred "):
        if any(map(_SOURCE.match, cursor.ahead(5))):
            cursor.skip()
            yield _failure(cursor.take_until(_OUTSIDE_END), None)
    # Jasmine and others use the same heading.
    elif any(
        _SOURCE.match(line) or _FRAME.match(line) or "Expected pending" in line for line in cursor.ahead(12)
    ):
        cursor.skip()
        cursor.skip()
        while example := cursor.take_if(_EXAMPLE):
            yield _failure(cursor.take_indented(2, blanks=True), example["test"])


def _failure(lines: Sequence[str], test: str | None) -> Failure:
    frames = [
        Place.of(frame) for frame in map(_FRAME.match, lines) if frame and not _GEM.search(frame["file"])
    ]
    start = next((index for index, line in enumerate(lines) if _SOURCE.match(line)), None)
    if start is not None:
        # The failing source comes first. If it spans lines, an empty one ends it.
        is_long = lines[start].endswith("Error:") and "" in lines[start:]
        lines = lines[lines.index("", start) if is_long else start + 1 :]
    words = [line for line in lines if not _FRAME.match(line) and not _BOILERPLATE.match(line)] or [""]
    typed = _EXCEPTION.match(words[0]) if len(words) > 1 else None
    message, *detail = words[1:] if typed else words
    if detail and detail[0].lstrip().startswith("got: "):
        message = f"{message}; {detail.pop(0).strip()}"
    suite = next((frame.file for frame in reversed(frames) if frame.file.endswith("_spec.rb")), "")
    code = typed["code"] if typed else ""
    return Failure("rspec", message, code, places=frames, detail=detail, test=test, suite=suite)


def command(targets: Sequence[Target]) -> str:
    examples = [word for name in rerun.names(targets) for word in ("-e", name)]
    return rerun.command("bundle exec rspec", *rerun.suites(targets), *examples)


PARSER = Parser(
    ("rspec",), read, starts=r"Failures:\n\n  1\) |An error occurred (?:while loading|in a)", rerun=command
)
