"""A task or a sentence that says what happens to a file.

- [ ] T004 [P] Add the discount to `shop/cart.py`
Extend `shop/cart.py` with a coupon field.
"""

from collections.abc import Iterator

from lld_guard.lld.read.entries import without_lead
from lld_guard.lld.read.grammar import PATH, Meaning, WordsAround, meaning_of, qualified, sentence_around
from lld_guard.lld.read.mention import Mention, Strength
from lld_guard.lld.read.passages import Passage
from lld_guard.lld.read.paths import NamedPath, PathInText, beside, has_extension
from lld_guard.lld.read.vocabulary import ChangeType
from lld_guard.patterns import regex
from lld_guard.repo.tree import name_in

_JOINTS = regex(r"(?:[\s,、/&+*和及と]|\b(?:and|or|plus|its|und|et|y|e)\b|\([^()]*\))*+")
_TO = regex(r"[\s*]*(?:to|into|as|→|->|=>)[\s*]*")
# A bare name of this kind is more often a file that the program writes than one of the repository.
_DATA_FILE = regex(r"(?!package|tsconfig|composer|requirements|CMake)[^/]*\.(?:jsonl?|csv|tsv|txt|lock|xml)")
_RENAME = Meaning(ChangeType.RENAME, must_exist=True)


def read(passage: Passage) -> Iterator[Mention]:
    found = passage.paths
    masked = _masked(passage, found) if found else ""
    line, position = passage.line, 0
    meaning: Meaning | None = None
    for previous, path, following in zip([None, *found], found, [*found[1:], None], strict=False):
        line, position = line + passage.text.count("\n", position, path.start), path.start
        if previous and _is_moved(meaning, masked, previous, path):
            yield _renamed(_mention(passage, line, path.named, _RENAME), previous.named)
            meaning = None
            continue
        before, after = passage.around(path.start, path.end, masked)
        sentence = sentence_around(before, path.named.path, after)
        if meaning and previous and _JOINTS.fullmatch(masked, min(previous.end, path.start), path.start):
            meaning = qualified(meaning, sentence._replace(before=sentence.before[-1:]))
        elif after.rstrip("*_ \n").endswith("?"):
            meaning = None
        else:
            meaning = meaning_of(sentence, is_task=_is_task(passage, sentence))
            meaning = meaning or _as_topic(passage, path.named, sentence, is_bold=before.lstrip()[:2] == "**")
        if meaning and not (following and _is_moved(meaning, masked, path, following)):
            yield _mention(passage, line, path.named, meaning)


def _is_task(passage: Passage, sentence: WordsAround) -> bool:
    """A checkbox or what stands under one, or an entry such as "Backend: PATH" where changes are listed."""
    is_entry = (passage.scope.is_list or passage.scope.is_affected) and sentence.before[-1:] == [":"]
    is_file = has_extension(sentence.path) or sentence.before[-1:] in (["in"], ["at"])
    return passage.kind == "item" and is_file and (passage.is_in_checkbox or is_entry)


def _masked(passage: Passage, found: list[PathInText]) -> str:
    """Its prose at full length, with one sign for each path, and without its checkbox, id and tags."""
    position = len(passage.text) - len(without_lead(passage.text))
    pieces, prose = [" " * position], passage.inline.prose
    for path in found:
        if path.start >= position:
            pieces += [prose[position : path.start], PATH.ljust(path.end - path.start)]
            position = path.end
    return "".join([*pieces, prose[position:]])


def _is_moved(meaning: Meaning | None, masked: str, source: PathInText, target: PathInText) -> bool:
    is_rename = meaning is not None and meaning.change is ChangeType.RENAME
    return is_rename and bool(_TO.fullmatch(masked, source.end, target.start))


def _as_topic(passage: Passage, named: NamedPath, sentence: WordsAround, *, is_bold: bool) -> Meaning | None:
    """The file that a heading, a bold title or a task is about, as in "Totals (`shop/cart.py`)"."""
    before, scope = sentence.before, passage.scope
    if named.is_directory or named.is_doubtful or scope.is_reference or "see" in before:
        return None
    is_in_title = is_bold and (before == ["in"] or ("(" in before[-1:] and len(before) < 6))
    is_task = passage.text[0] == "[" or (sentence.is_translated and passage.kind == "item")
    if passage.kind == "heading" or is_in_title or (is_task and not before):
        return Meaning(None, must_exist=scope.change is ChangeType.MODIFY and "new" not in before)
    return None


def _mention(passage: Passage, line: int, named: NamedPath, meaning: Meaning) -> Mention:
    is_background = passage.scope.is_reference and "/" not in named.path
    if meaning.must_exist and (is_background or named.is_directory or _DATA_FILE.fullmatch(named.path)):
        named = named._replace(is_doubtful=True)
    mention = Mention(passage, line, named.written, passage.scope, named, meaning.change, Strength.STATED)
    return mention._replace(is_directory=named.is_directory, must_exist=meaning.must_exist)


def _renamed(mention: Mention, source: NamedPath) -> Mention:
    """A file that is moved to a folder keeps its name, and one that gets a bare name keeps its folder."""
    target = mention.named and beside(mention.named._replace(is_doubtful=False), source)
    if target and target.is_directory and not source.is_directory:
        target = NamedPath(f"{target.path}/{name_in(source.path)}", target.written)
    return mention._replace(named=target, renamed_from=source, is_directory=source.is_directory)
