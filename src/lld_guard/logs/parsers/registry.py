"""Every parser. Where two could claim a line, the earlier one is asked first."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lld_guard.errors import UsageError
from lld_guard.logs.collection import Entry
from lld_guard.logs.parser import Parser
from lld_guard.logs.parsers import (
    tsc,
)

PARSERS = (tsc.PARSER,)
TOOLS = tuple(sorted({tool for parser in PARSERS for tool in parser.tools}))


def select(tool: str | None, custom: Sequence[str] = ()) -> Sequence[Parser]:
    if tool is None:
        return PARSERS
    known = [*TOOLS, *custom]
    if tool not in known:
        near = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(tool, known, n=1))
        raise UsageError(f"no parser is named {tool!r}.{near} There are: {', '.join(known)}")
    return [parser for parser in PARSERS if tool in parser.tools]


def rerun_commands(entries: Iterable[Entry]) -> Iterator[str]:
    targets = defaultdict(list)
    for entry in entries:
        if entry.target:
            targets[entry.finding.tool].append(entry.target)
    for parser in PARSERS:
        if parser.rerun and parser.tools[0] in targets:
            yield parser.rerun(targets[parser.tools[0]])
