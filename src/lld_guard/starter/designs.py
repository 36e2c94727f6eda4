"""Finds the designs that a repository has, and the globs that would select them and no ordinary document."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from lld_guard.config.homes import HOMES, Home
from lld_guard.config.settings import Settings
from lld_guard.lld.markdown.blocks import UnreadableError
from lld_guard.lld.read.reading import read_design
from lld_guard.lld.select.selection import MARKDOWN, home_of, is_lld, is_put_aside, literal, without_archives
from lld_guard.patterns import regex
from lld_guard.repo.globs import matches
from lld_guard.repo.tree import name_in, parent_of

Read = Callable[[str], bytes]

_DESIGN_WORD = regex(
    r"(?<![a-z])(?:plan|design|lld|spec|rfc|proposal|story|stories|task)s?(?![a-z])|计划|设计|設計|計画|설계|계획",
    re.IGNORECASE,
)
# Prompts and tutorials list files to create too, but for somebody else's repository.
_INSTRUCTIONS = regex(
    r"(?:^|/)(?:\.[^/]+|skills|commands|prompts|agents|rules|guides?|tutorials?|blog)/", re.IGNORECASE
)
_SAMPLE = 30
_FEWEST_STEPS = 3


@dataclass(frozen=True, slots=True)
class Discovery:
    homes: tuple[Home, ...]
    globs: tuple[str, ...]
    """For `paths`: those of the homes, then those that take templates and archives out."""
    strays: tuple[str, ...]
    """They look like designs, but lie among ordinary documents. A glob stands for several in one folder."""


def discover(paths: Sequence[str], settings: Settings, read: Read) -> Discovery:
    markdown = [
        path
        for path in paths
        if path.lower().endswith(MARKDOWN)
        and not is_lld(path, settings)
        and not matches(path, settings.exclude)
    ]
    homes = _known_homes(markdown, read)
    homes += [
        home for home in _announced_homes(paths, settings) if home.family not in {h.family for h in homes}
    ]
    # What lies beside a family's designs is its requirements and notes.
    covered = tuple(home.glob for home in homes)
    taken = {parent_of(path) for path in markdown if matches(path, covered)}
    taken |= {parent_of(path) for path in paths if home_of(path) and is_lld(path, settings)}
    rest = [path for path in markdown if parent_of(path) not in taken and not is_put_aside(path)]
    designs = [path for path in rest if not _INSTRUCTIONS.search(path) and _is_design(path, read(path))]
    features = _mostly_designs(designs, rest, _namesakes)
    alone = [path for path in designs if not matches(path, tuple(home.glob for home in features))]
    homes += features + _mostly_designs(alone, rest, _neighbours)

    globs = (*(home.glob for home in homes), *filter(None, map(without_archives, homes)))
    globs += tuple(f"!{literal(path)}" for path in markdown if is_put_aside(path) and matches(path, globs))
    strays = [path for path in designs if not matches(path, globs)]
    in_folder = Counter(filter(None, map(_neighbours, strays)))
    places = Counter(_neighbours(path) if in_folder[_neighbours(path)] > 1 else path for path in strays)
    return Discovery(tuple(homes), globs, tuple(place for place, _ in places.most_common()))


def _known_homes(markdown: Sequence[str], read: Read) -> list[Home]:
    found: defaultdict[Home, list[str]] = defaultdict(list)
    for path in markdown:
        if home := home_of(path):
            found[home].append(path)
    return [home for home, paths in found.items() if home.family or _holds_designs(paths, read)]


def _holds_designs(paths: Sequence[str], read: Read) -> bool:
    """A folder of plans also holds their outlines and notes, so a third will do."""
    texts = ((path, read(path)) for path in reversed(paths))
    written = (_is_design(path, text, among_plans=True) for path, text in texts if text.strip())
    sample = list(islice(written, _SAMPLE))
    return any(sample) and 3 * sum(sample) >= len(sample)


def _announced_homes(paths: Sequence[str], settings: Settings) -> Iterator[Home]:
    for home in HOMES:
        # Settings that speak of the place at all have made their choice.
        is_chosen = any(home.glob.partition("/*")[0] in glob for glob in settings.paths + settings.exclude)
        if home.sign and not is_chosen and any(path.startswith(home.sign) for path in paths):
            yield home


def _is_design(path: str, content: bytes, *, among_plans: bool = False) -> bool:
    """Its path or its title calls it one, and a file list or its tasks say which files it changes.

    Sentences count only `among_plans`, because a user guide or a living spec names files to create too.
    """
    try:
        reading = read_design(content)
    except UnreadableError:
        return False
    if not _DESIGN_WORD.search(f"{path} {reading.document.title}"):
        return False
    claims = [claim for claim in reading.rows if claim.named and claim.change]
    steps = [claim for claim in claims if among_plans or claim.task]
    return len(steps) >= _FEWEST_STEPS or any(claim.is_listed for claim in claims)


def _mostly_designs(
    designs: Sequence[str], markdown: Sequence[str], glob_of: Callable[[str], str]
) -> list[Home]:
    """The globs of which more than half are designs. One is too few, unless it lies in a folder for them."""
    everything = Counter(map(glob_of, markdown))
    return [
        Home(glob)
        for glob, count in sorted(Counter(map(glob_of, designs)).items())
        if glob and 2 * count > everything[glob]
        if count > 1 or _DESIGN_WORD.search(name_in(parent_of(glob)))
    ]


def _namesakes(path: str) -> str:
    """Files of one name in neighbouring folders, as in `work/login/plan.md` and `work/search/plan.md`."""
    folder = parent_of(parent_of(path))
    return folder and f"{literal(folder)}/*/{literal(name_in(path))}"


def _neighbours(path: str) -> str:
    """The files of its folder. The root and the manual's own folder are never a place for designs."""
    folder = parent_of(path)
    is_general = folder.lower() in ("", "doc", "docs")
    return "" if is_general else f"{literal(folder)}/*{PurePosixPath(path).suffix.lower()}"
