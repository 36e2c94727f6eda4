"""The calls in a piece of Python, and why a signature would refuse one."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from lld_guard.source.outline import Definition
from lld_guard.source.python import dotted, parse


class Call(NamedTuple):
    name: str
    """Of the function or class, as the code knows it."""
    method: str
    """If it is called on that class, or on an object that the same code has made of it."""
    line: int
    positional: int
    keywords: tuple[str, ...]
    is_whole: bool
    """False if it unpacks arguments, or leaves some out with `...`."""
    is_on_an_object: bool


def calls_in(source: str) -> Iterator[Call]:
    module, _ = parse(source)
    nodes = list(ast.walk(module))
    made: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.Assign):
            maker = dotted(node.value.func) if isinstance(node.value, ast.Call) else ""
            made.setdefault(dotted(node.targets[0]), set()).add(maker)
        elif isinstance(node, ast.arg):
            made.setdefault(node.arg, set()).add("")
    lines = source.split("\n")
    meant_to_fail = {
        inner
        for node in nodes
        if isinstance(node, ast.With) and any("raises" in ast.unparse(each).lower() for each in node.items)
        for inner in ast.walk(node)
    }
    for node in nodes:
        if not isinstance(node, ast.Call) or node in meant_to_fail:
            continue
        name, method = _callee(node.func, made)
        text = "".join(lines[node.lineno - 1 : node.end_lineno]) if name else ""
        keywords = tuple(each.arg for each in node.keywords if each.arg)
        unpacks = len(keywords) < len(node.keywords) or any(isinstance(a, ast.Starred) for a in node.args)
        is_whole = not (unpacks or "..." in text or "…" in text)
        is_on_an_object = isinstance(node.func, ast.Attribute) and dotted(node.func.value) != name
        if name:
            yield Call(name, method, node.lineno, len(node.args), keywords, is_whole, is_on_an_object)


def _callee(function: ast.expr, made: dict[str, set[str]]) -> tuple[str, str]:
    if not isinstance(function, ast.Attribute):
        return ("" if dotted(function) in made else dotted(function)), ""
    holder = function.value
    makers = (
        {dotted(holder.func)} if isinstance(holder, ast.Call) else made.get(dotted(holder), {dotted(holder)})
    )
    return (next(iter(makers)) if len(makers) == 1 else ""), function.attr


def fault_in(call: Call, function: Definition) -> tuple[str, str] | None:
    """The argument at fault, and what is wrong with it. It completes "The call ..."."""
    signature = function.signature
    # Python passes a method its object, or its class, by position and under any name.
    is_bound = call.is_on_an_object or not call.method or "classmethod" in function.decorators
    is_method = function.owner and "staticmethod" not in function.decorators
    if is_method and is_bound:
        has_receiver = signature.parameters[:1] and signature.parameters[0].name != "*args"
        signature = signature._replace(parameters=signature.parameters[bool(has_receiver) :])
    names = [parameter.name for parameter in signature.parameters]
    unknown = [keyword for keyword in call.keywords if keyword not in names and "**kwargs" not in names]
    if unknown:
        return unknown[0], "passes the unknown keyword"
    in_order = [parameter for parameter in signature.parameters if not parameter.is_keyword_only]
    if call.is_whole and call.positional > len(in_order) and "*args" not in names:
        return str(call.positional), "passes too many positional arguments:"
    given = {*call.keywords, *(parameter.name for parameter in in_order[: call.positional])}
    lacking = [each.name for each in signature.parameters if not each.default and each.name not in given]
    return (lacking[0], "leaves out the required") if lacking and call.is_whole else None
