"""Write the skeleton of a formal LLD, with the sections that its profile wants. Nothing is overwritten."""

import argparse
import os
import re
from pathlib import Path

from lld_guard.checker.settings import check_settings
from lld_guard.config.loading import load_settings
from lld_guard.config.settings import DEFAULT_SETTINGS_PATH
from lld_guard.errors import ExitCode, UsageError
from lld_guard.findings import quote
from lld_guard.git import commands as git
from lld_guard.lld import profiles
from lld_guard.lld.select.identity import KEY
from lld_guard.lld.skeleton import skeleton, usual_path
from lld_guard.report.escape import printable, terminal

EXAMPLES = """\
  lld-guard new 41 "Coupons at checkout"
  lld-guard new PLAT-12 "Rewrite the user guide" --profile docs"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    issue = "the issue that it is for: a number, or a key such as PLAT-12"
    add("issue", type=_issue, metavar="ISSUE", help=issue)
    add("title", nargs="+", metavar="TITLE", help="what is to be built")
    add("--profile", metavar="NAME", help="the kind of design (default: as the settings say, else feature)")
    add("--output", type=Path, metavar="FILE", help="where to write it (default: where the settings look)")
    add("--config", type=Path, metavar="FILE", help=f"the settings (default: {DEFAULT_SETTINGS_PATH})")


def _issue(word: str) -> int | str:
    if re.fullmatch(KEY, word, re.IGNORECASE | re.ASCII):
        return word.upper()
    if not re.fullmatch(r"#?[0-9]{1,9}", word) or not int(word.lstrip("#")):
        wanted = "an issue number, such as 41, or a tracker's key, such as PLAT-12"
        raise argparse.ArgumentTypeError(f"{word!r} is not {wanted}")
    return int(word.lstrip("#"))


def run(arguments: argparse.Namespace) -> int:
    title = printable(" ".join(" ".join(arguments.title).split()))
    if not title:
        raise UsageError("the title is empty")
    root = git.find_root(Path.cwd()) or Path.cwd()
    settings = load_settings(arguments.config, root, check_settings)
    usual = usual_path(arguments.issue, settings)
    if arguments.output is None and usual is None:
        raise UsageError("`paths` in the settings does not say where designs go; name the file with --output")
    file = arguments.output or root / str(usual)
    name = file.resolve().as_posix().removeprefix(f"{root.resolve().as_posix()}/")

    chosen = profiles.chosen_by_settings(name, settings) or profiles.DEFAULT
    profile = profiles.resolve(arguments.profile or chosen, settings)
    names_profile = profile.name != chosen and profiles.may_pick(profile.name, settings)
    _create(file, skeleton(arguments.issue, title, profile, names_profile=names_profile))
    print(terminal(f"Wrote {name}. Fill in each {{slot}}, then run `lld-guard check`."))
    if profile.name != chosen and not names_profile:
        advice = f"To be sure that it is checked as {quote(profile.name)}, set `profile` in the settings."
        print(terminal(advice))
    return ExitCode.PASS


def _create(file: Path, text: str) -> None:
    if os.path.lexists(file):
        raise UsageError(f"{quote(str(file))} already exists, and was left as it is")
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8", newline="\n") as stream:
        stream.write(text)
