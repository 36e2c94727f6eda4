"""Plain OpenAPI validators, such as swagger-cli and openapi-spec-validator."""

from collections.abc import Iterator

from lld_guard.logs.scan.cursor import Cursor
from lld_guard.logs.scan.parser import NUMBER, Failure, Parser, Place, Standing
from lld_guard.patterns import regex

_LIST = regex(r".{0,40}(?:Swagger|OpenAPI)(?: schema| spec\w*)? validation failed[.:]? *(?P<message>.*)")
_REASON = regex(r"[ \t]+(?:- )?(?P<message>\S.*)")
_FILE = r"(?P<file>\S.{0,300}?\.(?:ya?ml|json))"
_ONE = regex(rf"{_FILE}(?::(?P<line>{NUMBER}))?: (?:Validation )?Error: (?P<message>.+)")
_WHERE = regex(r"On instance(?P<path>\[.*\]):$")
_ERROR_LINE = regex(r"\W{0,4}(?:Error|ERROR|error)\b\W+(?P<message>.+)")
_MENTION = regex(rf"(?<![\w./-])(?P<file>[\w./-]+\.(?:ya?ml|json))\b(?::(?P<line>{NUMBER}))?")
_LONGEST_SCHEMA = 200


def read(cursor: Cursor) -> Iterator[Failure]:
    if head := cursor.take_if(_LIST):
        if head["message"] and not cursor.sees(_REASON):
            yield Failure("openapi", head["message"])
        while reason := cursor.take_if(_REASON):
            yield Failure.of("openapi", reason)
    elif one := cursor.take_if(_ONE):
        where = next(filter(None, map(_WHERE.match, cursor.ahead(_LONGEST_SCHEMA))), None)
        yield Failure.of("openapi", one, [f"at {where['path']}"] if where else [])


def read_error_line(cursor: Cursor) -> Iterator[Failure]:
    if error := cursor.take_if(_ERROR_LINE):
        places = [Place.of(mention) for mention in _MENTION.finditer(error["message"])]
        yield Failure("openapi", error["message"], places=places[:1], standing=Standing.LOGGED)


PARSER = Parser(
    ("openapi",),
    read,
    starts=r"Swagger [^\n]*failed|OpenAPI [^\n]*failed",
    after_colon=r" Validation Error: ",
)
ERROR_LINES = Parser(
    ("openapi",),
    read_error_line,
    starts=r"Error:|ERROR\b|error:|\[(?:ERROR|error)\]|❌ Error",
    only_for="openapi|swagger",
)
