"""Python code in a design calls, or quotes, a function of this repository in a way that it does not have."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lld_guard.findings import Severity
from lld_guard.lld.code.plan_code import PlanCode
from lld_guard.lld.code.snippets import Snippet
from lld_guard.lld.design import Design
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.source.outline import RECEIVERS, Definition, Outline
from lld_guard.wording import did_you_mean, show

if TYPE_CHECKING:
    from lld_guard.source.calls import Call

# Any other decorator or base class may change how a thing is called.
_PLAIN = {"staticmethod", "classmethod", "dataclass", "dataclasses.dataclass", "object", "ABC"}
_ADVICE = "Correct the code, or say that the design changes it."


def check(design: Design) -> Iterator[Problem]:
    for snippet in _python(design):
        yield from (_misquoted if snippet.shows_existing_code else _miscalled)(design.code, snippet)


def _python(design: Design) -> list[Snippet]:
    return [snippet for snippet in design.code.snippets if snippet.language == "python"]


def _quoted_files(design: Design) -> Iterator[str]:
    quoting = (each for each in _python(design) if each.shows_existing_code and len(each.files) == 1)
    return (each.files[0].path for each in quoting if each.files[0].is_on_base)


def _miscalled(code: PlanCode, snippet: Snippet) -> Iterator[Problem]:
    if not code.imports:
        return
    from lld_guard.source.calls import calls_in, fault_in

    for call in calls_in(snippet.code):
        found = _called(code, snippet, call)
        if not found and not call.is_on_an_object and (found := _in_module(code, call)):
            call = call._replace(method="")
        if not found or not (home := code.outline_of(found[0])) or not _is_plain(found[1]):
            continue
        path, definition = found
        name = f"{definition.name}.{call.method}" if call.method else definition.name
        if code.rewrites(call.method or definition.name, path):
            continue
        if function := _function(home, definition, call.method):
            fault = fault_in(call, function)
            if fault and not code.plans_name(fault[0], path):
                yield Problem(
                    f"The call of {show(name)} {fault[1]} {show(fault[0])}.",
                    f"{show(path)} has {show(function.signature.text)}. {_ADVICE}",
                    snippet.line_of(call.line),
                    key=f"{name} {fault[0]}",
                    subject=path,
                )
        elif _lacks_method(home, definition, call) and not code.plans_name(call.method, path):
            methods = [each.name for each in home.definitions if each.owner == definition.name]
            yield Problem(
                f"{show(definition.name)} in {show(path)} has no method {show(call.method)}.",
                f"{did_you_mean(call.method, methods, 0.6)} {_ADVICE}".lstrip(),
                snippet.line_of(call.line),
                key=name,
                subject=path,
            )


def _called(code: PlanCode, snippet: Snippet, call: "Call") -> tuple[str, Definition] | None:
    """What the nearest import above it brings in under that name."""
    uses = code.imports_by_alias.get(call.name, [])
    above = [use for use in uses if use.snippet.passage.line <= snippet.passage.line]
    modules = code.modules_of(above[-1]) if above else []
    return code.definition(modules[0].path, above[-1].written.name) if len(modules) == 1 else None


def _in_module(code: PlanCode, call: "Call") -> tuple[str, Definition] | None:
    """As in `cart.total()`, after `from shop import cart` or `import shop.cart as cart`."""
    uses = code.imports_by_alias.get(call.name, [])
    if len(written := {(use.written.module, use.written.name) for use in uses}) != 1:
        return None
    module, name = written.pop()
    whole = f"{module.removesuffix('.')}.{name}" if name else module
    modules = code.modules_of(uses[0]._replace(written=uses[0].written._replace(module=whole)))
    return (
        code.definition(modules[0].path, call.method) if len(modules) == 1 and not modules[0].member else None
    )


def _is_plain(definition: Definition) -> bool:
    return definition.kind != "value" and _PLAIN.issuperset((*definition.decorators, *definition.bases))


def _function(home: Outline, definition: Definition, method: str) -> Definition | None:
    """What takes the arguments: the function, or a method of the class."""
    if definition.kind == "function":
        return None if method else definition
    own = home.named(method or "__init__", definition.name)
    return own[0] if len(own) == 1 and _is_plain(own[0]) else None


def _lacks_method(home: Outline, definition: Definition, call: "Call") -> bool:
    is_closed = definition.kind == "class" and home.is_whole
    is_there = home.named(call.method, definition.name) or home.named("__getattr__", definition.name)
    return is_closed and bool(call.method) and not is_there and not call.method.startswith(("__", "assert_"))


def _misquoted(code: PlanCode, snippet: Snippet) -> Iterator[Problem]:
    """A parameter that is only named otherwise does no harm, and a sketch may leave some out."""
    path = snippet.files[0].path if len(snippet.files) == 1 else ""
    home = code.outline_of(path)
    for quoted in snippet.outline.definitions if home else ():
        real = home.named(quoted.name) if home and quoted.kind == "function" and not quoted.is_local else []
        if len(real) == 1 and real[0].kind == "function":
            signature = real[0].signature
            names, said = (
                [p.name for p in each.parameters if p.name not in RECEIVERS]
                for each in (signature, quoted.signature)
            )
            invented = [name for name in said if name not in names]
            if invented[1:] or (invented and len(said) != len(names)):
                yield Problem(
                    f"{show(quoted.name)} is quoted with {show(invented[0])}, which it does not take.",
                    f"{show(path)} has {show(signature.text)}. Quote the file as it is now.",
                    snippet.line_of(quoted.line),
                    key=quoted.full_name,
                    subject=path,
                )


_START = files(CART) + "\n## Steps\n\n```python\nfrom shop.cart import total\n\ntotal(items, "
RULE = Rule(
    "call-mismatch",
    Severity.WARNING,
    Page(
        summary="Python code calls or quotes a function of this repository with arguments that it does "
        "not take.",
        why="An agent that copies the call gets a `TypeError`, or bends the function to fit. It covers an "
        "unknown keyword, too many arguments or too few, a method that the class lacks, and a "
        "signature that is quoted as current. Nothing is said of a function that the design rewrites, of "
        "a call that is cut short with `...`, or of a class with a base or a decorator that could change "
        "it.",
        failing=_START + "vat_rate=19)\n```\n",
        passing=_START + "rate=19)\n```\n",
        existing={"shop/cart.py": "def total(items, rate=0):\n    return sum(items)\n"},
    ),
    check,
    needs=_quoted_files,
    is_capped=True,
    is_about_old_code=True,
)
