"""Docker builds: the instruction that failed, and why."""

from collections.abc import Iterator
from itertools import pairwise

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Standing
from lld_guard.patterns import regex

_VERDICT = regex(r"(?:ERROR: )?(?:failed to build: )?(?:target \S+: )?failed to solve: (?P<message>.*)")
_PLACE = regex(rf"(?P<file>\S+):(?P<line>{NUMBER})$")
_MARKED = regex(rf" *{NUMBER} \| >>> (?P<source>.*)")
_LONGEST_RECAP = 12
# These words only wrap the cause, and the references differ on every run.
_WRAPPING = regex(
    r"failed to compute cache key: |failed to calculate checksum of ref \S+ |rpc error: .*?desc = "
)


def read(cursor: Cursor) -> Iterator[Failure]:
    if cursor.take_line("------"):
        # BuildKit repeats the instruction's last lines, which have been read already.
        for _ in range(_LONGEST_RECAP):
            if cursor.take() == "------":
                break
    elif verdict := cursor.take_if(_VERDICT):
        before = cursor.behind(60)
        places = [
            Place.of(place)
            for rule, line in pairwise(before)
            if rule.startswith("-" * 20) and (place := _PLACE.match(line))
        ]
        source = [match["source"] for match in map(_MARKED.match, before[::-1]) if match]
        standing = Standing.POINTER if "did not complete successfully" in verdict[0] else Standing.CLOSING
        message = _WRAPPING.sub("", verdict["message"])
        yield Failure("docker", message, places=places[:1], detail=source, standing=standing)


PARSER = Parser(
    ("docker",),
    read,
    starts=r"------\n > \[|ERROR: (?:failed to (?:solve|build)|target \S++ failed)"
    r"|failed to solve: |target \S++ failed to s",
)
