"""Where the tools that write designs keep them. This only finds documents: all are read in the same way."""

from typing import NamedTuple


class Home(NamedTuple):
    """A place for designs, at the root of a repository or of one of its packages."""

    glob: str
    family: str = ""
    """Empty for a name that anybody may use, such as `plans`, which may hold ordinary documents too."""
    sign: str = ""
    """Starts a path that shows that the tool is in use, even before its first design."""


HOMES = (
    Home(".kiro/specs/**/{design,tasks}.md", "Kiro", ".kiro/"),
    Home(".specify/specs/*/{plan,tasks}.md", "Spec Kit"),
    Home(".spec-workflow/specs/*/{design,tasks}.md", "Spec Workflow"),
    Home("specs/*/{plan,tasks}.md", "Spec Kit", ".specify/templates/"),
    Home("openspec/changes/**/{proposal,design,tasks}.md", "OpenSpec", "openspec/"),
    Home("docs/stories/**/[0-9]*.[0-9]*.*.md", "BMAD", ".bmad-core/"),
    Home("_bmad-output/implementation-artifacts/[0-9]*.md", "BMAD"),
    Home("_bmad-output/implementation-artifacts/spec-*.md", "BMAD"),
    Home("_bmad-output/specs/*/stories/*.md", "BMAD"),
    Home(".cursor/plans/**/*.md", "Cursor"),
    Home(".claude/plans/**/*.md", "Claude Code"),
    Home(".agent/plans/**/*.md", "ExecPlans"),
    Home(".agents/plans/**/*.md", "ExecPlans"),
    Home("docs/exec-plans/**/*.md", "ExecPlans"),
    Home("thoughts/*/plans/**/*.md", "HumanLayer"),
    Home("thoughts/plans/**/*.md", "HumanLayer"),
    Home("PRPs/**/*.md", "PRP", "PRPs/"),
    Home("conductor/tracks/*/plan.md", "Conductor", "conductor/tracks.md"),
    Home("docs/superpowers/plans/**/*.md", "Superpowers"),
    Home(".planning/phases/*/*PLAN{,-*}.md", "GSD"),
    Home(".planning/quick/*/*PLAN{,-*}.md", "GSD"),
    Home(".planning/workstreams/*/{phases,quick}/*/*PLAN{,-*}.md", "GSD"),
    Home("specs/*/design.md"),
    Home("docs/stories/**/*.md"),
    Home("plans/**/*.md"),
    Home(".plans/**/*.md"),
    Home("implementation[-_]plans/**/*.md"),
    Home("implementation[-_]plan.md"),
)
PLAN_GLOBS = ("docs/plans/**/*.{md,mdx}", *(f"**/{home.glob}" for home in HOMES if home.family))
"""The part of the default `paths` that selects plans. These globs pass over templates and archives."""
_OWN_FOLDERS = {home.glob.partition("/")[0] for home in HOMES if home.family} - {"docs", "specs"}
TOOL_FOLDERS = frozenset({*_OWN_FOLDERS, ".beads", ".bmad-core", ".codex", ".gemini", "_bmad"})
"""The folders at the root in which agents and their tools keep their own books."""
