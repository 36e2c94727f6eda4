"""Jinja in a sandbox, where every value is escaped unless a filter has already made Markdown of it."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import jinja2
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, FunctionLoader, PrefixLoader, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from lld_guard.findings import plural, quote
from lld_guard.patterns import regex
from lld_guard.report import escape

BUILT_IN_PREFIX = "lld-guard"
_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the templates inside the package; a checkout has them at its top level.
_FOLDER = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"
# Past the largest limit that GitHub has, the rest would only be cut off.
_MAX_CHARACTERS = 4 << 20
_FENCE_OR_BLANKS = regex(r"^( *)(`{3,})\w*\n(?:.*\n)*?\1\2$|\n{3,}", re.MULTILINE)


class Templates:
    def __init__(self, overrides: Mapping[str, str] | None = None) -> None:
        built_in = FileSystemLoader(_FOLDER)
        loaders = [FunctionLoader(self._override), PrefixLoader({BUILT_IN_PREFIX: built_in}), built_in]
        self._ours = _built_in()
        self._theirs = _environment(ChoiceLoader(loaders)) if overrides else None
        self._overrides = overrides or {}
        self.problems: dict[str, str] = {}
        """Why an override was not used, by its name."""
        for name in overrides or ():
            self._compile(name)

    def render(self, name: str, view: object) -> str:
        if self._theirs and name not in self.problems:
            try:
                return _render(self._theirs, name, view)
            except Exception as error:  # A template can raise anything.
                self._complain(name, error)
        return _render(self._ours, name, view)

    def _compile(self, name: str) -> None:
        try:
            self._ours.get_template(name)
        except jinja2.TemplateNotFound:
            if not any(name in source for source in self._overrides.values()):
                self.problems[name] = f"The template {quote(name)} is not used: none of ours has that name."
            return
        try:
            (self._theirs or self._ours).get_template(name)
        except Exception as error:  # Deep nesting ends in a RecursionError.
            self._complain(name, error)

    def _complain(self, name: str, error: Exception) -> None:
        line = f" at line {error.lineno}" if hasattr(error, "lineno") else ""
        cause = quote(f"{type(error).__name__}: {error}"[:200])
        problem = f"The template {quote(name)} is broken{line}, so the built-in one is used: {cause}."
        self.problems[name] = problem

    def _override(self, name: str) -> str | None:
        if (source := self._overrides.get(name)) is None:
            return None
        body = self._ours.parse(source).body
        has_text = any(
            not isinstance(part, nodes.TemplateData) or part.data.strip()
            for node in body
            if isinstance(node, nodes.Output)
            for part in node.nodes
        )
        kinds = {type(node) for node in body}
        if nodes.Block in kinds and nodes.Extends not in kinds and not has_text:
            # A file of nothing but blocks can only mean to replace those blocks in ours.
            return f'{{% extends "{BUILT_IN_PREFIX}/{name}" %}}{source}'
        return source


@cache
def _built_in() -> Environment:
    return _environment(FileSystemLoader(_FOLDER))


def _environment(loader: jinja2.BaseLoader) -> Environment:
    environment = ImmutableSandboxedEnvironment(
        loader=loader,
        autoescape=True,
        finalize=_as_markdown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # Comments break at every line end and files at none, so <br> would break twice in one of them.
    environment.globals["br"] = Markup("  ")
    environment.filters.update(
        code=lambda value: Markup(escape.code_span(value)),
        fence=lambda value, language="text": Markup(escape.fence(value, language)),
        cell=lambda value: Markup(escape.cell(_as_markdown(value))),
        link=lambda label, url: Markup(f"[{_as_markdown(label)}]({url})") if url else _as_markdown(label),
        plain=lambda value: Markup(escape.printable(str(value))),
        data=lambda value: Markup(escape.quoted_data(str(value))),
        plural=plural,
    )
    return environment


def _as_markdown(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    return Markup("" if value is None else escape.text(value))


def _render(environment: Environment, name: str, view: object) -> str:
    pieces, length = [], 0
    for piece in environment.get_template(name).generate(view=view):
        pieces.append(str(piece))
        length += len(piece)
        if length > _MAX_CHARACTERS:
            pieces.append(f"\n\nCut short at {_MAX_CHARACTERS:,} characters. The JSON report is complete.")
            break
    return _tidy("".join(pieces))


def _tidy(markdown: str) -> str:
    """Empty blocks leave runs of blank lines behind. Those inside a fence are content, and stay."""
    return _FENCE_OR_BLANKS.sub(lambda match: match[0] if match[2] else "\n\n", markdown).strip()
