"""A function or class that the design calls existing is not in the file that it names."""

import re
from collections.abc import Iterator
from itertools import chain

from lld_guard.findings import Severity
from lld_guard.lld.design import Design
from lld_guard.lld.read.symbols import existing_anywhere, reworked_by_row
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.lld.resolve.target import Target
from lld_guard.lld.rule import CART, Page, Problem, Rule, files
from lld_guard.names import stem_and_extension, words_in
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_source
from lld_guard.repo.tree import parent_of
from lld_guard.source.lookup import defines, has_name, names_defined
from lld_guard.wording import did_you_mean, listing, show

_MAX_NAMES_SOUGHT = 20
_MAX_ABSENT = 200  # Each costs a pass over the design.
_MAX_SEARCHED = 30
_SEARCH = "Search for the code that does this today."
_NAME_IT = "Name what is really there, or say that the design adds it."
_MAKES = regex(
    r"(?i)\b(?:add|new|creat|implement|introduc|defin|extract|renam|mov|produc|extend\w* (?:\S+ ){0,4}with\b)"
)
_DOES = regex(r"[`)]* (?:only |still )?[a-z]+[^su\W]s\b")
# Such a file offers names that its text does not show.
_EXPORTS_ALL = regex(r"^(?:export \*|from \S+ import \*|pub use .*\*;)", re.MULTILINE)


def check(design: Design) -> Iterator[Problem]:
    placed = {symbol for _, symbol, _ in _absent(design)}
    for symbol, line in _in_doubt(design).items():
        if design.repository.names.get(symbol) is False and symbol not in placed:
            near = did_you_mean(symbol, (n for text in _texts(design) for n in names_defined(text)), 0.7)
            message = f"{show(symbol)} is called existing, but it is nowhere in the code."
            yield Problem(message, f"{near or _SEARCH} {_NAME_IT}", line, key=symbol)
    for count, (path, symbol, line) in enumerate(_absent(design)):
        if count == _MAX_ABSENT:
            message = f"Only the first {_MAX_ABSENT} unknown names were checked."
            yield Problem(message, "Split the design.", line, is_notice=True)
            return
        if _is_made_above(design, symbol, line):
            continue
        others = _places_to_look(design, path, symbol)
        homes = [other for other in others if defines(other, design.contents.text(other), symbol)]
        near = did_you_mean(symbol, names_defined(design.contents.text(path) or "", path), 0.7)
        found = f"It is defined in {listing(homes, limit=2)}." if homes else near
        yield Problem(
            f"{show(path)} has no {show(symbol)}.",
            f"{found or _SEARCH} {_NAME_IT}",
            line,
            key=f"{path} {symbol}",
            subject=path,
            candidates=tuple(homes[:3]),
        )


def _in_doubt(design: Design) -> dict[str, int]:
    """The names that are called existing, and that no file which was read has. Each comes with its line."""
    prose = (p for p in design.passages if p.kind != "fence" and not p.scope.set_aside_by)
    found = {
        symbol: each.line + each.text.partition(symbol)[0].count("\n")
        for each in reversed([p for p in prose if "xisting" in p.text])
        if not design.progress.was_ticked_before(each.task)
        for symbol in existing_anywhere(each.text)
    }
    # The change's own diff has a name that its work has just renamed or removed.
    texts = [*_texts(design), *_code_patches(design)] if found else []
    return {
        symbol: line
        for symbol, line in sorted(found.items(), key=lambda each: each[1])[:_MAX_ABSENT]
        if not (_is_prefix(symbol) or any(symbol in text for text in texts))
        and not (
            _is_made_above(design, symbol, len(design.document.lines) + 1) or design.code.rewrites(symbol, "")
        )
    }


def _texts(design: Design) -> list[str]:
    paths = dict.fromkeys(each.path for each in design.targets if is_source(each.path))
    return list(filter(None, map(design.contents.text, paths)))


def _code_patches(design: Design) -> list[str]:
    return [
        patch for path, patch in design.repository.proposal.patches().items() if patch and is_source(path)
    ]


def _claims(design: Design) -> list[tuple[str, str, int]]:
    """Each file, symbol and line, in the document's order."""
    changed = {row.path for row in design.rows if row.change is not ChangeType.KEEP}
    claims = [
        (each.path, name, each.line)
        for each in filter(design.is_as_on_base, design.references)
        # A design cannot add anything to a file that it does not change.
        for name in each.mention.symbols or each.mention.placed_symbols
        if each.mention.symbols or (changed and each.path not in changed) or _is_described(design, each, name)
    ]
    for row in filter(design.is_as_on_base, design.listed):
        if row.change is ChangeType.MODIFY and is_source(row.path) and not design.rows_on_line[row.line][1:]:
            claims += [(row.path, name, row.line) for name in reworked_by_row(row.mention.words)]
    return sorted(claims, key=lambda claim: claim[2])


def _is_described(design: Design, reference: Target, name: str) -> bool:
    """In a file to modify, a name is old if a sentence says what it does and nothing adds it."""
    after = reference.mention.words.partition(reference.mention.cell)[2]
    is_modified = any(row.path == reference.path for row in design.rows)
    return (
        is_modified
        and bool(_DOES.match(after))
        and not design.code.plans_name(name, reference.path, besides=reference.mention.words)
    )


def _absent(design: Design) -> Iterator[tuple[str, str, int]]:
    firsts = {(path, symbol): line for path, symbol, line in reversed(_claims(design))}
    return (
        (path, symbol, line)
        for (path, symbol), line in reversed(firsts.items())
        if (code := design.contents.text(path))
        and not (has_name(path, code, symbol) or _is_prefix(symbol))
        and not _EXPORTS_ALL.search(code)
    )


def _is_prefix(symbol: str) -> bool:
    """As `http_` is, which stands for a family of names."""
    return symbol.endswith("_") and not symbol.endswith("__")


def _is_made_above(design: Design, symbol: str, line: int) -> bool:
    """A plan may add a function in one task and change it in the next."""
    above = (text[:1000] for text in design.document.lines[: line - 1] if has_name("", text, symbol))
    as_new = (text for text in above if symbol not in existing_anywhere(text))
    return any(symbol in names_defined(text) or _MAKES.search(text.replace(symbol, "")) for text in as_new)


def _places_to_look(design: Design, path: str, symbol: str) -> list[str]:
    """The design's other files, those named after the symbol, and those beside the named one."""
    index = design.suggester.index
    paths = chain(
        (row.path for row in design.rows[:_MAX_SEARCHED]),
        *(index.files_with_word(word)[:5] for word in words_in(symbol)),
        index.most_alike(parent_of(path), symbol),
    )
    extension = stem_and_extension(path)[1][:2]  # `ts` and `tsx` are one language.
    alike = (other for other in paths if stem_and_extension(other)[1][:2] == extension and other != path)
    return list(dict.fromkeys(filter(design.tree.in_base, alike)))[:_MAX_SEARCHED]


RULE = Rule(
    "symbol-missing",
    Severity.WARNING,
    Page(
        summary="A function or class that is called existing is not there.",
        why="An agent that is told to reuse or change what is not there invents it. A name in a code span "
        'counts after words such as "existing", "reuse" or "update", before a path with a line number, and '
        "where a Modify row starts by reworking it. In a file that the design does not change, it is enough "
        "that a sentence puts it there, and in one that it does, that a sentence says what it does there. "
        'Without a file, "the existing `retry()`" is searched for in the whole repository. '
        "It is looked up as a word, in any language, so a name "
        "that the file only imports or calls is there. The finding gives the nearby file that defines it, or "
        "the nearest name. A file that the pull request itself changes is left out.",
        failing=files(CART) + "\n## Steps\n\nReuse `cart_totals()` from `shop/cart.py`.\n",
        passing=files(CART) + "\n## Steps\n\nReuse `cart_total()` from `shop/cart.py`.\n",
        existing={"shop/cart.py": "def cart_total(items):\n    return sum(items)\n"},
    ),
    check,
    needs=lambda design: (path for path, _, _ in _claims(design)),
    searches=lambda design: (
        other
        for path, symbol, _ in _claims(design)[:_MAX_NAMES_SOUGHT]
        for other in _places_to_look(design, path, symbol)
    ),
    names=_in_doubt,
    is_capped=True,
    is_about_old_code=True,
)
