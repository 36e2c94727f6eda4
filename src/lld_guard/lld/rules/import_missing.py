"""A code block imports a module or a name of this repository that is not there."""

import builtins
from collections.abc import Iterator
from itertools import islice

from lld_guard.findings import Severity
from lld_guard.lld.code.plan_code import SnippetImport
from lld_guard.lld.design import Design
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.names import fold, words_in
from lld_guard.repo.tree import name_in, parent_of
from lld_guard.source.lookup import language_of
from lld_guard.source.modules import Module
from lld_guard.wording import did_you_mean, listing, show

_MAX_SEARCHED = 10


def check(design: Design) -> Iterator[Problem]:
    for use in design.code.imports:
        modules = design.code.modules_of(use)
        yield from filter(None, [_of_module(design, use, modules) or _of_name(design, use, modules)])


def _of_module(design: Design, use: SnippetImport, modules: list[Module]) -> Problem | None:
    code = design.code
    if not modules or not all(each.is_missing for each in modules):
        return None
    for stem in (each.path for each in modules):
        package = f"{parent_of(stem)}/__init__.py"
        # A mock's target goes on through the names in a package.
        is_member = use.written.is_mock and not code.lacks(package, name_in(stem))
        if (
            is_member
            or code.may_have_module(stem, use.written.module)
            or ((found := code.outline_of(package)) and found.is_dynamic)
        ):
            return None
    near = _near_modules(design, modules[0].path, use.snippet.language)
    return Problem(
        f"The module {show(use.written.module)} does not exist, and the design does not create it.",
        f"Did you mean {listing(near, 'or')}?"
        if near
        else "Import the module that holds this today, or plan the new one.",
        use.line,
        key=use.written.module,
        candidates=near,
    )


def _near_modules(design: Design, stem: str, language: str) -> tuple[str, ...]:
    near = design.suggester.near(stem + (".py" if language == "python" else ".ts"), is_directory=False).paths
    namesakes = design.suggester.index.files_with_stem(fold(name_in(stem)))
    return near or tuple(path for path in namesakes if language_of(path))[:3]


def _of_name(design: Design, use: SnippetImport, modules: list[Module]) -> Problem | None:
    code = design.code
    if not modules or modules[0].is_missing or use.written.name in ("", "*", "default"):
        return None
    path, name = modules[0].path, modules[0].member or use.written.name
    # Python gives every module some names, and `patch` also finds the built-in ones there.
    if use.snippet.language == "python" and (
        (name.startswith("__") and name != "__version__") or (use.written.is_mock and hasattr(builtins, name))
    ):
        return None
    if not all(code.lacks(each.path, name) for each in modules) or code.plans_name(name, path):
        return None
    inside = [f"{parent_of(each.path)}/{name}" for each in modules if name_in(each.path) == "__init__.py"]
    if any(
        design.tree.is_directory(stem) or code.may_have_module(stem, use.written.module) for stem in inside
    ):
        return None
    if use.written.is_mock and path in code.changed:
        return None  # A test mocks a name where the new code will have imported it.
    offered = sorted(found.exports if (found := code.outline_of(path)) else ())
    others = {each: code.outline_of(each) for each in (*code.files_to_read(), *_places_to_look(design, name))}
    homes = [other for other, own in others.items() if own and name in own.exports and own.named(name, "")]
    said = f"It is defined in {listing(homes, limit=2)}." if homes else did_you_mean(name, offered, 0.6)
    return Problem(
        f"{show(path)} has no {show(name)} to {'mock' if use.written.is_mock else 'import'}.",
        f"{said} Use what is really there, or say that the design adds it.".lstrip(),
        use.line,
        key=f"{path} {name}",
        subject=path,
        candidates=tuple(homes[:3]),
    )


def _places_to_look(design: Design, name: str) -> list[str]:
    index = design.suggester.index
    return [path for word in words_in(name) for path in index.files_with_word(word)[:3]][:_MAX_SEARCHED]


def _searches(design: Design) -> Iterator[str]:
    """Known only once the modules have been read."""
    code = design.code
    names = ((use.written.name, each.path) for use in code.imports for each in code.modules_of(use))
    for name in islice((name for name, path in names if name and code.lacks(path, name)), _MAX_SEARCHED):
        yield from _places_to_look(design, name)


_START = files(CART) + "\n## Steps\n\n```python\nfrom shop.cart import "
RULE = Rule(
    "import-missing",
    Severity.WARNING,
    Page(
        summary="A code block imports or mocks a module or name of this repository that is not there.",
        why="An agent follows the plan into an `ImportError`. Python, TypeScript and JavaScript are read, "
        "with source roots, `tsconfig` aliases, workspaces and re-exports. Nothing is said of what the "
        "design or a sibling adds, of generated, dynamic or third-party modules, or of a file that the "
        "change has edited.",
        failing=_START + "cart_totals\n```\n",
        passing=_START + "cart_total\n```\n",
        existing={"shop/cart.py": "def cart_total(items):\n    return sum(items)\n"},
    ),
    check,
    needs=lambda design: design.code.files_to_read(),
    searches=_searches,
    is_capped=True,
    is_about_old_code=True,
)
