"""The Python functions that designs declare, and how the code of a proposal differs from them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lld_guard.decoding import decode
from lld_guard.findings import plural, quote
from lld_guard.lld.design import Design
from lld_guard.lld.markdown.blocks import Block
from lld_guard.lld.markdown.document import MAX_BYTES, Document
from lld_guard.lld.markdown.inline import MAX_PHRASE
from lld_guard.lld.markdown.sections import COMMENTARY, SIGNATURES
from lld_guard.lld.read.hedges import is_left_to_other_work
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_test
from lld_guard.repo.proposal import Proposal, Unread
from lld_guard.source.lookup import outline
from lld_guard.source.outline import ANY_VALUE, RECEIVERS, Definition, Parameter, Signature
from lld_guard.wording import listing
from lld_guard.work.evidence import Drift

MAX_PYTHON_FILES = 300
_TEST = regex(r"Test[A-Z_]\w*\.|test_")
_PYTHON = ("python", "python3", "py", "pyi", "")
_DEF = regex(r"\s*(?:async\s+)?def\s+\w")
_SUPERSEDED = regex(
    r"#\W*(?:before|old|current|previous|was)(?: signature| version| code)?\s*(?:[:(-]|$)", re.IGNORECASE
)
# "Pattern matching" and "Usage tracking" name what the code does.
_ILLUSTRATION = regex(
    r"^[\W\d]*(?:examples?(?: usage)?|usage(?: examples?)?|patterns?)\s*(?:[*:(—–-]|$|for\b|of\b)"
    r"|\b(?:this|same|following|common|general) pattern\b|\bpattern[*\s]*(?::|\(|$)|\bpattern to follow\b"
    r"|\bfor (?:reference|illustration)\b|\b(?:for example|e\.g\.|like (?:this|so))\W*$|\billustrative\b"
    r"|\((?:an )?(?:example|pattern)\)",
    re.IGNORECASE,
)
_PYTHON_FILE = regex(r"(?<![\w./-])[\w./-]+\.py\b")


class Declaration(NamedTuple):
    definition: Definition
    file: str
    """As the nearest comment, lead-in or heading above it names it; empty if none does."""


@dataclass(slots=True)
class Declared:
    functions: list[Declaration] = field(default_factory=list)
    passed_over: int = 0


def declared_in(document: Document) -> Declared:
    declared = Declared()
    for section in document.sections:
        if not section.within(SIGNATURES) or section.within(COMMENTARY) or _declares_nothing(section.title):
            continue
        lead = ""
        for block in section.blocks:
            is_python = block.kind == "fence" and block.info.partition(" ")[0].lower() in _PYTHON
            if is_python and not _declares_nothing(lead):
                _read_fence(block, _file_in(lead) or _file_in(section.title), declared)
            lead = block.lines[-1] if block.kind in ("text", "item") else ""
    return declared


def _declares_nothing(label: str) -> bool:
    return bool(_ILLUSTRATION.search(label[:MAX_PHRASE])) or is_left_to_other_work(label)


def _file_in(label: str) -> str:
    return next(iter(_PYTHON_FILE.findall(label[:MAX_PHRASE])), "")


def _read_fence(block: Block, file: str, declared: Declared) -> None:
    """A comment outside a function speaks of what follows it: it names the file, or says "Before"."""
    found = outline("python", "\n".join(block.lines))
    functions = {each.line: each for each in found.definitions if each.kind == "function"}
    is_shown_only, end_of_function, above = False, 0, ""
    for number, text in enumerate(map(str.lstrip, block.lines), 1):
        if number <= end_of_function:
            continue
        if function := functions.get(number):
            end_of_function = function.last_line
            if not is_shown_only:
                declared.functions.append(Declaration(function._replace(line=block.line + number), file))
        elif text.startswith("#"):
            says_so = bool(_SUPERSEDED.match(text)) or _declares_nothing(text)
            is_shown_only = says_so or (is_shown_only and above.startswith("#"))
            file = _file_in(text) or file
        elif _DEF.match(text) and not is_shown_only:
            declared.passed_over += 1
        above = text
    declared.passed_over += not found.is_whole and not any(map(_DEF.match, block.lines))


def find_drift(
    designs: Sequence[Design], proposal: Proposal, unfinished: Collection[Design]
) -> tuple[list[list[Drift]], list[str]]:
    """For each design, and notes. The `unfinished` ones have later steps, which may add what is absent."""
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
    due = (f for design, own in zip(designs, declared, strict=True) if design not in unfinished for f in own)
    absent = {f for f in due if not unread and not code.has(f.definition.name)}
    is_elsewhere = proposal.find_names({f.definition.name for f in absent}) if absent else {}
    absent = {f for f in absent if not is_elsewhere.get(f.definition.name)}
    return [list(_drifts(*each, code, absent)) for each in zip(designs, declared, strict=True)], notes


def _is_test_function(function: Declaration) -> bool:
    """`test_connection` in a file that is no test is ordinary code."""
    return not function.file and bool(_TEST.match(function.definition.full_name))


def _drifts(
    design: Design, functions: list[Declaration], code: "PythonFunctions", absent: set[Declaration]
) -> Iterator[Drift]:
    listed = [path for path in dict.fromkeys(row.path for row in design.rows) if path.endswith(".py")]
    for function in functions:
        declared, file = function
        homes = [path for path in listed if f"/{path}".endswith(f"/{file}") or file.endswith(f"/{path}")]
        if function not in absent:
            drift = code.difference(declared)
            if drift and not is_test(drift.path):
                yield drift
        elif homes or not file:  # A file that the design does not list is another design's to write.
            path = homes[0] if len(homes) == 1 else ""
            yield Drift(declared.line, declared.full_name, declared.signature.text, path=path)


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

    def difference(self, declared: Definition) -> Drift | None:
        """None if it agrees with a definition, or has none."""
        # Designs often show a method without its class.
        rivals = [pair for pair in self._functions[declared.name] if declared.owner in ("", pair[1].owner)]
        if not rivals or any(_agree(declared.signature, defined.signature) for _, defined in rivals):
            return None
        path, defined = min(rivals, key=lambda pair: pair[1].owner != declared.owner)
        return Drift(declared.line, declared.full_name, declared.signature.text, defined.signature.text, path)

    def has(self, name: str) -> bool:
        """In any file or class, public or private. A special method may be inherited or generated."""
        spellings = (name.lstrip("_"), f"_{name.lstrip('_')}")
        return name.startswith("__") or name in self._imported or any(map(self._functions.get, spellings))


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
