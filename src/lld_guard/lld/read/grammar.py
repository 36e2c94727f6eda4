"""What a sentence says of a path in it, going by the words before and after the path."""

from typing import NamedTuple

from lld_guard.lld.markdown.inline import UNSPACED
from lld_guard.lld.markdown.languages import in_english, is_foreign
from lld_guard.lld.read.hedges import CONDITIONS, NEGATIONS
from lld_guard.lld.read.paths import is_surely_a_path
from lld_guard.lld.read.vocabulary import VERBS, ChangeType, Verb, verb_behind
from lld_guard.patterns import regex, words_of
from lld_guard.repo.file_kinds import is_test

OPENERS = words_of(
    "( ) , : — – - → and then also now first next finally please just simply or optionally we i"
)
"""An instruction starts after one of these. Elsewhere, "update" is a noun or tells what the code does."""
MODALS = words_of("will must should shall to need needs have going we'll i'll can")
AUTHORS = words_of("we i you this plan change pr step phase stage task story milestone")
"""Those who change files. In "the cache will delete PATH" it is the program that does."""
POINTERS = words_of(
    "see like similar as per mirror mirrors mirroring follow following matching match matches based "
    "use uses used via defined described documented shown found located that which so because since e g "
    "example unlike than reuse reusing keep leave read reads run import imports imported call calls load "
    "loads against when where while instead except copied same verify check ensure confirm point "
    "points writes stored saved alongside beside after before pattern patterns protocol"
)
"""After one of these, a path is something to look at, or is no longer what the verb is about."""
CHECKS = words_of(
    "see run read review verify check confirm inspect follow mirror reference example source like"
)
"""A task that starts with one of these only looks at its files."""
ATTRIBUTES = words_of(
    "the a an new existing current old legacy obsolete unused root main empty both file files module script "
    "test tests unit integration config component page class package directory folder up called named stub "
    "migration workflow helper doc our its top level"
)
"""These may stand between a verb and its file, as in "Update the existing test file PATH"."""
PARTS = words_of(
    "from import imports reference references usage usages entry entries dependency section call s"
)
"""After "Remove PATH", one of these shows that the file itself stays."""

PATH = "§"
"""Stands for another path among the words."""
_WORD = regex(rf"[{UNSPACED}]+|[^\W\d_]+(?:'[a-z]+)?|[§(),:—–→]|(?<= )-(?= )")
_ADD, _MODIFY, _EITHER = ChangeType.ADD, ChangeType.MODIFY, ChangeType.EITHER
_IN = ("in", "inside", "within", "at", "under", "across", "throughout")
_ASIDE_STARTS = ("(", ":", "—", "–", "-")
_AUXILIARIES = MODALS | {"be", "is", "are", "also", "now", "the", "new"}


class WordsAround(NamedTuple):
    """The words around one path, in English."""

    before: list[str]
    after: list[str]
    path: str
    is_translated: bool


class Meaning(NamedTuple):
    change: ChangeType | None
    must_exist: bool = False


def sentence_around(before: str, path: str, after: str) -> WordsAround:
    words = (_WORD.findall(in_english(text)) for text in (before, after))
    return WordsAround(next(words), next(words), path, is_foreign(before) or is_foreign(after))


def meaning_of(sentence: WordsAround, *, is_task: bool) -> Meaning | None:
    """None if the sentence only mentions the path."""
    before = sentence.before
    if change := _by_verb_before(sentence) or _by_verb_after(sentence) or _by_newness(sentence):
        change = _MODIFY if change is _EITHER and "existing" in before[-2:] else change
        return qualified(Meaning(change, must_exist=change not in (_ADD, _EITHER)), sentence)
    # "Contract test for the totals in PATH"
    is_placed = bool(before) and before[-1] in (*_IN, *_ASIDE_STARTS, "→", "through")
    is_looked_at = not (CHECKS.isdisjoint(before[:1]) and POINTERS.isdisjoint(before[1:][-4:]))
    is_work = is_task and is_placed and not is_looked_at and NEGATIONS.isdisjoint(before[:3])
    return qualified(Meaning(None), sentence) if is_work else None


def qualified(meaning: Meaning, sentence: WordsAround) -> Meaning:
    """With what is said of this one path: that it is new, or only may be there."""
    before, after = sentence.before, sentence.after
    if after[:2] in (["(", "new"], ["(", "create"]) or (meaning.must_exist and "new" in before[-2:]):
        return Meaning(_ADD)
    is_hedged = not CONDITIONS.isdisjoint([*before[:3], *before[-3:], *after[:2]]) or "create" in before[:3]
    is_conditional = "if" in after and not {"exists", "exist", "present", "missing"}.isdisjoint(after)
    return Meaning(meaning.change) if is_hedged or is_conditional else meaning


def _by_verb_before(sentence: WordsAround) -> ChangeType | None:
    """As in "Extend PATH" and "Add a field to PATH"."""
    before, depth = sentence.before, 0
    if before[-2:] in (["added", "to"], ["added", "in"], ["removed", "from"], ["updated", "in"]):
        is_planned = {"was", "were", "been", "already", "not"}.isdisjoint(before[-5:])
        return (_MODIFY if "be" in before else _EITHER) if is_planned else None
    for index in reversed(range(len(before))):
        word = before[index]
        depth = max(depth + (word == ")") - (word == "("), 0)
        if depth:
            continue
        if word in VERBS and _starts_instruction(before[:index], sentence):
            return _by_verb(VERBS[word], before[index + 1 :], sentence)
        if word.endswith("s") and _has_author(before[:index]) and (verb := verb_behind(word)):
            return _by_verb(verb, before[index + 1 :], sentence)
        if word in POINTERS and (len(before) - index < 8 or word in ("that", "which", "so")):
            return None
    return None


def _has_author(before: list[str]) -> bool:
    """As in "This plan modifies" and "This plan modifies PATH and creates"."""
    subject = before[:2] if before[-1:] == ["and"] else before[-1:]
    return not AUTHORS.isdisjoint(subject) and NEGATIONS.isdisjoint(before)


def _starts_instruction(before: list[str], sentence: WordsAround) -> bool:
    if not NEGATIONS.isdisjoint(before[-4:] + before[:2]):
        return False
    rest = before[:]
    while rest and rest[-1] in MODALS:
        rest.pop()
    if len(rest) < len(before):
        return not rest or rest[-1] in AUTHORS or (rest[-1] in OPENERS and before[-1] != "to")
    return not before or before[-1] in OPENERS or (sentence.is_translated and len(before) < 3)


def _by_verb(verb: Verb, between: list[str], sentence: WordsAround) -> ChangeType | None:
    while between and between[-1] in ATTRIBUTES:
        between = between[:-1]
    last = between[-1] if between else ""
    if between in ([], [":"]):
        following = sentence.after[:1]
        # Chinese puts "in" after the file that something is removed from.
        is_place = sentence.is_translated and following == ["in"]
        is_part = verb.on_object is ChangeType.DELETE and (is_place or not PARTS.isdisjoint(following))
        is_entry = verb == VERBS["add"] and _after_list(sentence.after)[:1] in (["to"], ["into"])
        return None if is_part or is_entry else verb.on_object
    if last in _ASIDE_STARTS and len(between) < 7 and PATH not in between:
        # "Update the guide (PATH)"
        return {_MODIFY: _MODIFY, _ADD: _EITHER, _EITHER: _EITHER}.get(verb.on_object or ChangeType.KEEP)
    if last == "from":
        return _MODIFY if verb.on_object in (ChangeType.DELETE, ChangeType.RENAME) else None
    if last == "of":
        return _MODIFY if verb.on_object is _MODIFY else None
    if last in ("to", "into", "→"):
        return verb.on_destination
    if last in _IN:
        # "Add a field to the class in PATH" says that there is a class already.
        is_old = verb.on_destination is _MODIFY and "to" in between[-4:]
        return _MODIFY if is_old else _in_place(verb, sentence)
    # "Create a short PATH"
    is_attribute = last.isalpha() and last not in ("for", "with", "using", "and")
    return _EITHER if verb.on_object is _ADD and len(between) < 4 and is_attribute else None


def _in_place(verb: Verb, sentence: WordsAround) -> ChangeType | None:
    """Adding something "in" a file is as often said of a new one, unless the file comes first or is old."""
    is_old = "existing" in sentence.before[-3:] or sentence.before == ["in"]
    is_plain_file = is_surely_a_path(sentence.path) and not is_test(sentence.path)
    return _MODIFY if verb.on_destination is _MODIFY and is_old and is_plain_file else verb.on_place


def _by_verb_after(sentence: WordsAround) -> ChangeType | None:
    """As in "In PATH, replace ...", "PATH will be deleted", and languages that put the verb last."""
    lead = [word for word in sentence.before if word not in ATTRIBUTES]
    rest = _after_list(sentence.after)
    if not NEGATIONS.isdisjoint(rest[:4]) or "see" in rest[:3] or "see" in lead[-2:]:
        return None
    is_opening = len(lead) < 2 or lead[-2] in OPENERS
    is_fronted = is_opening and lead[-1:] in (["in"], ["inside"], ["within"], ["open"])
    # Japanese and Korean put "in", or the mark of an object, after the noun.
    has_particle = sentence.is_translated and sentence.after[:1] in (["in"], ["the"])
    if is_fronted or (has_particle and rest[:1] == ["in"]):
        word = next((word for word in rest if word in VERBS or word in POINTERS), "")
        is_instruction = word in VERBS and not word.endswith("ed") and NEGATIONS.isdisjoint(rest)
        return _in_place(VERBS[word], sentence) if is_instruction else None
    if not lead and rest[1:] and rest[0] in _ASIDE_STARTS[1:] and rest[1] in VERBS:
        return _EITHER  # "PATH: add the key"
    if has_particle or not lead or lead[-1] in (",", "and", "then", *_ASIDE_STARTS[1:]):
        return _as_subject(rest, is_translated=sentence.is_translated)
    return None


def _as_subject(rest: list[str], *, is_translated: bool) -> ChangeType | None:
    words = [word for word in rest[:6] if word not in _AUXILIARIES]
    word = words[0] if words else ""
    is_future = bool(rest) and rest[0] in MODALS
    if word in ("gain", "gains", "gained", "gets") or (rest[:1] == ["needs"] and word not in VERBS):
        return _MODIFY
    if word == "adds" or (is_future and word in ("contain", "hold", "provide", "own")):
        return _EITHER
    if word not in VERBS:
        return None
    is_passive = word.endswith("ed") and ((is_future and "be" in rest[:4]) or len(words) == 1)
    if is_passive or is_translated:
        return VERBS[word].on_object
    # "PATH will add a field" changes the file, but "PATH will expose a client" may be said of a new one.
    return (_MODIFY if word == "add" else _EITHER) if is_future else None


def _by_newness(sentence: WordsAround) -> ChangeType | None:
    """As in "the new module PATH", "PATH (new)" and "three new tests in PATH"."""
    before = sentence.before
    if sentence.after[:2] == ["(", "new"]:
        return _ADD
    if "new" not in before[-5:] or not NEGATIONS.isdisjoint(before):
        return None
    between = before[len(before) - before[::-1].index("new") :]
    if all(word in ATTRIBUTES or word in (":", ",") for word in between):
        return _ADD
    return _EITHER if between[-1] in ("in", "at", ":") and POINTERS.isdisjoint(between) else None


def _after_list(after: list[str]) -> list[str]:
    """What follows the other paths of a list, and a remark in brackets."""
    rest = after
    while rest and rest[0] in (PATH, ",", "and", "files"):
        rest = rest[1:]
    return rest[rest.index(")") + 1 :] if rest[:1] == ["("] and ")" in rest else rest
