"""What a sentence says of a path in it, going by the words before and after the path."""

import re
from dataclasses import dataclass, replace

from lld_guard.lld.claims.change_types import ChangeType
from lld_guard.lld.claims.languages import UNSPACED, in_english
from lld_guard.repo.file_kinds import is_test

PATH = "§"
"""Stands for a path among the words."""
_WORD = re.compile(rf"[{UNSPACED}]+|[^\W\d_]+(?:'[a-z]+)?|[§(),:—–→]|(?<= )-(?= )")
_ADD, _MODIFY, _DELETE, _EITHER = ChangeType.ADD, ChangeType.MODIFY, ChangeType.DELETE, ChangeType.EITHER

# What a verb does to a file that is its object, and to one that it acts in.
_VERB_KINDS = {
    (_ADD, _EITHER): "create scaffold introduce generate author draft ship",
    (_ADD, _MODIFY): "add",
    (_EITHER, _EITHER): "implement write wrote define build initialize initialise configure document extract "
    "put place declare port setup set cover",
    (
        _MODIFY,
        _MODIFY,
    ): "modify modified update edit change extend refactor rewrite rewrote revise amend patch "
    "fix enhance alter adjust expand tweak simplify simplified strip stripped "
    "rework improve correct clean trim "
    "convert bump upgrade augment teach split restructure deprecate harden",
    (
        None,
        _MODIFY,
    ): "append insert register wire replace swap export expose enable disable mount inject hook "
    "wrap thread switch raise increase integrate mention",
    (_DELETE, _MODIFY): "delete remove drop dropped",
    (ChangeType.RENAME, _MODIFY): "rename move relocate",
}
_VERBS = {
    form: kind
    for kind, words in _VERB_KINDS.items()
    for word in words.split()
    for form in (word, f"{word.removesuffix('e')}ed")
}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# An instruction starts after one of these. Elsewhere, "update" is a noun or tells what the code does.
_OPENERS = _words(
    "( ) , : — – - → and then also now first next finally please just simply or optionally we i"
)
_MODALS = _words("will must should shall to need needs have going we'll i'll can")
_AUTHORS = _words("we i you this plan change pr step phase task story milestone")
# After one of these the path is something to look at, or is no longer what the verb is about.
_POINTERS = _words(
    "see like similar as per mirror mirrors mirroring follow following matching match matches based using "
    "use uses used via defined described documented shown found located that which so because since e g "
    "example unlike than reuse reusing keep leave read reads run import imports imported call calls load "
    "loads against when where while instead except copy copied same verify check ensure confirm point "
    "points writes stored saved alongside beside after before"
)
_NEGATIONS = _words("not don't never no without avoid won't cannot neither nor unchanged")
_HEDGES = _words("if optionally optional maybe may might could consider possibly either or e")
_ARTICLES = _words(
    "the a an new existing current old legacy obsolete unused root main empty both file files module script "
    "test tests unit integration config component page class package directory folder up called named stub "
    "migration workflow helper doc our its top level"
)
_PLACES = _words("in inside within at under of from to into across throughout")
_PARTS = _words(
    "from import imports reference references usage usages entry entries dependency section call s"
)
_HAPPENS = {
    **dict.fromkeys(_words("gains gain gained gets needs adds add"), _MODIFY),
    **dict.fromkeys(_words("define defines contain hold expose exposes implement provide own owns"), _EITHER),
}


@dataclass(frozen=True, slots=True)
class Meaning:
    change: ChangeType | None
    must_exist: bool = False

    def continued(self, before: list[str], after: list[str]) -> "Meaning":
        """For the next path of a list, which may have a remark of its own."""
        return _qualified(self, before[-1:], after)


def words_of(text: str) -> list[str]:
    return _WORD.findall(in_english(text))


def meaning_of(before: list[str], after: list[str], path: str, *, is_task: bool) -> Meaning | None:
    """None if the sentence only mentions the path."""
    change = _by_verb_before(before, after, path) or _by_verb_after(before, after, path)
    if change:
        return _qualified(Meaning(change, must_exist=change not in (_ADD, _EITHER)), before, after)
    if after[:2] == ["(", "new"] or [word for word in before[-3:] if word not in ("file", "files", ":")][
        -1:
    ] == ["new"]:
        return Meaning(_ADD) if _NEGATIONS.isdisjoint(before) else None
    # "Contract test for the totals in `tests/test_cart.py`"
    is_placed = before[-1:] in (["in"], ["at"], [":"], ["→"]) and _POINTERS.isdisjoint(before)
    return Meaning(None) if is_task and is_placed and _NEGATIONS.isdisjoint(before[:3]) else None


def _qualified(meaning: Meaning, before: list[str], after: list[str]) -> Meaning:
    if after[:2] in (["(", "new"], ["(", "create"]) or (meaning.must_exist and "new" in before[-2:]):
        return Meaning(_ADD)
    is_hedged = not _HEDGES.isdisjoint([*before[:3], *before[-3:], *after[:2]])
    is_hedged = is_hedged or ("if" in after and not _words("exists exist present missing").isdisjoint(after))
    return replace(meaning, must_exist=False) if is_hedged or "create" in before[:3] else meaning


def _by_verb_before(before: list[str], after: list[str], path: str) -> ChangeType | None:
    """As in "Extend PATH" and "Add a field to PATH"."""
    if before[-2:] in (["as", "in"], ["up", "to"]):
        return None
    depth = 0
    for index in reversed(range(len(before))):
        word = before[index]
        depth = max(depth + (word == ")") - (word == "("), 0)
        if depth:
            continue
        if word in _VERBS and _is_instruction(before[:index]):
            return _by_verb(word, before[index + 1 :], after, path)
        if word in _POINTERS and (len(before) - index < 8 or word in ("that", "which", "so")):
            return None
    return None


def _is_instruction(before: list[str]) -> bool:
    if not _NEGATIONS.isdisjoint(before[-4:]) or not _NEGATIONS.isdisjoint(before[:2]):
        return False
    rest = before[:]
    while rest and rest[-1] in _MODALS:
        rest.pop()
    if len(rest) < len(before):
        return not rest or rest[-1] in _AUTHORS or (rest[-1] in _OPENERS and before[-1] != "to")
    return not before or before[-1] in _OPENERS


def _by_verb(verb: str, between: list[str], after: list[str], path: str) -> ChangeType | None:
    as_object, as_place = _VERBS[verb]
    while between and between[-1] in _ARTICLES:
        between = between[:-1]
    if between in ([], [":"]):
        is_part = not _PARTS.isdisjoint(after[:1]) and as_object is _DELETE
        is_entry = as_object is _ADD and verb.startswith("add") and after[:1] in (["to"], ["into"])
        return None if is_part or is_entry else as_object or (_MODIFY if verb.startswith("replace") else None)
    last = between[-1]
    if last in ("(", ":", "—", "-") and len(between) < 7 and PATH not in between:
        return _MODIFY if as_object is _MODIFY else _EITHER if as_object in (_ADD, _EITHER) else None
    if last not in _PLACES:
        return None
    if last in ("from", "of"):
        return (
            _MODIFY
            if as_object in (_DELETE, ChangeType.RENAME) or (last == "of" and as_object is _MODIFY)
            else None
        )
    if last in ("to", "into") and as_object is not _ADD:
        if verb.startswith(("move", "extract", "split", "relocate", "port")):
            return _EITHER
        return _MODIFY if as_object is None and not verb.startswith(("switch", "export", "replace")) else None
    if last == "to" and as_place is _EITHER:
        return None
    return _placed(as_object, as_place, last, path)


def _placed(as_object: ChangeType | None, as_place: ChangeType, preposition: str, path: str) -> ChangeType:
    """ "Add tests in PATH" and "Add a page at PATH" are as often said of a new file."""
    is_open = as_object is _ADD and (is_test(path) or preposition in ("at", "under") or "." not in path)
    return _EITHER if is_open else as_place


def _by_verb_after(before: list[str], after: list[str], path: str) -> ChangeType | None:
    """As in "In PATH, replace ...", "PATH will be deleted", and languages that put the verb last."""
    lead = [word for word in before if word not in _ARTICLES]
    rest = _after_list(after)
    if not _NEGATIONS.isdisjoint(rest[:4]) or "see" in rest[:3] or "see" in before[-2:]:
        return None
    is_first = not lead or lead[-1] in (",", ":", "—", "-", "and", "then")
    is_fronted = lead[-1:] in (["in"], ["inside"], ["within"]) and (not lead[:-1] or lead[-2] in _OPENERS)
    if is_fronted or (rest[:1] == ["in"] and (is_first or _is_unspaced(before + after))):
        verb = next((word for word in rest if word in _VERBS or word in _POINTERS), "")
        if verb in _VERBS and not verb.endswith("ed") and _NEGATIONS.isdisjoint(rest):
            return _placed(*_VERBS[verb], "in", path)
    if not is_first and not _is_unspaced(before + after):
        return None
    verbs = [
        word for word in rest[:6] if word not in _MODALS and word not in _words("be is are also now the new")
    ]
    verb = verbs[0] if verbs else ""
    is_future = bool(rest) and rest[0] in _MODALS
    if (
        verb in _VERBS
        and (not verb.endswith("ed") or is_future or len(verbs) == 1)
        and not (verb == "add" and is_future)
    ):
        return _VERBS[verb][0] if not is_future or "be" in rest[:4] or _VERBS[verb][0] is _EITHER else _MODIFY
    if verb in _HAPPENS and not lead:
        return _EITHER if verb.startswith("add") else _HAPPENS[verb]
    return _MODIFY if rest[:1] == ["needs"] and verb in ("updating", "changes") else None


def _after_list(after: list[str]) -> list[str]:
    """What follows the other paths of a list, and a remark in brackets."""
    rest = after
    while rest and rest[0] in (PATH, ",", "and", "files"):
        rest = rest[1:]
    return rest[rest.index(")") + 1 :] if rest[:1] == ["("] and ")" in rest else rest


def _is_unspaced(words: list[str]) -> bool:
    return bool(re.search(f"[{UNSPACED}]", "".join(words)))
