"""Writes the parts of the manual that come from the code. `make docs` runs it.

A page asks for a part with `<!-- generated: NAME -->`, and the part ends at `<!-- end -->`.
"""

import argparse
import importlib
import inspect
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from lld_guard import api
from lld_guard.checker import catalogue
from lld_guard.checker.catalogue import RULES
from lld_guard.cli.main import COMMANDS
from lld_guard.config.homes import HOMES
from lld_guard.config.settings import Settings
from lld_guard.demo import play
from lld_guard.findings import CHECK_WEAKENED
from lld_guard.lld.profiles import profile_names, resolve
from lld_guard.lld.read.reading import FORMS
from lld_guard.lld.resolve.certainty import Case
from lld_guard.lld.resolve.policy import IN_A_FORMAL_LLD, IN_A_PLAN
from lld_guard.logs.parsers.registry import PARSERS
from lld_guard.report.handoff import Handoff
from lld_guard.report.json_format import dump, to_json
from lld_guard.report.pages import Notice
from lld_guard.report.view import Item, PlaceLink, TickItem, View
from scripts import limits, plugin, settings_schema

ROOT = Path(__file__).parents[1]
GENERATED = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [" | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in row) for row in rows]
    return "".join(f"| {line} |\n" for line in [header, " | ".join("---" for _ in header.split("|")), *lines])


def spans(values: Iterable[object]) -> str:
    return ", ".join(f"`{str(value).lower() if isinstance(value, bool) else value}`" for value in values)


class _Recorder(argparse.ArgumentParser):
    """Keeps the arguments that a command declares, since argparse has no public way to list them."""

    def __init__(self) -> None:
        self.declared: list[argparse.Action] = []
        super().__init__(add_help=False)

    def add_argument(self, *names: Any, **options: Any) -> argparse.Action:
        self.declared.append(super().add_argument(*names, **options))
        return self.declared[-1]

    def add_mutually_exclusive_group(self, **options: Any) -> Any:
        return self


def commands() -> str:
    parts = [table("Command | What it does", ((f"[`{c}`](#{c})", does) for c, does in COMMANDS.items()))]
    for name in COMMANDS:
        module = importlib.import_module(f"lld_guard.cli.{name}")
        parser = _Recorder()
        module.configure(parser)
        parts += [f"### {name}\n", f"{module.__doc__.strip()}\n", _examples(module.EXAMPLES)]
        if shown := [each for each in parser.declared if each.help != argparse.SUPPRESS]:
            parts.append(table("Argument | Meaning", map(_argument, shown)))
    return "\n".join(parts)


def _examples(text: str) -> str:
    """`--help` sets a remark apart by spaces. Here it becomes a comment, so that the line can be pasted."""
    pairs = [line.strip().partition("  ")[::2] for line in text.splitlines()]
    width = max((len(example) for example, remark in pairs if remark), default=0)
    lines = [f"{example:{width}}  # {remark.strip()}" if remark else example for example, remark in pairs]
    return "\n".join(["```yaml" if lines[0].startswith("- ") else "```sh", *lines, "```\n"])


def _argument(action: argparse.Action) -> tuple[str, str]:
    value = "" if action.nargs == 0 else str(action.metavar or action.dest.upper())
    value += "..." if action.nargs in ("*", "+", argparse.REMAINDER) else ""
    meaning = (action.help or "") % vars(action)
    if action.choices and not all(str(choice) in meaning for choice in action.choices):
        meaning = f"{meaning}; one of {spans(action.choices)}".removeprefix("; ")
    return f"`{' '.join([*action.option_strings, value]).strip()}`", meaning


def settings() -> str:
    schema = settings_schema.schema()

    def rows(model: dict[str, Any], prefix: str) -> Iterator[tuple[str, str, str]]:
        for name, field in model["properties"].items():
            if "$ref" not in field:
                default = field.get("default")
                values = default if isinstance(default, list) else [] if default is None else [default]
                yield f"`{prefix}{name}`", spans(values), field["description"]
            places = {".": field, "[].": field.get("items"), ".NAME.": field.get("additionalProperties")}
            for joint, place in places.items():
                if place and "$ref" in place:
                    yield from rows(schema["$defs"][place["$ref"].rpartition("/")[2]], prefix + name + joint)

    return table("Key | Default | Meaning", rows(schema, ""))


def action(part: str) -> str:
    entries = YAML(typ="safe").load(ROOT / "action.yml")[part]

    def meaning(entry: dict[str, str]) -> str:
        return entry["description"] + (
            f" The default is `{entry['default']}`." if entry.get("default") else ""
        )

    return table("Name | Meaning", ((f"`{name}`", meaning(entry)) for name, entry in entries.items()))


def parsers() -> str:
    """A parser's module starts by saying what it reads."""
    rows: dict[str, dict[str, None]] = {}
    for parser in PARSERS:
        summary = (sys.modules[parser.read.__module__].__doc__ or "").partition("\n\n")[0]
        rows.setdefault(spans(parser.tools), {})[summary] = None
    return table("`--tool` | What it reads", ((tools, " ".join(rows[tools])) for tools in sorted(rows)))


def rules() -> str:
    rows = ((f"[`{c}`](#{c})", catalogue.default_of(rule), rule.page.summary) for c, rule in RULES.items())
    index = table("Code | Default | Fires when", rows)
    return "\n".join([index, f"{catalogue.SETTING}\n", *map(catalogue.page, RULES.values())])


def homes() -> str:
    globs: dict[str, list[str]] = {}
    for home in HOMES:
        globs.setdefault(home.family or "Any other", []).append(home.glob)
    return table("Tool | Documents", ((family, spans(each)) for family, each in globs.items()))


def forms() -> str:
    """A form's module starts with a sentence and an example."""
    texts = [(inspect.getdoc(sys.modules[read.__module__]) or "").partition("\n\n") for read in FORMS]
    return "\n".join(f"{what}\n\n```text\n{example}\n```\n" for what, _, example in texts)


def certainty() -> str:
    rows = (
        (case.when, *(case.severity(each) or "passes" for each in (IN_A_PLAN, IN_A_FORMAL_LLD)))
        for case in Case
    )
    return table("The missing path | In a plan | In a formal LLD", rows)


def profiles() -> str:

    def row(name: str) -> tuple[str, str, str]:
        profile = resolve(name, Settings())
        changed: dict[str, list[str]] = {}
        for code, rule in RULES.items():
            # Only `rules` sets the severity of a weakened check, since no design is involved.
            if code != CHECK_WEAKENED and (level := profile.severity(rule)) != rule.severity:
                changed.setdefault(level or "off", []).append(code)
        rules = " ".join(f"**{level.capitalize()}:** {spans(codes)}." for level, codes in changed.items())
        return f"`{name}`", ", ".join(profile.sections) or "None", rules or "None"

    header = "Profile | Sections wanted | Changes to the rules' defaults"
    return table(header, map(row, profile_names(Settings())))


def comment_commands() -> str:
    """What `/lld-guard help` replies."""
    template = (ROOT / "templates/notice.md.j2").read_text("utf-8")
    return template.partition("{% block help %}\n")[2].partition("{% endblock %}")[0]


def report() -> str:
    with tempfile.TemporaryDirectory() as folder:
        shown = to_json(play(Path(folder))[0].report)
    shown["diagnostics"] = shown["diagnostics"][:1]
    shown["documents"][0]["rows"] = shown["documents"][0]["rows"][:1]
    return f"```json\n{dump(shown)}```\n"


def api_functions() -> str:
    def row(function: Callable[..., object]) -> tuple[str, str]:
        typed = inspect.signature(function).parameters.values()
        plain = inspect.Signature([each.replace(annotation=each.empty) for each in typed])
        return f"`{function.__name__}{plain}`", function.__doc__ or ""

    public = (getattr(api, name) for name in api.__all__)
    return table("Function | What it does", map(row, filter(inspect.isfunction, public)))


def make_targets() -> str:
    targets = re.findall(r"^([a-z-]+):.*## (.*)", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
    return table("Command | What it does", ((f"`make {name}`", does) for name, does in targets))


def template_blocks() -> str:
    return table(
        "Template | Blocks",
        (
            (f"`{path.name}`", spans(re.findall(r"{% block (\w+)", path.read_text("utf-8"))) or "none")
            for path in sorted(ROOT.glob("templates/*.j2"))
        ),
    )


def template_values() -> str:
    kinds = {
        "`view` in the comment, summary, record and prompt": View,
        "Each of its `items`": Item,
        "Each of its `ticks`": TickItem,
        "An item's `places`, a tick's `place` and `evidence`, and `commit`": PlaceLink,
        "`view` in the hand-off, where `report` is the above": Handoff,
        "`view` in a notice": Notice,
    }
    rows = ((name, spans(field.name for field in fields(kind))) for name, kind in kinds.items())
    return table("Object | Fields", rows)


def limit_table(values: dict[str, int]) -> str:
    return table("What | At most", ((what, f"{value:,}") for what, value in values.items()))


PARTS: dict[str, Callable[[], str]] = {
    "action-limits": lambda: limit_table(limits.ACTION),
    "api": api_functions,
    "certainty": certainty,
    "commands": commands,
    "comment-commands": comment_commands,
    "design-limits": lambda: limit_table(limits.DESIGNS),
    "forms": forms,
    "homes": homes,
    "inputs": lambda: action("inputs"),
    "log-limits": lambda: limit_table(limits.LOGS),
    "make": make_targets,
    "outputs": lambda: action("outputs"),
    "parsers": parsers,
    "profiles": profiles,
    "report": report,
    "rules": rules,
    "settings": settings,
    "template-blocks": template_blocks,
    "template-values": template_values,
}


def current_files() -> dict[Path, str]:
    """Each file of the manual and of the plugin, as it should be."""
    files = {
        page: GENERATED.sub(lambda m: f"{m[1]}\n{PARTS[m[2]]()}\n{m[3]}", page.read_text("utf-8"))
        for page in sorted(ROOT.glob("docs/**/*.md"))
    }
    return files | {settings_schema.PATH: settings_schema.schema_text()} | plugin.current_files()


if __name__ == "__main__":
    for path, text in current_files().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="\n")
