"""Finds the definitions that hold nothing, in any language, by their indentation."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from lld_guard.patterns import regex
from lld_guard.source.lookup import defined_on

_MAX_LINES = 25
_MAX_LINE = 200
_UNWRITTEN = r"""(?:NotImplemented|UnsupportedOperation|["'](?:TODO|[^"'\n]*?(?i:not.{0,5}|un)implemented))"""
# From a definition's parameters to its end.
_HOLLOW = regex(
    r"(?:(?!\breturn\b)[^;=\n])*?(?:\s*where\b[^{]*)?(?:=>\s*)?(?:[:{=\n]|\bdo\b)\s*+"
    r"(?:pass|\.\.\.|(?:todo!|unimplemented!|TODO)\([^;{}]*\)|(?P<trivial>return(?: None| nil| null)?)"
    rf"|(?:raise|throw|panic|fatalError|error|return|Err)\b[^;{{}}]*?{_UNWRITTEN}[^;{{}}]*?)?[\s;}}]*+(?:end)?"
)
_GOES_ON = regex(r"\s*(?:[(){]|where\b|\w+:$)")
_ABSTRACT = regex(r"(?i)abstract|overload|\b(?:Protocol|ABC)\b")
_TYPE = regex(r"(?<!data )\b(?:class|struct|interface|trait|type|object|enum|module) ")


def without_stubs(code: Sequence[str]) -> tuple[list[str], dict[str, bool]]:
    """Blanks each stub in lines that have no comments, and a class that holds nothing else.

    Also gives the names that only stubs define, each with whether it is surely unwritten. A type, an abstract
    method and a bare `return` may well be complete.
    """
    stubs, written, abstract = dict[str, bool](), set(), set(_abstract_lines(code))
    # From the last line up, so that a class is judged without its stubs.
    kept, last_unwritten = list[int](), len(code)
    for start in (at for at in reversed(range(len(code))) if code[at].strip()):
        kept.append(start)
        for name in defined_on(code[start])[:1]:
            block = [code[at].strip()[:_MAX_LINE] for at in _block(code, reversed(kept))]
            match = _HOLLOW.fullmatch(_after_parameters("\n".join(block), name))
            if not match or "record " in code[start]:
                written.add(name)
                continue
            del kept[-len(block) :]
            if _TYPE.search(code[start].partition(name)[0]):
                is_next = last_unwritten < (kept[-1] if kept else len(code))
                stubs[name] = is_next and _indent(code[last_unwritten]) > _indent(code[start])
            else:
                stubs[name] = not (match["trivial"] or start in abstract)
            last_unwritten = start if stubs[name] else last_unwritten
    lines = {at: code[at] for at in kept}
    only_stubs = {name: is_sure for name, is_sure in stubs.items() if name not in written}
    return [lines.get(at, "") for at in range(len(code))], only_stubs


def _block(code: Sequence[str], indexes: Iterator[int]) -> Iterator[int]:
    yield (start := next(indexes))
    for at in islice(indexes, _MAX_LINES):
        if _indent(code[at]) <= _indent(code[start]) and not _GOES_ON.match(code[at]):
            return
        yield at


def _after_parameters(text: str, name: str) -> str:
    text = text.partition(name)[2]
    before, bracket, rest = text.partition("(")
    if not bracket or before.partition("<")[0].partition("[")[0].strip(" =") not in ("", "async"):
        return text
    depths = accumulate((sign == "(") - (sign == ")") for sign in rest)
    return rest[next((at for at, depth in enumerate(depths, 1) if depth < 0), 0) :]


def _abstract_lines(code: Sequence[str]) -> Iterator[int]:
    """Those that say so, stand under such a decorator, or lie in such a class."""
    depth = None
    for at, line in enumerate(code):
        if line.strip() and depth is not None and _indent(line) <= depth and not _GOES_ON.match(line):
            depth = None
        if _ABSTRACT.search(line):
            depth = _indent(line) if depth is None else depth
            yield from range(at, at + 3)
        elif depth is not None:
            yield at


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
