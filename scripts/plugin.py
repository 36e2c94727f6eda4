"""The files of the plugin and of Gemini's extension. Their hooks are those that `init --user` writes.

Gemini installs a repository's top folder, and the other agents would take its `hooks/hooks.json` for theirs.
So their plugin lies in `plugin/`, with a manifest for each that names its own hooks.
"""

import json
from pathlib import Path

from lld_guard import __version__
from lld_guard.agents.hook import AGENTS
from lld_guard.agents.installing import with_hooks
from lld_guard.config.settings import BreakerSettings

ROOT = Path(__file__).parents[1]
SKILL = "skills/checkable-plans/SKILL.md"
NAME = "lld-guard"
DESCRIPTION = "Checks the agent's plans and ticks against the repository. Needs lld-guard on the PATH."
MANIFEST_FOLDERS = {"claude": ".claude-plugin", "codex": ".codex-plugin", "copilot": ".github/plugin"}


def as_json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def hooks_of(name: str) -> str:
    agent = AGENTS[name]
    return with_hooks(agent, b"", agent.hooks_file, BreakerSettings().budget, is_users=True).decode()


def current_files() -> dict[Path, str]:
    manifest = {"name": NAME, "version": __version__, "description": DESCRIPTION}
    owner = {"name": NAME}
    files = {
        ".claude-plugin/marketplace.json": as_json(
            {
                "name": NAME,
                "owner": owner,
                "metadata": {"description": DESCRIPTION},
                "plugins": [{"name": NAME, "source": "./plugin", "description": DESCRIPTION}],
            }
        ),
        "gemini-extension.json": as_json(manifest),
        "hooks/hooks.json": hooks_of("gemini"),
        f"plugin/{SKILL}": (ROOT / SKILL).read_text("utf-8"),
    }
    for name, folder in MANIFEST_FOLDERS.items():
        hooks = f"hooks/{name}.json"
        files[f"plugin/{hooks}"] = hooks_of(name)
        files[f"plugin/{folder}/plugin.json"] = as_json(manifest | {"author": owner, "hooks": f"./{hooks}"})
    return {ROOT / name: text for name, text in files.items()}
