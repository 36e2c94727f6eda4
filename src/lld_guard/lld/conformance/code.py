"""The functions that Python files define, and how a declared one differs from them."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from lld_guard.lld.conformance.signatures import Function, Signature, parse, signature_of


class Drift(NamedTuple):
    line: int
    name: str
    declared: str
    defined: str = ""
    """Empty if the code has no such function."""
    path: str = ""
    """The file that has it, or else the one that should; empty if that is not known."""


class Code:
    def __init__(self) -> None:
        self._functions: defaultdict[str, list[tuple[str, Signature]]] = defaultdict(list)
        self._imported: set[str] = set()
        self._heirs: set[str] = set()
        self._records: set[str] = set()
        """Classes whose fields may give them an `__init__`, as those of a dataclass do."""

    def add(self, path: str, source: bytes) -> bool:
        """False if it does not parse."""
        module = parse(source)
        try:
            for node, owner in _statements(module, "") if module else ():
                if isinstance(node, ast.ClassDef):
                    self._add_class(node)
                elif isinstance(node, ast.ImportFrom):
                    self._imported.update(alias.asname or alias.name for alias in node.names)
                elif isinstance(node, Function):
                    self._functions[node.name].append((path, signature_of(node, owner, node.lineno)))
        except (RecursionError, ValueError):
            return False
        return module is not None

    def _add_class(self, node: ast.ClassDef) -> None:
        if node.bases:
            self._heirs.add(node.name)
        if (node.bases or node.decorator_list) and any(isinstance(s, ast.AnnAssign) for s in node.body):
            self._records.add(node.name)

    def difference(self, declared: Signature) -> Drift | None:
        """None if it agrees with a definition, or has none."""
        # Designs often show a method without its class.
        rivals = [pair for pair in self._functions[declared.name] if declared.owner in ("", pair[1].owner)]
        if not rivals or any(declared.agrees_with(defined) for _, defined in rivals):
            return None
        path, defined = min(rivals, key=lambda pair: pair[1].owner != declared.owner)
        return Drift(declared.line, declared.full_name, declared.text, defined.text, path)

    def has(self, declared: Signature, spoken_for: Collection[str]) -> bool:
        """In any file or class, public or private. A function `spoken_for` stands in for no other."""
        name, owner = declared.name, declared.owner
        if name.startswith("__"):
            is_generated = name == "__init__" and owner in self._records
            found = (each.owner for _, each in self._functions[name])
            return is_generated or any(owner in ("", other) or owner in self._heirs for other in found)
        namesakes = [
            each for n in (name.lstrip("_"), f"_{name.lstrip('_')}") for _, each in self._functions[n]
        ]
        return name in self._imported or any(
            each.full_name == declared.full_name or owner in self._heirs or each.full_name not in spoken_for
            for each in namesakes
        )


def _statements(node: ast.AST, owner: str) -> Iterator[tuple[ast.AST, str]]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child, owner
            yield from _statements(child, child.name if isinstance(child, ast.ClassDef) else owner)
