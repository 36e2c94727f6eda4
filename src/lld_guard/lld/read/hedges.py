"""The words with which a design makes less sure of a change, or leaves it to other work."""

import re
from enum import Enum, auto

from lld_guard.lld.markdown.inline import without_code
from lld_guard.patterns import regex, words_of


class Hedge(Enum):
    UNSURE = auto()
    """As in "(maybe)" or "if needed"."""
    OTHER_WORK = auto()
    """As in "handled in #52" or "(deferred)"."""
    UNSEEN = auto()
    """The file is said to be made elsewhere, or kept out of git, as in "(created in task 2)"."""


UNSURE_WORDS = (
    "maybe perhaps possibly potentially probably likely optional optionally conditional may might could tbd"
)
NEGATIONS = words_of("not don't never no without avoid won't cannot neither nor unchanged none")
CONDITIONS = words_of(f"{UNSURE_WORDS} if consider either or e")
"""Beside a path in a sentence, one of these leaves open whether the file exists. The last starts "e.g."."""
_UNSURE = UNSURE_WORDS.replace(" ", "|")
_IF_NEEDED = (
    r"(?:only )?(?:if|as|where|when) (?:needed|necessary|required|applicable|any)"
    r"|if (?:it is |it's )?not (?:already \w+|(?:yet )?(?:present|there|done|listed))"
)
_BEFORE = regex(
    rf"\b(?:{_UNSURE.replace('may|might|could|', '')}|e\.g|such as)\b[^`|]{{0,20}}$"
    rf"|(?:^|[\s*(\[])(?:optional(?:ly\b|[:)\]*])|if [^,.]{{1,80}},)"
)
# A remark hedges only as a whole. "If the cart is empty, return early" and "Optional field" describe code.
_REMARK = regex(
    rf"(?:{_UNSURE})\W*(?:$|[:,.—–-])|(?:maybe|perhaps|possibly|potentially|probably|likely|optionally"
    r"|only if|or(?= [a-z]))\b"
    rf"|(?:may|might) (?:need|require|have to|change|be )|(?:{_IF_NEEDED})\b|.*\b(?:{_IF_NEEDED})\W*$"
    r"|(?:update|modify|change|edit|adjust|add|create|delete|remove)(?: it)?(?:\?| (?:only )?if\b)|if [^,]*$"
)
_ABSENCE = regex(
    r"\bif (?:\w+ ){0,2}(?:exists?|present|found)\b|^n/?a\b|^none\b|\b(?:may|might) (?:\w+ )?exist"
    r"|(?:^|\()or (?:\w+ )?(?:equivalent|similar|wherever|whichever|new|create)\b|\bcreate (?:it |one )?if\b"
)
_UNSEEN = regex(
    r"(?:already (?:\w+ed|done|gone|exists?|there|present)|(?:created|added|generated|scaffolded) (?:in|by)"
    r"|from (?:task|step|phase|plan|story|pr)|(?:create|new) (?:this |the )?(?:file|module)|git-?ignored"
    r"|does(?: not|n't) exist|untracked|not (?:committed|tracked|in git)|outside (?:of )?(?:the|this) repo)\b"
)
_OTHER_WORK = regex(
    r"\b(?:(?:deferred|left|belongs?|moved) to|(?:handled|covered|done|tracked|delivered|owned"
    r"|provided|specified"
    r"|created|implemented|defined) (?:in|by|under)) \[?(?:(?:an? |the )?(?:separate|later|follow-?up"
    r"|future|another|other|next) (?:PR|pull request|issue|ticket|LLD|design|plan|story|spec)\b"
    r"|(?:issue |PR )?#\d+|(?:LLD|issue|story|plan|spec)[- ]\d+|(?-i:[A-Z]{2,10}-\d+))"
    r"|[(\[](?:deferred|out of scope|rejected|not chosen|not recommended|future|later"
    r"|(?:separate|follow-?up) (?:PR|issue|LLD|design))\b",
    re.IGNORECASE,
)
_REMARK_START = regex(r"[(\[|]|^")
_DOUBT = regex(
    rf"(?i)\b(?:{_UNSURE}|{'|'.join(sorted(NEGATIONS))}|if|whether|unless|or|would|should|assum\w+|e\.g|example"
    r"|such as|was|were|previously|formerly|removed|deleted|missing|absent|non-?existent|future|later|planned"
    r"|upstream|external|once|when)\b|n't\b|\?"
)
_MAX_CONTEXT = 500


def hedge_of(before: str, after: str, above: str) -> Hedge | None:
    """From the text on each side of a path, and the headings `above` it."""
    before, after = before[-_MAX_CONTEXT:], after[:_MAX_CONTEXT]
    if is_left_to_other_work(f"{before} {after} {above}"):
        return Hedge.OTHER_WORK
    before, after = before.lower().rstrip("` "), without_code(after.lstrip("`").lower())
    starts = [start.end() for start in _REMARK_START.finditer(after)][:8]
    remarks = [
        re.split(r"[)\]|;]", after[start:].lstrip("`*_:0123456789,.—–- "))[0].strip() for start in starts
    ]
    if _BEFORE.search(before) or any(map(_REMARK.match, remarks)) or "(optional" in above:
        return Hedge.UNSURE
    return Hedge.UNSEEN if any(map(_UNSEEN.match, remarks[:2])) else None


def allows_absence(remark: str) -> bool:
    """As "Delete (if it exists)" does. The remark is in lower case."""
    return bool(_ABSENCE.search(remark))


def is_left_to_other_work(words: str) -> bool:
    return bool(_OTHER_WORK.search(words))


def casts_doubt(sentence: str) -> bool:
    """Whether it denies, hedges, gives an example, or speaks of another time or place."""
    return bool(_DOUBT.search(without_code(sentence)))
