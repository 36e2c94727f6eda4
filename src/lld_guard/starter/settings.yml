# yaml-language-server: $schema=https://raw.githubusercontent.com/org/lld-guard/v1/docs/settings.schema.json
# Settings for lld-guard. Every key is optional. Pull requests are judged by the base branch's copy.

# Which files are LLDs.
paths:
  - "docs/lld/**/*.md"
  - "**/LLD-*.md"
  - "**/*.lld.md"

# Where failed attempts are recorded: `branch` (lld-guard/lineage), `pr` or `off`.
lineage: branch

# Severities by rule. `lld-guard explain` lists the rules.
# rules:
#   path-exists: error
#   section-missing: off

# Which files may change only under a design; with `merged`, under one that was merged first.
# require-design:
#   paths: ["src/**"]
#   merged: false

# Who is asked to step in when an agent loops.
# breaker:
#   notify: ["@your-org/your-team"]
