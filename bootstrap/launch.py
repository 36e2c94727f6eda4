"""Runs the command line from the action's own sources, so that nothing has to be built."""

import runpy
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src"))
runpy.run_module("lld_guard", run_name="__main__")
