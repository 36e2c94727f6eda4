"""Holds the functions that designs declare against the Python code of a proposal."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from lld_guard.decoding import decode
from lld_guard.findings import plural, quote
from lld_guard.lld.design import Design
from lld_guard.lld.markdown.document import MAX_BYTES
from lld_guard.names import shared_head, words_in
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_test
from lld_guard.repo.proposal import Proposal, Unread
from lld_guard.source.lookup import outline
from lld_guard.source.outline import ANY_VALUE, RECEIVERS, Definition, Parameter, Signature
from lld_guard.wording import listing
from lld_guard.work.declarations import Declaration, Declared, declared_in
from lld_guard.work.evidence import Drift

MAX_PYTHON_FILES = 300
MAX_FILES_SEARCHED = 50
_TEST = regex(r"Test[A-Z_]\w*\.|test_")


def find_drift(designs: Sequence[Design], proposal: Proposal) -> tuple[list[list[Drift]], list[str]]:
    """For each design, and notes. Nothing is compared unless some Python file is changed."""
    found = [declared_in(d.document) if d.profile.is_on("signature-drift") else Declared() for d in designs]
    notes = [
        f"Passed over {plural(each.passed_over, 'signature')} in {quote(design.path)}: not valid Python."
        for design, each in zip(designs, found, strict=True)
        if each.passed_over
    ]
    declared = [
        [f for f in each.functions if not is_test(f.file) and not _is_test_function(f)] for each in found
    ]
    everything = [function for functions in declared for function in functions]
    changed = [c.path for c in proposal.changes if c.kind != "delete" and c.path.endswith(".py")]
    if not everything or not changed:
        return [[] for _ in designs], notes
    gone = {
        change.old_path or change.path for change in proposal.changes if change.kind in ("delete", "rename")
    }
    kept = {path for path in proposal.base if path.endswith(".py")} - gone
    named = [row.path for design in designs for row in design.rows] + [f.file for f in everything]
    paths = list(dict.fromkeys([*filter(kept.__contains__, named), *changed]))
    code = PythonFunctions(proposal.read(paths[:MAX_PYTHON_FILES], MAX_BYTES))
    if unread := [path for path in paths if path not in code.parsed]:
        notes.append(
            f"Could not read {listing(unread, limit=1)} as Python, so no signature is reported as absent."
        )
    names = {function.definition.full_name for function in everything}
    absent = {f for f in everything if not unread and not code.has(f.definition, names)}
    if likeliest := _likeliest_homes(absent, paths, kept):
        elsewhere = PythonFunctions(proposal.read(likeliest, MAX_BYTES))
        absent = {f for f in absent if not elsewhere.has(f.definition, names)}
    return [list(_drifts(*each, code, absent)) for each in zip(designs, declared, strict=True)], notes


def _likeliest_homes(absent: set[Declaration], seen: list[str], kept: set[str]) -> list[str]:
    """The untouched files that may have these functions: by name, then by nearness."""
    words = {word for f in absent for word in words_in(f"{f.definition.full_name} {f.file[:-3]}")}
    home = next((path for path in seen if not is_test(path)), "")
    return heapq.nlargest(
        MAX_FILES_SEARCHED,
        (path for path in kept - {*seen} if absent and not is_test(path)),
        key=lambda path: (len(words.intersection(words_in(path))), shared_head(path, home), path),
    )


def _is_test_function(function: Declaration) -> bool:
    """`test_connection` in a file that is no test is ordinary code."""
    return not function.file and bool(_TEST.match(function.definition.full_name))


def _drifts(
    design: Design, functions: list[Declaration], code: "PythonFunctions", absent: set[Declaration]
) -> Iterator[Drift]:
    listed = [path for path in dict.fromkeys(row.path for row in design.rows) if path.endswith(".py")]
    sources = [path for path in listed if not is_test(path)]
    for function in functions:
        declared, file = function
        homes = [path for path in listed if f"/{path}".endswith(f"/{file}") or file.endswith(f"/{path}")]
        if function not in absent:
            drift = code.difference(declared)
            if drift and not is_test(drift.path):
                yield drift
        elif homes or not file:  # A file that the design does not list is another design's to write.
            homes = homes or sources
            yield Drift(
                declared.line,
                declared.full_name,
                declared.signature.text,
                path="" if homes[1:] else "".join(homes),
            )


class PythonFunctions:
    def __init__(self, contents: Mapping[str, bytes | Unread]) -> None:
        outlines = {
            p: outline("python", decode(text).text) for p, text in contents.items() if isinstance(text, bytes)
        }
        self.parsed = {path: found for path, found in outlines.items() if found.is_whole}
        self._imported = {each.alias for found in outlines.values() for each in found.imports if each.name}
        definitions = [(path, each) for path, found in self.parsed.items() for each in found.definitions]
        self._functions: defaultdict[str, list[tuple[str, Definition]]] = defaultdict(list)
        for path, each in definitions:
            self._functions[each.name] += [(path, each)] * (each.kind == "function")
        classes = [
            each for _, each in definitions if each.kind == "class" and (each.bases or each.decorators)
        ]
        self._subclasses = {each.name for each in classes if each.bases}
        self._records = {each.name for each in classes if each.signature.parameters}
        """Classes whose fields may give them an `__init__`, as those of a dataclass do."""

    def difference(self, declared: Definition) -> Drift | None:
        """None if it agrees with a definition, or has none."""
        # Designs often show a method without its class.
        rivals = [pair for pair in self._functions[declared.name] if declared.owner in ("", pair[1].owner)]
        if not rivals or any(_agree(declared.signature, defined.signature) for _, defined in rivals):
            return None
        path, defined = min(rivals, key=lambda pair: pair[1].owner != declared.owner)
        return Drift(declared.line, declared.full_name, declared.signature.text, defined.signature.text, path)

    def has(self, declared: Definition, spoken_for: Collection[str]) -> bool:
        """In any file or class, public or private. A function `spoken_for` stands in for no other."""
        name, owner = declared.name, declared.owner
        if name.startswith("__"):
            is_generated = name == "__init__" and owner in self._records
            found = (each.owner for _, each in self._functions[name])
            return is_generated or any(owner in ("", other) or owner in self._subclasses for other in found)
        namesakes = [
            each for n in (name.lstrip("_"), f"_{name.lstrip('_')}") for _, each in self._functions[n]
        ]
        return name in self._imported or any(
            each.full_name == declared.full_name
            or owner in self._subclasses
            or each.full_name not in spoken_for
            for each in namesakes
        )


def _agree(declared: Signature, code: Signature) -> bool:
    """Annotations make no difference, nor do optional parameters that the code adds."""
    ours, theirs = (
        {p.name: p for p in each.parameters if p.name not in RECEIVERS} for each in (declared, code)
    )
    in_order = [p.name for p in ours.values() if not p.is_keyword_only]
    return (
        declared.is_async == code.is_async
        and all(name in theirs and _accepts(theirs[name], p) for name, p in ours.items())
        and all(p.default for name, p in theirs.items() if name not in ours)
        and in_order == [name for name in theirs if name in in_order]
    )


def _accepts(real: Parameter, declared: Parameter) -> bool:
    defaults = (declared.default, real.default)
    has_its_default = bool(real.default) and (defaults[0] == defaults[1] or ANY_VALUE in defaults)
    return (has_its_default or not declared.default) and real.is_keyword_only <= declared.is_keyword_only
