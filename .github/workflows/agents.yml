# Agents change every week. This shows when a new version no longer does what our hooks rely on.
name: The newest agents

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  agents:
    name: Run the hooks in each agent
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: sudo apt-get update && sudo apt-get install --yes tmux
      - run: make test-agents AGENT_PACKAGES="$NEWEST"
        env:
          NEWEST: "@anthropic-ai/claude-code@latest @openai/codex@latest @google/gemini-cli@latest @github/copilot@latest"
      - name: List the versions that were run
        if: always()
        run: npm list --prefix .tools/agents
