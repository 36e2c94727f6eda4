"""What callers can rely on in a Python function's signature. Nothing is imported or run."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
_ANY_VALUE = "..."


class Parameter(NamedTuple):
    name: str
    """Or `*args` or `**kwargs`, whatever those are called."""
    default: str = ""
    """A literal, `...` for any other value, and empty if it must be given."""
    is_keyword_only: bool = False

    def accepts(self, declared: "Parameter") -> bool:
        defaults = (declared.default, self.default)
        has_its_default = bool(self.default) and (defaults[0] == defaults[1] or _ANY_VALUE in defaults)
        return (has_its_default or not declared.default) and self.is_keyword_only <= declared.is_keyword_only


@dataclass(frozen=True, slots=True)
class Signature:
    name: str
    owner: str
    """Its class, if any."""
    line: int
    text: str
    is_async: bool
    parameters: tuple[Parameter, ...]

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}".lstrip(".")

    def agrees_with(self, code: "Signature") -> bool:
        """Annotations make no difference, nor do optional parameters that the code adds."""
        ours, theirs = ({p.name: p for p in each.parameters} for each in (self, code))
        in_order = [p.name for p in self.parameters if not p.is_keyword_only]
        return (
            self.is_async == code.is_async
            and all(name in theirs and theirs[name].accepts(p) for name, p in ours.items())
            and all(p.default for name, p in theirs.items() if name not in ours)
            and in_order == [name for name in theirs if name in in_order]
        )


def parse(source: str | bytes) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def signature_of(node: Function, owner: str, line: int) -> Signature:
    is_async = isinstance(node, ast.AsyncFunctionDef)
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    text = f"{'async ' * is_async}def {node.name}({ast.unparse(node.args)}){returns}"
    parameters = tuple(p for p in _parameters(node.args) if p.name not in ("self", "cls"))
    return Signature(node.name, owner, line, text, is_async, parameters)


def _parameters(arguments: ast.arguments) -> Iterator[Parameter]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for argument, default in zip(positional, defaults, strict=True):
        yield Parameter(argument.arg, _default(default))
    if arguments.vararg:
        yield Parameter("*args", _ANY_VALUE)
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        yield Parameter(argument.arg, _default(default), is_keyword_only=True)
    if arguments.kwarg:
        yield Parameter("**kwargs", _ANY_VALUE, is_keyword_only=True)


def _default(node: ast.expr | None) -> str:
    if node is None:
        return ""
    return ast.unparse(node) if isinstance(node, ast.Constant) else _ANY_VALUE
