"""Review a pull request from a GitHub workflow. It reads GITHUB_* and INPUT_*, as action.yml sets them."""

import argparse
import os

from lld_guard.action.action import run_action

EXAMPLES = """\
  - uses: org/lld-guard@v1       in a workflow; this command is what the action runs"""


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(arguments: argparse.Namespace) -> int:
    return run_action(os.environ)
