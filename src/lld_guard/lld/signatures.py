"""Python signatures, as an LLD declares them and as code defines them. Nothing is imported or run."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lld_guard.lld.reading.blocks import Block
from lld_guard.lld.reading.document import Document
from lld_guard.lld.sections import COMMENTARY, SIGNATURES

_PYTHON = ("python", "python3", "py", "pyi", "")
_DEF = re.compile(r"\s*(?:async\s+)?def\s+\w")
_CLASS = re.compile(r"class\s+(\w+)")
_MAX_HEADER_LINES = 40
_OLD_GENERICS = {"List", "Dict", "Set", "FrozenSet", "Tuple", "Type"}
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Parameter(NamedTuple):
    name: str
    """Or `*`, `*args` or `**kwargs`, whatever those are called."""
    annotation: str = ""
    default: str = ""
    """A literal; `...` for any other value."""


@dataclass(frozen=True, slots=True)
class Signature:
    name: str
    owner: str
    """Its class, if any."""
    line: int
    text: str
    is_async: bool
    parameters: tuple[Parameter, ...]
    returns: str

    def agrees_with(self, code: "Signature") -> bool:
        """What only one of the two states is no difference."""
        if self.is_async != code.is_async or len(self.parameters) != len(code.parameters):
            return False
        return _alike(self.returns, code.returns) and all(
            ours.name == theirs.name
            and _alike(ours.annotation, theirs.annotation)
            and bool(ours.default) == bool(theirs.default)
            and _alike(ours.default.replace("...", ""), theirs.default.replace("...", ""))
            for ours, theirs in zip(self.parameters, code.parameters, strict=True)
        )


@dataclass(slots=True)
class Declared:
    signatures: list[Signature] = field(default_factory=list)
    passed_over: int = 0


def declared_in(document: Document) -> Declared:
    declared = Declared()
    for section in document.sections:
        if section.within(SIGNATURES) and not section.within(COMMENTARY):
            for block in section.blocks:
                if block.kind == "fence" and block.info.partition(" ")[0].lower() in _PYTHON:
                    _read_fence(block, declared)
    return declared


def defined_in(source: bytes) -> list[Signature] | None:
    """None if it does not parse."""
    module = _parse(source)
    try:
        return (
            [_signature(node, owner, node.lineno) for node, owner in _functions(module, "")]
            if module
            else None
        )
    except (RecursionError, ValueError):
        return None


def _read_fence(block: Block, declared: Declared) -> None:
    """Each `def` is read by itself, since the bodies around it are often pseudocode."""
    lines = textwrap.dedent("\n".join(block.lines)).split("\n")
    owner, in_string, before = "", False, len(declared.signatures) + declared.passed_over
    for index, line in enumerate(lines):
        if not in_string and line[:1].isalpha():
            owner = match[1] if (match := _CLASS.match(line)) else ""
        if not in_string and _DEF.match(line):
            signature = _read_header(lines[index : index + _MAX_HEADER_LINES], owner, block.line + 1 + index)
            declared.signatures += [signature] if signature else []
            declared.passed_over += signature is None
        in_string ^= line.count('"""') % 2 == 1
    if len(declared.signatures) + declared.passed_over == before and _parse("\n".join(lines)) is None:
        declared.passed_over += 1


def _read_header(lines: list[str], owner: str, line: int) -> Signature | None:
    """The header ends at the first line where it parses."""
    for count, text in enumerate(lines, 1):
        if count > 1 and _DEF.match(text):
            break
        header = "\n".join(lines[:count]).strip()
        for ending in ("\n ...", "", ": ...") if ")" in header else ():
            if (module := _parse(header + ending)) and isinstance(node := module.body[0], _Function):
                try:
                    return _signature(node, owner, line)
                except (RecursionError, ValueError):
                    return None
    return None


def _parse(source: str | bytes) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def _functions(node: ast.AST, owner: str) -> Iterator[tuple[_Function, str]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _Function):
            yield child, owner
        if not isinstance(child, ast.expr):
            yield from _functions(child, child.name if isinstance(child, ast.ClassDef) else owner)


def _signature(node: _Function, owner: str, line: int) -> Signature:
    is_async = isinstance(node, ast.AsyncFunctionDef)
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    text = f"{'async ' * is_async}def {node.name}({ast.unparse(node.args)}){returns}"
    parameters = tuple(p for p in _parameters(node.args) if p.name not in ("self", "cls"))
    return Signature(node.name, owner, line, text, is_async, parameters, _type(node.returns))


def _parameters(arguments: ast.arguments) -> Iterator[Parameter]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for argument, default in zip(positional, defaults, strict=True):
        yield Parameter(argument.arg, _type(argument.annotation), _default(default))
    if arguments.vararg or arguments.kwonlyargs:
        yield Parameter("*args" if arguments.vararg else "*")
    by_keyword = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    yield from sorted(Parameter(a.arg, _type(a.annotation), _default(default)) for a, default in by_keyword)
    if arguments.kwarg:
        yield Parameter("**kwargs")


def _default(node: ast.expr | None) -> str:
    if node is None:
        return ""
    return ast.unparse(node) if isinstance(node, ast.Constant) else "..."


def _type(node: ast.expr | None) -> str:
    """One spelling for `Optional[List["A"]]` and `list[pkg.A] | None`."""
    match node:
        case None:
            return ""
        case ast.Constant(value=str(text)) if (module := _parse(text)) and module.body:
            return _type(module.body[0].value) if isinstance(module.body[0], ast.Expr) else text
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name.lower() if name in _OLD_GENERICS else name
        case ast.BinOp(left=left, op=ast.BitOr(), right=right):
            return _union([_type(left), _type(right)])
        case ast.Subscript(value=value, slice=inner):
            return _generic(_type(value), inner.elts if isinstance(inner, ast.Tuple) else [inner])
        case ast.List(elts=items):
            return _generic("", items)
    return ast.unparse(node)


def _generic(name: str, arguments: list[ast.expr]) -> str:
    types = [_type(argument) for argument in arguments]
    if name in ("Optional", "Union"):
        return _union(types + ["None"] * (name == "Optional"))
    return f"{name}[{', '.join(types).replace(' | ', '|')}]"


def _union(types: list[str]) -> str:
    return " | ".join(sorted({member for written in types for member in written.split(" | ")}))


def _alike(ours: str, theirs: str) -> bool:
    """`dict` and `dict[str, int]` do not contradict each other."""
    return not ours or not theirs or ours in (theirs, _bare(theirs)) or _bare(ours) == theirs


def _bare(annotation: str) -> str:
    return " | ".join(member.partition("[")[0] for member in annotation.split(" | "))
