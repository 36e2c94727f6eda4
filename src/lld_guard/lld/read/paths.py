"""One written path, and whether it is a path at all."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple
from urllib.parse import unquote

import bracex

from lld_guard.lld.markdown.inline import Inline, plain, read_inline
from lld_guard.patterns import regex
from lld_guard.repo.file_kinds import is_documentation, is_source
from lld_guard.repo.tree import name_in, parent_of

Exists = Callable[[str], bool]
MAX_EXPANSIONS = 64
MAX_DEPTH = 64
USUAL_ROOTS = ("src", "lib", "app", "tests", "test", "docs", "internal", "pkg", "packages", "apps")
_LOCATION = regex(
    r"(?<=[\w\])])(?:::.*|#L?\d[\dL-]*|:~?L?\d[\d\sL,:~+–-]*(?:(?<=-)(?:end|EOF))?|(?<=\w\w):[A-Za-z_][\w.()]*)$"
    r"|(?<=\.\w\w)#[\w.()-]+$|(?<=\.\w\w\w)#[\w.()-]+$|(?<=\.\w{4})#[\w.()-]+$"
)
_OUTSIDE = regex(
    r"@?[/~](?<!@/)|@/(?:Users|home)/|@\$|[A-Za-z]:/|[a-z]+://|\.\.(?:/|$)|%\w+%|\$\{?[A-Z_]{3,}\}?/"
)
_SLOT = regex(
    r"\{[^{}]*\}|<[^<>]*>|(?<![A-Za-z])(?:X{3,}|N{3,}|x{4,}|xxx(?![\w-])|YYYY[MDHS]*)(?![A-Za-z])|(?<![a-z])Xxx|\dXX\b|\bTBD\b|\?\?"
    r"|(?<![\w-])path/to/|(?<!\[)\.\.\.|…"
)
_EXTENSION = regex(r"\.[A-Za-z][\w-]{0,15}$|\.[\d*]$")
_UPPER_CASE_FILES = "LICEN[CS]E|README|CHANGELOG|CODEOWNERS|NOTICE|BUILD"
_WITHOUT_EXTENSION = regex(
    r"(?:Make|Docker|Container|Gem|Rake|Proc|Pod|Jenkins|Vagrant|Brew|Caddy|Just|just|Pip|Tilt|Earth|Fast)file"
    rf"(?:\.[\w-]+)?|{_UPPER_CASE_FILES}|go\.(?:mod|sum|work)"
)
_SIGN_OF_PATH = regex(rf"/|\\|\.\S|file|{_UPPER_CASE_FILES}")
# Besides those of source code and documents.
_OTHER_EXTENSION = regex(
    r"\.(?:json[c5l]?|ya?ml|toml|ini|cfg|conf|xml|lock|txt|csv|tsv|properties|gradle|example|sample"
    r"|[a-z]{2,3}proj|sln|targets|a?xaml|razor|cshtml|resx|plist|xcconfig|storyboard|prisma|graphql|gql|less"
    r"|sass|erb|haml|slim|rake|gemspec|he?ex|twig|j2|jinja2?|hbs|ejs|njk|liquid|tmpl|tpl|tfvars|hcl|bicep|nix"
    r"|cmake|mk|bzl|bazel|gd|tscn|glsl|wgsl|cu|hh|vb|elm|mdc|tex|po|arb|feature|snap|ico|webp|htm|zsh|psm1)$"
)
_DOTFILE = regex(r"\.(?:\w+(?:ignore|rc|config|attributes|modules|keep)|env|[a-z]+-versions?)(?:\.[\w.]+)?")
# What has a file's ending and is none: a product, a member of an object, an address, an import, a pattern.
_LOOKALIKE = regex(
    r"(?i:node|next|nuxt|vue|react|express|nest|three|chart|d3|ember|alpine|angular|solid|p5|pdf|day|moment"
    r"|video|highlight|discord|ethers|web3|auth(?<=Auth)|transformers)\.js$"
    r"|(?:this|self|res|resp|response|req|request|ctx|props|process|console|window|document|os|[a-z](?=\.json))\.\w+$"
    r"|(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|in)/|@[\w-]+(?:/[\w-]+)*(?:\.js)?$|[\w.-]*\d\.[a-z]$|.*(?:[=|\"'`;]|\(\)$)"
)
_ENDING_ALONE = regex(r"(?:\.[a-z]+){1,2}")
_ENDINGS_IN_A_ROW = regex(r"(.*\w\.\w{1,5})((?:/\.\w{1,5}(?:\.\w{1,5})?)+)")
_BARE = regex(
    r"(?a)(?<![\w./@~+\\-])(?![a-z]++(?<!file)[ ,:])"  # Passing over plain words here saves time.
    r"(?:[\w./@~+\\-]|\$(?=[A-Z]{3})|(?<=/)[\[(][\w.]{1,40}[\])])++(?!\(\))"
)
_JOINT = regex(r"[\s,、+&/(]*(?:and|or|plus|its|its matching)?\s*")
_MAX_PATH = 300


class NamedPath(NamedTuple):
    path: str
    written: str
    """The text that stands for it in the document, less any line numbers."""
    is_directory: bool = False
    is_outside: bool = False
    slot: str = ""
    """The part that was left to be filled in."""
    link: str = ""
    """Where it links to, as written."""
    variant: str = ""
    """What else it may be short for: `pkg/b.py` for the second of "`pkg/a.py`, `b.py`"."""
    is_doubtful: bool = False
    """It may be prose, a route or a package, so it counts only if the repository bears it out."""


class PathInText(NamedTuple):
    start: int
    end: int
    named: NamedPath


def paths_in(text: str, inline: Inline | None = None) -> list[PathInText]:
    """In code spans, in links or bare, in order. Those that may be no paths are marked doubtful."""
    if not may_hold_path(text):
        return []
    inline = inline or read_inline(text)
    bare = _BARE.finditer(inline.prose) if may_hold_path(inline.prose) else ()
    words = [(*_bare(match), "") for match in bare if _SIGN_OF_PATH.search(match[0])]
    for start, end, said, target in inline.spans:
        if target is not None:
            words.append((start, end, link_subject(said, target), target.partition("#")[0]))
        elif " " not in said.replace(", ", ",") and "\n" not in said:
            words.append((start, end, said, ""))
    found: list[PathInText] = []
    for start, end, written, link in sorted(words):
        if len(written) <= _MAX_PATH and looks_like_path(written):
            previous = found[-1].named if found and _JOINT.fullmatch(text, found[-1].end, start) else None
            found += (PathInText(start, end, n._replace(link=link)) for n in read_path(written, previous))
    return found


def _bare(match: re.Match[str]) -> tuple[int, int, str]:
    word = match[0].rstrip(".-_")
    end = match.start() + len(word)
    word = word[1:] if word.startswith("_") and match[0].endswith("_") else word  # Italics.
    return match.start(), end, word if "/" in word or (is_surely_a_path(word) and not word.isupper()) else ""


def link_subject(label: str, target: str) -> str:
    """What names the file in a link: its text, or its target if the text is only a caption."""
    text = plain(label) if "_" not in label else label.strip("`* ")
    is_caption = not looks_like_path(text) or (" " in text and "/" not in text.partition(" ")[0])
    return unquote(target.partition("#")[0]) if is_caption and target and ":" not in target else text


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path


def has_extension(path: str) -> bool:
    return bool(_EXTENSION.search(path))


def may_hold_path(text: str) -> bool:
    """False if the text has nothing that a path needs, so that slower patterns can skip it."""
    return "/" in text or bool(_SIGN_OF_PATH.search(text))


@lru_cache(maxsize=8192)
def looks_like_path(word: str) -> bool:
    if not may_hold_path(word):
        return False
    word = _LOCATION.sub("", word)
    if word.lower() in ("n/a", "and/or", "e.g", "i.e", "/"):
        return False
    return "/" in word or "\\" in word or has_extension(word) or bool(_WITHOUT_EXTENSION.fullmatch(word))


@lru_cache(maxsize=8192)
def is_surely_a_path(word: str) -> bool:
    """`a/b.py`, `a/b/` and `Makefile` are. `update/delete`, `Node.js` and `/users` may not be."""
    word = _LOCATION.sub("", word).replace("\\", "/")
    name = name_in(word)
    if _LOOKALIKE.match(word) or "://" in word or not re.search(r"[^\W\d]", word):
        return False
    if not name:
        return not word.startswith("/")
    if _WITHOUT_EXTENSION.fullmatch(name) or _DOTFILE.fullmatch(name):
        return True
    return _has_known_extension(name) and not (
        word == name and _ENDING_ALONE.fullmatch(name) and _is_ending(name)
    )


def _has_known_extension(name: str) -> bool:
    extension = name[name.rfind(".") :]
    is_known = is_source(name) or is_documentation(name) or _OTHER_EXTENSION.search(name)
    return bool(is_known) and "." in name and (extension.islower() or extension == ".R")


def _is_ending(word: str) -> bool:
    """`.css` or `.test.ts`, as against `.env` or `.travis.yml`."""
    first = word.split(".")[1]
    return first in ("test", "spec", "d", "module", "stories") or _has_known_extension(f"a.{first}")


def read_path(written: str, previous: NamedPath | None = None) -> list[NamedPath]:
    """Braces give several paths. After `previous`, a bare name or a mere ending may be short for more."""
    written = _LOCATION.sub("", written)
    text = written.replace("\\|", "|").replace("\\", "/")
    if previous and has_extension(previous.path) and _ENDING_ALONE.fullmatch(text) and _is_ending(text):
        text = previous.path.rpartition(".")[0] + text
    spellings = [text]
    if endings := _ENDINGS_IN_A_ROW.fullmatch(text):  # `a.h/.c`
        spellings = [endings[1], *(endings[1].rpartition(".")[0] + end for end in endings[2].split("/")[1:])]
    elif "{" in text and "," in text:
        try:
            spellings = bracex.expand(re.sub(r", +", ",", text), limit=MAX_EXPANSIONS)
        except (bracex.ExpansionLimitException, RecursionError):
            return [NamedPath(text, written, slot=text[text.index("{") :])]
    return [beside(_normalise(spelling, written), previous) for spelling in spellings if spelling]


def beside(named: NamedPath, other: NamedPath | None) -> NamedPath:
    """A bare name may be meant to lie in the folder of the path that it is written next to."""
    folder = parent_of(other.variant or other.path) if other and not other.is_outside else ""
    return named._replace(variant=f"{folder}/{named.path}") if folder and "/" not in named.path else named


def slot_in(path: str, exists: Exists = lambda path: False) -> str:
    """Project templates have real directories with names such as `{{project}}`, which are no slots."""
    for slot in _SLOT.finditer(path):
        if not exists(path[: slot.end() - 1] + path[slot.end() - 1 :].partition("/")[0]):
            return slot[0].strip("/")
    return ""


def likely_relative(path: str, exists: Exists) -> str:
    """The end of an absolute path or address that reaches deepest into the repository, or else its name."""
    names = [name for name in path.split("/") if name not in ("", ".", "..")][-MAX_DEPTH:]

    def depth(start: int) -> int:
        return sum(1 for _ in takewhile(exists, accumulate(names[start:], "{}/{}".format)))

    return "/".join(names[max(reversed(range(len(names))), key=depth, default=0) :])


@lru_cache(maxsize=8192)
def _normalise(text: str, written: str) -> NamedPath:
    path = posixpath.normpath(text)
    is_directory = text.endswith("/") or path == "."
    is_doubtful = not is_surely_a_path(text)
    if _OUTSIDE.match(text) or _OUTSIDE.match(path):
        return NamedPath(text, written, is_directory, is_outside=True, is_doubtful=is_doubtful)
    return NamedPath(path, written, is_directory, slot=slot_in(path), is_doubtful=is_doubtful)
