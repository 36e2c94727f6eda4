"""A throwaway home and repository in which one agent is run, headless or in a terminal."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest

from scripts import plugin
from tests.real_agents.model import Model

WORK = Path("/mnt")
GUARD = shlex.quote(str(Path(sys.executable).with_name("lld-guard")))
PROMPT = "Plan the coupons."
PLAN = "specs/001-coupons/plan.md"
WRONG, RIGHT = "- [ ] Modify: `shop/pricelist.py`", "- [ ] Modify: `shop/price_list.py`"
BAD, GOOD = (
    f"# Plan: Coupons at checkout\n\n- [ ] Create: `shop/coupons.py`\n{row}\n" for row in (WRONG, RIGHT)
)
FIX = "Did you mean `shop/price_list.py`?"
RECORDER = """#!/bin/sh
log={folder}/hooks/$(date +%s%N)
tee "$log.in" | {guard} "$@" | tee "$log.out"
: > "$log.end"
"""


def only(*agents):
    return pytest.mark.parametrize("agent", agents)


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


class Box:
    def __init__(self, agent, folder, install):
        self.agent, self.folder = agent, folder
        self.program = shlex.quote(str(install / "node_modules" / agent.program))
        self.cwd, self.home, self.recorder = (folder / each for each in ("repo", "home", "bin/lld-guard"))
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "hooks").mkdir(parents=True)
        self.model = Model(folder / "requests.jsonl", PROMPT)
        self.environment = dict(each.split("=") for each in self._filled(agent.environment).split()) | {
            "HOME": str(self.home),
            "PATH": f"{self.recorder.parent}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": f"{WORK}/cache",
            "PYTHONPYCACHEPREFIX": f"{WORK}/cache/python",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        }
        for file, text in agent.home.items():
            put(self.home / file, self._filled(text))
        put(self.home / ".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n")
        put(self.recorder, RECORDER.format(folder=folder, guard=GUARD)).chmod(0o755)
        self.cwd.mkdir()
        self.sh("git init -b main")
        self.commit({"shop/price_list.py": "def get_price(item): ...\n"})

    def _filled(self, text):
        return text.replace("$URL", self.model.url).replace("$REPO", str(self.cwd))

    def close(self):
        self.sh("tmux -S tmux kill-server; true", self.folder)
        self.model.shutdown()
        self.model.server_close()

    def sh(self, command, folder=None):
        line = ["sh", "-c", f"exec </dev/null 2>&1; {command}"]
        done = subprocess.run(
            line, cwd=folder or self.cwd, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-1000:]
        return done.stdout

    def commit(self, files=()):
        for name, text in dict(files).items():
            put(self.cwd / name, text)
        self.sh("git add . && git commit --allow-empty -m Work")

    def init(self, *options):
        self.sh(f"{GUARD} init --agent {self.agent.name} {shlex.join(options)}")
        self.commit()

    def install_plugin(self):
        """With the agent's own commands, from a copy of the files that are committed for it."""
        source = self.folder / "lld-guard"
        for path in (*plugin.current_files(), plugin.ROOT / plugin.SKILL):
            put(source / path.relative_to(plugin.ROOT), path.read_text())
        for words in self.agent.install_plugin:
            self.sh(f"yes | timeout 120 {self.program} {words.replace('$SOURCE', str(source))}")

    def write(self, name, text):
        """The step that writes this file with the agent's own tool."""
        (self.cwd / name).parent.mkdir(parents=True, exist_ok=True)
        return self.agent.write(str(self.cwd / name), text)

    def fix(self):
        return self.agent.edit(str(self.cwd / PLAN), WRONG, RIGHT)

    def play(self, *script, flags=""):
        """Runs the agent headless, and gives what it printed."""
        self.model.script = list(script)
        shown = self.sh(f"timeout 180 {self.program} {flags} {self.agent.headless} '{PROMPT}'")
        return put(self.folder / "shown.txt", shown).read_text()

    def heard(self, text=FIX):
        """For each request after the first, whether it brought the model this text anew."""
        return [after.count(text) > before.count(text) for before, after in pairwise(self.model.told)]

    def answered(self):
        """The payloads that the hooks have finished with."""
        return [path.with_suffix(".in").read_text() for path in sorted(self.folder.glob("hooks/*.end"))]

    def replies(self):
        """What the hooks answered, where they said anything."""
        texts = (path.read_text() for path in sorted(self.folder.glob("hooks/*.out")))
        return [json.loads(text) for text in texts if text]

    def proposal(self, text, is_correction=False):
        """The steps by which the agent offers a plan in plan mode. A correction turns `BAD` into `GOOD`."""
        planning = self.agent.planning

        def write(request):
            place = re.findall(rf"{re.escape(str(self.home))}[\w/.-]*?{planning.pattern}", request)[0]
            path = place + planning.name
            return self.agent.edit(path, WRONG, RIGHT) if is_correction else self.agent.write(path, text)

        return [write, planning.present] if planning.present else [f"<proposed_plan>\n{text}</proposed_plan>"]

    def plan(self, *script):
        """Starts the agent in a terminal, in plan mode."""
        self.model.script = list(script)
        planning = self.agent.planning
        prompt = "" if planning.typing else f"'{PROMPT}'"
        command = f"{self.program} {planning.flags} {prompt}"
        self._tmux("new-session", "-d", "-x", "150", "-y", "90", "-c", str(self.cwd), command)
        for text, *keys in planning.typing:
            self.wait(text, *(key.replace("$PROMPT", PROMPT) for key in keys))

    def wait(self, text, *keys):
        """Waits for `text` on the screen, types the `keys`, and gives the screen."""
        self.until(lambda: text in self.screen())
        for key in keys:
            time.sleep(0.7)
            self._tmux("send-keys", key)
        return self.screen()

    def until(self, has_happened):
        deadline = time.monotonic() + 120
        while not has_happened():
            assert time.monotonic() < deadline, self.screen()
            time.sleep(0.5)

    def screen(self):
        return put(self.folder / "shown.txt", self._tmux("capture-pane", "-p")).read_text()

    def _tmux(self, *words):
        # A socket's whole path would be too long.
        return self.sh(shlex.join(["tmux", "-u", "-S", "tmux", *words]), self.folder)
