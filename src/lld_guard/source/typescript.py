"""TypeScript and JavaScript, read with tree-sitter. It recovers from errors, so a sketch needs no more."""

from collections.abc import Iterator
from functools import cache

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from lld_guard.source.outline import Definition, Import, Kind, Outline

_GRAMMARS = {
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
    "javascript": tree_sitter_javascript.language,
}
_FUNCTIONS = {
    *("function_declaration", "generator_function_declaration", "function_signature", "function_expression"),
    *("arrow_function", "method_definition", "method_signature", "abstract_method_signature"),
}
_TYPES = {
    *("class_declaration", "abstract_class_declaration", "class", "interface_declaration"),
    *("enum_declaration", "type_alias_declaration", "internal_module"),
}
_VALUES = {
    *("variable_declarator", "public_field_definition", "field_definition", "property_signature"),
    *("enum_assignment", "pair"),
}
_NAMES = {"identifier", "type_identifier", "property_identifier", "private_property_identifier"}
_SHORTHANDS = {"shorthand_property_identifier", "shorthand_property_identifier_pattern"}
_MAX_DEPTH = 8
_LOADERS = {"require", "import"}
_MOCKERS = {f"{runner}.{verb}" for runner in ("jest", "vi") for verb in ("mock", "doMock")}


def outline(source: str, grammar: str) -> Outline:
    root = Parser(_language(grammar)).parse(source.encode(errors="replace")).root_node
    result = Outline(is_whole=not root.has_error)
    pending = [(root, "", False)]
    while pending:
        node, owner, is_local = pending.pop()
        kind = node.type
        if kind in _FUNCTIONS or kind in _TYPES or kind in _VALUES:
            definitions = list(_definitions(node, owner, is_local=is_local))
            result.definitions += definitions
            if kind in _FUNCTIONS:
                owner, is_local = "", True
            elif definitions:
                owner = definitions[0].name
        elif kind == "import_statement":
            result.imports += _imports(node)
        elif kind == "export_statement":
            _read_export(node, result)
        elif kind == "call_expression":
            result.imports += _loaded(node)
        pending += [(child, owner, is_local) for child in reversed(node.named_children) if child.child_count]
    # CommonJS fills its exports as it runs, and a type in a comment is exported without a word.
    result.is_dynamic |= not (result.exports or result.exports_all_of) or "@typedef" in source
    return result


def literal(source: str) -> object:
    """The objects, arrays and strings of a JavaScript literal. Any other value is None."""
    root = Parser(_language("javascript")).parse(f"({source}\n)".encode(errors="replace")).root_node
    return None if root.has_error else _value(root.named_children[0].named_children[0], _MAX_DEPTH)


def _value(node: Node | None, depth: int) -> object:
    parts = [child for child in node.named_children if child.type != "comment"] if node and depth else []
    match node and node.type:
        case "parenthesized_expression" if parts:
            return _value(parts[0], depth - 1)
        case "object":
            return {_module(_field(pair, "key")): _value(_field(pair, "value"), depth - 1) for pair in parts}
        case "array":
            return [_value(part, depth - 1) for part in parts]
    return _module(node) or None


@cache
def _language(grammar: str) -> Language:
    return Language(_GRAMMARS[grammar]())


def _text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def _field(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def _line(node: Node) -> int:
    return node.start_point[0] + 1


def _bound(pattern: Node | None) -> Iterator[Node]:
    """The names that a declaration binds, also by destructuring."""
    pending = [pattern] if pattern else []
    for node in pending:
        if node.type in _NAMES or node.type in _SHORTHANDS:
            yield node
        elif node.type.endswith("_pattern"):
            pending += [inner] if (inner := _field(node, "value", "left")) else node.named_children


def _definitions(node: Node, owner: str, *, is_local: bool) -> Iterator[Definition]:
    is_function = any(each and each.type in _FUNCTIONS for each in (node, _field(node, "value")))
    kind: Kind = "function" if is_function else "class" if node.type in _TYPES else "value"
    for name in _bound(_field(node, "name", "property", "key")):
        yield Definition(_text(name), kind, _line(name), node.end_point[0] + 1, owner, is_local)


def _module(node: Node | None) -> str:
    return _text(node)[1:-1] if node and node.type == "string" and not node.has_error else ""


def _imports(statement: Node) -> Iterator[Import]:
    """Of an `import`, or of an `export … from`."""
    source = _field(statement, "source")
    if not source or not (module := _module(source)):
        return
    yield Import(module, "", _line(source))
    pending = [] if statement.has_error else list(statement.named_children)
    for node in pending:
        if node.type in ("import_specifier", "export_specifier"):
            yield Import(
                module, _text(_field(node, "name")), _line(node), _text(_field(node, "alias", "name"))
            )
        elif node.type == "identifier":
            yield Import(module, "default", _line(node), _text(node))
        elif node.type in ("import_clause", "named_imports", "export_clause"):
            pending += node.named_children


def _read_export(statement: Node, result: Outline) -> None:
    result.imports += _imports(statement)
    parts = {child.type: child for child in statement.children}
    result.is_dynamic |= "=" in parts
    if "default" in parts:
        result.exports.add("default")
    elif "*" in parts:
        result.exports_all_of.append(_module(_field(statement, "source")))
    elif clause := parts.get("export_clause") or parts.get("namespace_export"):
        result.exports.update(_text(_field(each, "alias", "name") or each) for each in clause.named_children)
    elif declaration := _field(statement, "declaration"):
        if declaration.type == "ambient_declaration":
            declaration = declaration.named_children[0]
        for node in (declaration, *declaration.named_children):
            name = _field(node, "name") or (node if declaration.type == "import_alias" else None)
            is_dotted = name and name.type == "nested_identifier"
            result.exports.update([_text(name).partition(".")[0]] if is_dotted else map(_text, _bound(name)))


def _loaded(call: Node) -> Iterator[Import]:
    """The module of `require("a")`, `import("a")` or `vi.mock("a")`."""
    function, arguments = _field(call, "function"), _field(call, "arguments")
    if not function or not arguments or function.end_byte - function.start_byte > len("jest.doMock"):
        return
    callee, module = _text(function), _module(next(iter(arguments.named_children), None))
    # A third argument makes Jest's mock virtual: the module need not exist.
    if module and (callee in _LOADERS or (callee in _MOCKERS and arguments.named_child_count < 3)):
        yield Import(module, "", _line(call), is_mock=callee in _MOCKERS)
