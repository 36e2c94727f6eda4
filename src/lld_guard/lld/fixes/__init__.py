"""The lines that a finding offers in place of wrong ones, and how `--fix` applies them."""
