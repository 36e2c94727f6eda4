"""What a heading, a lead-in or an outer bullet says of the lines under it."""

import re
from functools import lru_cache
from typing import NamedTuple

from lld_guard.lld.markdown.inline import MAX_PHRASE, name_of, plain, without_code
from lld_guard.lld.markdown.languages import in_english
from lld_guard.lld.read.paths import has_extension, paths_in
from lld_guard.lld.read.vocabulary import CHANGE_WORDS, ChangeType, is_usual_type, read_type
from lld_guard.patterns import regex

_VERB = r"(?:chang|modif|creat|add|updat|delet|remov|touch|affect|impact|edit|renam|mov|involv|new)[a-z]{0,8}"
FILE_LIST = regex(
    r"^(?!no |if |when )(?:\w+ ){0,3}"
    rf"files(?: and (?:directories|folders))?(?: to(?: be)?| a| that(?: will)?(?: be)?)? {_VERB}\b"
    rf"|^(?:(?:list|summary|table) of |proposed |planned |expected |key |to )?"
    rf"(?:(?:(?:{_VERB}|and|or|existing|test|source) )*files"
    r"|file (?:changes?|inventory|list|manifest|plan|map|modifications))"
    r"(?: summary| table| list| overview| (?:in|by|for|per) .*)?$"
)
"""The name of a heading that announces the files that will change."""
# These quote, check or reject a list. They count only as a whole name, so "Future pricing" is none.
_ASIDE = regex(
    r"(?:(?:rejected|considered|other) )?alternatives?(?: (?:considered|approach(?:es)?|designs?"
    r"|options|\w|\d+))*"
    r"|(?:usage |code )?examples?(?: usage| output| \d+)?|review log|original (?:\w+ )?issue(?: \d+)?"
    r"|(?:explicitly )?(?:out of|not in) scope(?: (?:for|and|or) .*)?|non goals(?: .*)?"
    r"|traceability(?: matrix)?"
    r"|definition of done|rollback(?: plan| strategy| procedure| steps| notes)?|deferred(?: work"
    r"| items| to .*)?"
    r"|future(?: work| (?:enhancement|improvement|consideration|extension|idea)s?)?"
    r"|(?:what (?:we re|we are|i m|is) not|(?:do not|don t|never) (?:touch|modify|change|edit|create)"
    r"|files (?:\w+ ){0,2}(?:not|unchanged)|(?:unchanged|untouched) files"
    r"|not (?:changed|modified))"
    r"(?: .*)?|no changes?(?: (?:needed|required)(?: .*)?)?|(?:open|unresolved|outstanding) questions?"
)
_REFERENCE = regex(
    r"^(?:(?:code|key|external|file|files|documentation and) )?(?:references?|see"
    r"|related|relevant|sources|links"
    r"|context|background|current|prior|research|findings|discoveries|read|inputs?|prerequisites|depends"
    r"|dependenc\w+|imports?|uses|consumes|callers|reuse\w*|patterns?|similar|manual|usage|evidence|unchanged"
    r"|keep|existing|what (?:already )?exists|must read|all needed context)\b"
    r"|\b(?:to|for) (?:read|reference|follow|reuse|study|review|keep)\b|\b(?:reviewed|read only|reused)$"
)
_AFFECTED = regex(
    r"^(?:impact|(?:affected|impacted|touched|changed) (?:\w+ )?(?:code|areas"
    r"|components|modules|paths|packages)"
    r"|(?:code|areas|components|modules) (?:affected|impacted|touched|changed)|affected|touch ?points)$"
)
_FILLER = regex(r"\b(?:the|following|these|those|below|we|will|need to|also) ")
_LISTED_THINGS = regex(
    r"to|be|and|or|a|existing|source|code|docs|documentation|class(?:es)?|director(?:y|ies)"
    r"|(?:file|component|module|test|service|script|folder)s?"
)
_NAMED_FOLDER = regex(r"(?:^\W*|\b(?:in|under|inside|within|package|relative to)\W+)`([\w.-]+)`", re.I)
_MAX_FOLDERS = 4


class Scope(NamedTuple):
    is_list: bool = False
    """A list of files was announced."""
    change: ChangeType | None = None
    """The type of every file in it, as under "New files"."""
    is_affected: bool = False
    """Its files are said to change, but not how, as under "Affected code"."""
    is_reference: bool = False
    """It tells what there is, and plans nothing, as under "Related files"."""
    set_aside_by: str = ""
    """The heading that says that none of this is planned, such as "Alternatives"."""
    folders: tuple[str, ...] = ()
    """Those that its paths may start from, as under "In `apps/web`:". The nearest comes first."""
    topic: str = ""
    """The words above it, which may name a package, as "Backend" does."""

    def as_notes(self) -> "Scope":
        """For what stands under one file, and describes it."""
        return self._replace(is_list=False, change=None, is_affected=False)


@lru_cache(maxsize=4096)
def label_name(label: str) -> str:
    """Its words in English, without its paths, numbering and fillers."""
    words = re.sub(r"\S+/\S*[./]\S*", " ", without_code(label[:MAX_PHRASE]))
    return _FILLER.sub("", name_of(in_english(plain(words))))


@lru_cache(maxsize=4096)
def under(label: str, outer: Scope, *, is_heading: bool = False) -> Scope:
    """The scope of what stands under this heading, lead-in or bullet."""
    label, name = label[:MAX_PHRASE], label_name(label)
    named = [found.named for found in paths_in(label)]
    folders = [path.path for path in named if not has_extension(path.path) and not path.is_outside]
    folders = [*folders, *_NAMED_FOLDER.findall(label), *outer.folders][:_MAX_FOLDERS]
    scope = outer._replace(folders=tuple(folders), topic=f"{label.lower()} {outer.topic}"[:MAX_PHRASE])
    if not outer.set_aside_by and _ASIDE.fullmatch(label_name(re.split(r": | [-–—] ", label)[0])):
        scope = scope._replace(set_aside_by=plain(label).rstrip(":"))
    if any(not path.is_doubtful and not path.is_directory for path in named):
        return scope.as_notes()

    words = name.split()
    changes = {CHANGE_WORDS.get(word) for word in words if not _LISTED_THINGS.fullmatch(word)}
    is_list = bool(FILE_LIST.search(name))
    if is_list or (_is_typed_lead(words, changes, stands_alone=is_heading and not outer.is_list)):
        return _file_list(name, changes, label, scope._replace(is_list=True, is_reference=False))
    if outer.is_list and re.match(r"(?:modified|created|added|deleted|removed) (?:by|in|during|for)\b", name):
        return scope._replace(change=CHANGE_WORDS[words[0]], is_affected=False)
    if _REFERENCE.search(name):
        return scope.as_notes()._replace(is_reference=True)
    if _AFFECTED.match(name) or (
        words[-1:] == ["files"] and changes & {ChangeType.MODIFY, ChangeType.DELETE}
    ):
        return scope._replace(change=None, is_affected=True, is_reference=False)
    # "Backend (new)" is a group of new files.
    remark = re.search(r"[(（]([^()]+)[)）]\W*$", label)
    if remark and read_type(remark[1]).plain_type is ChangeType.ADD:
        return scope._replace(change=ChangeType.ADD, is_affected=False)
    return scope._replace(change=None, is_affected=False) if ChangeType.ADD in changes else scope


def _is_typed_lead(words: list[str], changes: set[ChangeType | None], *, stands_alone: bool) -> bool:
    """As in "Modified components". A heading that is only "Delete" may be about what the code does."""
    is_about_tests = words[:1] in (["test"], ["tests"]) or words[:2] in (["add", "test"], ["add", "tests"])
    if not changes or None in changes or not is_usual_type(" ".join(words)) or is_about_tests:
        return False
    return not (stands_alone and len(words) == 1 and not words[0].endswith(("ed", "new")))


def _file_list(name: str, changes: set[ChangeType | None], label: str, scope: Scope) -> Scope:
    # "Files Changed" is said of new files as well.
    is_vague = bool(re.search(r"\b(?:chang|touch|affect|impact|involv|modifications)", name))
    remarks = " ".join(re.findall(r"\([^()]*\)", in_english(label)))
    changes = (changes | {CHANGE_WORDS.get(word) for word in re.findall(r"\w+", remarks)}) - {None}
    changes -= {ChangeType.KEEP, ChangeType.EITHER}
    if len(changes) == 1 and not (is_vague and ChangeType.MODIFY in changes):
        return scope._replace(change=changes.pop(), is_affected=False)
    if ChangeType.ADD in changes:
        return scope._replace(change=None, is_affected=False)
    return scope._replace(change=None, is_affected=True) if changes or is_vague else scope
