"""Print a rule's page: what it checks, why, and an example that fails and one that passes.

With no CODE, it lists the rules.
"""

import argparse

from lld_guard.checker import catalogue
from lld_guard.checker.catalogue import RULES
from lld_guard.errors import ExitCode

EXAMPLES = """\
  lld-guard explain
  lld-guard explain parent-missing"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="a rule's code, as a report shows it")


def run(arguments: argparse.Namespace) -> int:
    if arguments.code is not None:
        print(catalogue.explain(arguments.code), end="")
        return ExitCode.PASS
    width = max(map(len, RULES))
    for code, rule in RULES.items():
        print(f"{code:{width}}  {catalogue.default_of(rule):7}  {rule.page.summary}")
    print("\n`lld-guard explain CODE` prints a rule's page.")
    return ExitCode.PASS
