"""Python, read with `ast`."""

import ast
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from functools import lru_cache

from lld_guard.source.outline import ANY_VALUE, RECEIVERS, Definition, Import, Outline, Parameter, Signature

Function = ast.FunctionDef | ast.AsyncFunctionDef
_MAX_STATEMENT_LINES = 60
# What a line of a sketch may lack: nothing, a body, a colon too, or the function below a decorator.
_ENDINGS = ("", "\n ...", ": ...", "\ndef _(): ...")
_PATCHERS = ("patch", "setattr", "delattr")
_NAMESPACE_EDITORS = (
    "globals()",
    "locals()",
    "vars()",
    "sys.modules[__name__]",
    "__path__",
    "declare_namespace",
)


def outline(source: str, *, is_module: bool) -> Outline:
    """Only a module's has its exports."""
    module, is_whole = parse(source)
    result = Outline(is_whole=is_whole)
    try:
        _read_scope(module, result, owner="", function=None)
        if any(f"{patcher}(" in source for patcher in _PATCHERS):
            result.imports += filter(None, map(_mocked, ast.walk(module)))
        if is_whole and is_module:
            with warnings.catch_warnings(action="ignore"):
                names = symtable.symtable(source, "", "exec").get_symbols()
            result.exports = {
                n.get_name() for n in names if n.is_local() or n.is_imported() or n.is_declared_global()
            }
    except (RecursionError, ValueError, SyntaxError):  # An expression is too deep, or a number too long.
        result.is_whole = False
    result.is_dynamic = "__getattr__" in result.exports or any(map(source.__contains__, _NAMESPACE_EDITORS))
    return result


def parse(source: str) -> tuple[ast.Module, bool]:
    """Also says whether all of it parsed. Of a sketch, it holds the statements that parse by themselves."""
    module = _parse(source) or _parse(textwrap.dedent(source))
    return (module, True) if module else (_parse_sketch(source.split("\n")), False)


def dotted(node: ast.AST) -> str:
    """`a.b.c` for such an expression, and empty for any other."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(names)]) if isinstance(node, ast.Name) else ""


def _parse(source: str) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def _parse_sketch(lines: list[str]) -> ast.Module:
    """Indentation alone says which function or class a statement belongs to."""
    module = ast.Module([], [])
    scopes: list[tuple[int, ast.Module | ast.ClassDef | Function]] = [(-1, module)]
    decorators: list[ast.expr] = []
    index = 0
    while index < len(lines):
        text = lines[index].lstrip()
        statements, length = _statement_at(lines, index) if text and text[0] != "#" else ([], 1)
        indent = len(lines[index]) - len(text)
        while (statements or text[:1].isidentifier()) and scopes[-1][0] >= indent:
            scopes.pop()
        for statement in statements:
            ast.increment_lineno(statement, index)
            if isinstance(statement, Function) and text[0] == "@":
                decorators += statement.decorator_list
                continue
            scopes[-1][1].body.append(statement)
            if isinstance(statement, ast.ClassDef | Function):
                statement.decorator_list, decorators = decorators, []
                scopes.append((indent, statement))
        index += length
        for _, scope in scopes[1:] if statements else ():
            scope.end_lineno = index  # type: ignore[union-attr]
    return module


def _statement_at(lines: list[str], start: int) -> tuple[list[ast.stmt], int]:
    """With the number of lines that it takes. It ends where its brackets and long strings are closed."""
    quotes = brackets = 0
    for end in range(start, min(start + _MAX_STATEMENT_LINES, len(lines))):
        quotes, brackets = quotes + (opened := _opened_by(lines[end]))[0], brackets + opened[1]
        if not quotes % 2 and brackets <= 0:
            text = "\n".join(lines[start : end + 1]).lstrip()
            module = next(filter(None, (_parse(text + ending) for ending in _ENDINGS)), None)
            return (module.body, end + 1 - start) if module else ([], 1)
    return [], 1


@lru_cache(maxsize=2 * _MAX_STATEMENT_LINES)
def _opened_by(line: str) -> tuple[int, int]:
    """How many triple quotes it has, and how many more brackets it opens than it closes."""
    code = line.partition("  #")[0]
    return line.count('"""') + line.count("'''"), sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def _read_scope(scope: ast.AST, result: Outline, owner: str, function: Function | None) -> None:
    """`owner` is the nearest class around it, and `function` the nearest function."""
    member_of = owner if isinstance(scope, ast.ClassDef) else ""
    optional: set[ast.AST] = set()
    for node in _statements(scope):
        if isinstance(node, ast.ClassDef | Function):
            result.definitions.append(_definition(node, member_of, is_local=bool(function)))
            inner = (node.name, function) if isinstance(node, ast.ClassDef) else (owner, node)
            _read_scope(node, result, *inner)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            imports = [each._replace(is_optional=node in optional) for each in _imports(node)]
            result.imports += imports
            result.exports_all_of += [each.module for each in imports if each.name == "*"]
        elif isinstance(node, ast.Try) and any(map(_catches_imports, node.handlers)):
            optional.update(node.body)
        for target in _assigned(node):
            holder, _, name = dotted(target).rpartition(".")
            if holder in ("", *RECEIVERS) and name:
                lines = target.lineno, getattr(node, "end_lineno", None) or target.lineno
                place = (owner, False) if holder else (member_of, bool(function))
                result.definitions.append(Definition(name, "value", *lines, *place))


def _catches_imports(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else "ImportError"
    return "ImportError" in caught or "ModuleNotFoundError" in caught


def _statements(scope: ast.AST) -> Iterator[ast.AST]:
    """Also those under `if`, `try` and the like, but not those of an inner function or class."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.stmt | ast.excepthandler | ast.match_case | ast.withitem):
            yield node
            if not isinstance(node, ast.ClassDef | Function | ast.Assign | ast.Expr | ast.Return):
                yield from _statements(node)


def _assigned(node: ast.AST) -> Iterator[ast.expr]:
    targets = [getattr(node, field, None) for field in ("target", "optional_vars", "name")]
    targets += node.targets if isinstance(node, ast.Assign) else []
    for target in targets:  # The list grows as tuples are unpacked.
        if isinstance(target, ast.Tuple | ast.List):
            targets += target.elts
        elif isinstance(target, ast.Name | ast.Attribute):
            yield target


def _imports(node: ast.Import | ast.ImportFrom) -> Iterator[Import]:
    for each in node.names:
        alias = each.asname or each.name
        if isinstance(node, ast.Import):
            yield Import(each.name, "", each.lineno, alias)
        else:
            yield Import("." * node.level + (node.module or ""), each.name, each.lineno, alias)


def _mocked(node: ast.AST) -> Import | None:
    """The target of `patch("a.b.c")` or `monkeypatch.setattr("a.b.c", …)`, unless the call may create it."""
    match node:
        case ast.Call(func, [ast.Constant(str(target)) as first, *_], keywords):
            is_patcher = dotted(func).rpartition(".")[2] in _PATCHERS
            may_create = any(keyword.arg in ("create", "raising") for keyword in keywords)
            is_dotted_name = "." in target and all(map(str.isidentifier, target.split(".")))
            if is_patcher and is_dotted_name and not may_create:
                module, _, name = target.rpartition(".")
                return Import(module, name, first.lineno, is_mock=True)
    return None


def _definition(node: ast.ClassDef | Function, owner: str, *, is_local: bool) -> Definition:
    place = node.lineno, node.end_lineno or node.lineno, owner, is_local
    decorators = tuple(
        dotted(each.func if isinstance(each, ast.Call) else each) for each in node.decorator_list
    )
    if isinstance(node, Function):
        return Definition(node.name, "function", *place, _signature(node), decorators=decorators)
    bases = [dotted(each.value if isinstance(each, ast.Subscript) else each) for each in node.bases]
    bases += [dotted(keyword.value) for keyword in node.keywords if keyword.arg == "metaclass"]
    return Definition(node.name, "class", *place, bases=tuple(bases), decorators=decorators)


def _signature(node: Function) -> Signature:
    is_async = isinstance(node, ast.AsyncFunctionDef)
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    text = f"{'async ' * is_async}def {node.name}({ast.unparse(node.args)}){returns}"
    return Signature(text, tuple(_parameters(node.args)), is_async)


def _parameters(arguments: ast.arguments) -> Iterator[Parameter]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for argument, default in zip(positional, defaults, strict=True):
        yield Parameter(argument.arg, _default(default))
    if arguments.vararg:
        yield Parameter("*args", ANY_VALUE)
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        yield Parameter(argument.arg, _default(default), is_keyword_only=True)
    if arguments.kwarg:
        yield Parameter("**kwargs", ANY_VALUE, is_keyword_only=True)


def _default(node: ast.expr | None) -> str:
    if node is None:
        return ""
    return ast.unparse(node) if isinstance(node, ast.Constant) else ANY_VALUE
