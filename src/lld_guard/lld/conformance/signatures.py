"""Python signatures, as an LLD declares them and as code defines them. Nothing is imported or run."""

import ast
import re
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lld_guard.lld.markdown.blocks import Block
from lld_guard.lld.markdown.document import Document
from lld_guard.lld.sections import COMMENTARY, SIGNATURES

_PYTHON = ("python", "python3", "py", "pyi", "")
_DEF = re.compile(r"\s*(?:async\s+)?def\s+\w")
_CLASS = re.compile(r"\s*class\s+(\w+)")
_SUPERSEDED = re.compile(
    r"#\W*(?:before|old|current|previous|was)(?: signature| version| code)?\s*(?:[:(-]|$)", re.IGNORECASE
)
_PYTHON_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.py\b")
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
    files: list[str] = field(default_factory=list)
    """Those that its comments name: a design also shows functions of files that it leaves alone."""


class Drift(NamedTuple):
    line: int
    name: str
    declared: str
    defined: str = ""
    """Empty if the code has no such function."""
    path: str = ""


class Code:
    """The functions and classes of some Python files."""

    def __init__(self) -> None:
        self._functions: defaultdict[str, list[tuple[str, Signature]]] = defaultdict(list)
        self._heirs: set[str] = set()
        self._records: set[str] = set()
        """Classes whose fields may give them an `__init__`, as those of a dataclass do."""

    def add(self, path: str, source: bytes) -> bool:
        """False if it does not parse."""
        module = _parse(source)
        try:
            for node, owner in _definitions(module, "") if module else ():
                if isinstance(node, ast.ClassDef):
                    self._add_class(node)
                else:
                    self._functions[node.name].append((path, _signature(node, owner, node.lineno)))
        except (RecursionError, ValueError):
            return False
        return module is not None

    def _add_class(self, node: ast.ClassDef) -> None:
        if node.bases:
            self._heirs.add(node.name)
        if (node.bases or node.decorator_list) and any(isinstance(s, ast.AnnAssign) for s in node.body):
            self._records.add(node.name)

    def drift(self, declared: Signature) -> Drift | None:
        namesakes = self._functions[declared.name]
        # Designs often show a method without its class.
        rivals = [pair for pair in namesakes if declared.owner in ("", pair[1].owner)]
        inherited = [pair for pair in namesakes if pair[1].owner and declared.owner in self._heirs]
        if any(declared.agrees_with(defined) for _, defined in rivals or inherited):
            return None
        name = f"{declared.owner}.{declared.name}".lstrip(".")
        if rivals:
            path, defined = min(rivals, key=lambda pair: pair[1].owner != declared.owner)
            return Drift(declared.line, name, declared.text, defined.text, path)
        is_generated = declared.name == "__init__" and declared.owner in self._records
        return None if is_generated else Drift(declared.line, name, declared.text)


def declared_in(document: Document) -> Declared:
    declared = Declared()
    for section in document.sections:
        if section.within(SIGNATURES) and not section.within(COMMENTARY):
            for block in section.blocks:
                if block.kind == "fence" and block.info.partition(" ")[0].lower() in _PYTHON:
                    _read_fence(block, declared)
    return declared


def _read_fence(block: Block, declared: Declared) -> None:
    """Each `def` is read by itself, since the bodies around it are often pseudocode."""
    lines = textwrap.dedent("\n".join(block.lines)).split("\n")
    comments = (line for line in lines if line.startswith("#"))
    declared.files += [path for comment in comments for path in _PYTHON_FILE.findall(comment)]
    starts = list(_declarations(lines))
    for index, owner in starts:
        signature = _read_header(lines[index : index + _MAX_HEADER_LINES], owner, block.line + 1 + index)
        declared.signatures += [signature] if signature else []
        declared.passed_over += signature is None
    if not starts and _parse("\n".join(lines)) is None:
        declared.passed_over += 1


def _declarations(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The index and class of each `def`, but for those inside a function or under a comment like "Before"."""
    # The indent and name of the module and of each open class. A function's name is None.
    scopes: list[tuple[int, str | None]] = [(-1, "")]
    in_string = is_superseded = False
    for index, line in enumerate(lines):
        text = line.lstrip()
        indent = len(line) - len(text)
        if not in_string and text.startswith("#"):
            is_in_body = scopes[-1][1] is None and scopes[-1][0] < indent
            is_superseded = is_superseded if is_in_body else bool(_SUPERSEDED.match(text))
        elif not in_string and text[:1].isidentifier():
            while scopes[-1][0] >= indent:
                scopes.pop()
            owner = scopes[-1][1]
            if owner is not None and (opened := _CLASS.match(line)):
                scopes.append((indent, opened[1]))
            elif owner is not None and _DEF.match(line):
                scopes.append((indent, None))
                if not is_superseded:
                    yield index, owner
        in_string ^= line.count('"""') % 2 == 1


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


def _definitions(node: ast.AST, owner: str) -> Iterator[tuple[_Function | ast.ClassDef, str]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _Function | ast.ClassDef):
            yield child, owner
        if not isinstance(child, ast.expr):
            yield from _definitions(child, child.name if isinstance(child, ast.ClassDef) else owner)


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
