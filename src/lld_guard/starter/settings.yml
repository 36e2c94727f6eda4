# yaml-language-server: $schema=https://raw.githubusercontent.com/org/lld-guard/v1/docs/settings.schema.json
# Settings for lld-guard. Every key is optional. Pull requests are judged by the base branch's copy.

# Which files are designs. By default: formal LLDs, docs/plans/, and the plans of Spec Kit, Kiro, OpenSpec
# and the other known tools. A list of your own replaces the default one.
# paths: ["design/**/*.md"]

# Where failed attempts are recorded: `branch` (lld-guard/lineage), `pr` or `off`.
# lineage: branch

# The author of a pull request, who may be an agent, cannot waive its errors or reset its breaker.
# If you work alone, allow it:
# allow:
#   self-waive: true

# Severities by rule. `lld-guard explain` lists the rules.
# rules:
#   path-exists: error
#   section-missing: off

# Which files may change only under a design; with `merged`, under one that was merged first.
# require-design:
#   paths: ["src/**"]
#   merged: false

# Who is asked to step in when an agent loops. The workflow's token can notify users, but no team.
# breaker:
#   notify: ["@your-username"]
