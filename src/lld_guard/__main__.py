"""Lets `python -m lld_guard` stand in for the `lld-guard` command."""

import sys

from lld_guard.cli.entry import main

sys.exit(main())
