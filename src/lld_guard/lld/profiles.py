"""Kinds of design: how severe each rule is for them, and which kind a document is."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from lld_guard.config.settings import FORMAL_GLOBS, ProfileSettings, Settings
from lld_guard.errors import UsageError
from lld_guard.findings import Severity, quote
from lld_guard.lld.markdown.sections import has_section
from lld_guard.lld.read.mention import Mention
from lld_guard.lld.read.reading import Reading
from lld_guard.lld.resolve.policy import IN_A_FORMAL_LLD, IN_A_PLAN, UNDER_A_FORMAL_PROFILE, PathPolicy
from lld_guard.lld.resolve.repository import Repository
from lld_guard.lld.rule import Rule
from lld_guard.repo.file_kinds import is_documentation
from lld_guard.repo.globs import matches
from lld_guard.repo.tree import Tree
from lld_guard.wording import did_you_mean

DEFAULT = "feature"
PLAN = "plan"
STRICT = "strict"
_SECTIONS = ("Requirements", "Test Scenarios", "Risks & Mitigations", "Definition of Done")


class Profile(NamedTuple):
    name: str
    sections: tuple[str, ...] = _SECTIONS
    built_in: Mapping[str, str] = MappingProxyType({})
    """The levels that differ from the rules' own."""
    configured: Mapping[str, str] = MappingProxyType({})
    """The levels that the settings give."""
    paths: PathPolicy = IN_A_FORMAL_LLD
    is_plan: bool = False
    is_strict: bool = False
    """Every rule that it does not turn off gives an error."""

    @property
    def wants_directory_rows(self) -> bool:
        return not self.is_plan or self.is_on("parent-missing")

    def is_on(self, code: str) -> bool:
        """For a rule that is on by default."""
        return (self.configured.get(code) or self.built_in.get(code)) != "off"

    def has_set(self, code: str) -> bool:
        """Whether somebody chose the rule's severity, so that we may not lower it."""
        return code in self.configured or self.is_strict

    def severity(self, rule: Rule[Any]) -> Severity | None:
        """None if the rule is off."""
        usual = self.built_in.get(rule.code, rule.severity)
        level = self.configured.get(rule.code, "error" if self.is_strict and usual != "off" else usual)
        return Severity(level) if level and level != "off" else None


_FORM_OF_A_LIST = ("change-type-unknown", "placeholder-prefix", "title-issue", "section-elided")
_DIRECTORY_ROWS = ("parent-missing", "directory-order")
# Under `plan` only false facts block, and nothing is asked of a document's form.
_IN_PLAN = dict.fromkeys(("row-unreadable", *_FORM_OF_A_LIST), "warning") | dict.fromkeys(
    (
        *(*_DIRECTORY_ROWS, "change-type-absent", "path-duplicate", "done-untraced", "function-untraced"),
        *("requirement-untested", "reference-dangling"),
    ),
    "off",
)
_BUILT_IN = {
    profile.name: profile
    for profile in (
        Profile(DEFAULT),
        Profile("scaffold", built_in=dict.fromkeys(("placeholder-prefix", *_DIRECTORY_ROWS), "off")),
        Profile(
            "docs",
            ("Requirements", "Definition of Done"),
            dict.fromkeys(("function-untraced", "requirement-untested", "signature-drift"), "off"),
        ),
        Profile(
            "custom", (), dict.fromkeys(("file-list-missing", *_FORM_OF_A_LIST, *_DIRECTORY_ROWS), "warning")
        ),
        Profile(STRICT, is_strict=True),
        Profile(PLAN, (), _IN_PLAN, paths=IN_A_PLAN, is_plan=True),
    )
}


def profile_names(settings: Settings) -> list[str]:
    return list(dict.fromkeys([*_BUILT_IN, *settings.profiles]))


def require_known(name: str, known: Iterable[str], kind: str, key: str = "") -> None:
    names = list(known)
    if name not in names:
        hint = did_you_mean(name.replace("_", "-"), names, 0.5) or f"The {kind}s are: {', '.join(names)}."
        raise UsageError(f"{key + ': ' if key else ''}unknown {kind} {quote(name)}. {hint}")


def resolve(name: str, settings: Settings, *, for_a_plan: bool = False) -> Profile:
    """A rule's severity is its default, then the built-in profile's, `rules`, and the settings' profiles'."""
    require_known(name, profile_names(settings), "profile")
    chain: dict[str, ProfileSettings] = {}
    current = name
    while own := settings.profiles.get(current):
        chain[current] = own
        parent = own.extends or (current if current in _BUILT_IN else DEFAULT)
        if parent == current and current in _BUILT_IN:
            break
        if parent in chain:
            raise UsageError(f"profiles.{current}.extends: {quote(parent)} ends up extending itself.")
        require_known(parent, profile_names(settings), "profile", f"profiles.{current}.extends")
        current = parent

    profile, levels = _BUILT_IN[current], dict[str, str](settings.rules)
    if profile.is_strict and for_a_plan:
        profile = _BUILT_IN[PLAN]._replace(is_strict=True)
    for own in reversed(chain.values()):
        levels |= own.rules
        profile = profile if own.sections is None else profile._replace(sections=own.sections)
    binding = {"design-amended": "error"} if settings.require_design.merged else {}
    return profile._replace(name=name, built_in={**binding, **profile.built_in}, configured=levels)


def choose(
    path: str, reading: Reading, given: str | None, asked_for: str | None, repository: Repository
) -> Profile:
    """The one that the user has `given`, else the one that the document asks for, the settings', or ours."""
    settings, is_formal = repository.settings, _is_formal(path, reading)
    name = (
        given
        or (asked_for if may_pick(asked_for, settings) else None)
        or chosen_by_settings(path, settings)
        or (_of_a_formal_lld(reading.rows, repository.tree) if is_formal else PLAN)
    )
    profile = resolve(name, settings, for_a_plan=not (is_formal or matches(path, FORMAL_GLOBS)))
    return profile if is_formal or profile.is_plan else profile._replace(paths=UNDER_A_FORMAL_PROFILE)


def may_pick(name: str | None, settings: Settings) -> bool:
    """Whether a document may choose this profile for itself."""
    return not {name, "*"}.isdisjoint(settings.allow.profiles) and name in profile_names(settings)


def chosen_by_settings(path: str, settings: Settings) -> str | None:
    """The first glob that matches, else the profile for all."""
    by_glob = [(own.paths, name) for name, own in settings.profiles.items()]
    if isinstance(settings.profile, dict):
        by_glob += [((pattern,), name) for pattern, name in settings.profile.items()]
    for_all = settings.profile if isinstance(settings.profile, str) else None
    return next((name for globs, name in by_glob if matches(path, globs)), for_all)


def _is_formal(path: str, reading: Reading) -> bool:
    """It has a table of paths and types, and either a formal LLD's place or the template's sections."""
    if not any(claim.is_listed and claim.layout.type_column is not None for claim in reading.rows):
        return False
    if matches(path, FORMAL_GLOBS):
        return True
    # Many a plan has "Acceptance criteria" and "Done when", so only the template's own words count here.
    has_done = any("definition of done" in section.name for section in reading.document.sections)
    return has_done and all(has_section(reading.document, heading) for heading in _SECTIONS)


def _of_a_formal_lld(claims: Sequence[Mention], tree: Tree) -> str:
    if not tree.has_source:
        return "scaffold"
    files = [c.path for c in claims if c.path and c.layout.columns and c.is_listed and not c.is_directory]
    return "docs" if files and all(map(is_documentation, files)) else DEFAULT
