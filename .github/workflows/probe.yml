# Asks GitHub whether the facts hold that we rely on and its documentation does not promise.
name: Probe GitHub

on:
  workflow_dispatch:
    inputs:
      pull:
        description: The number of a scratch pull request. Check runs and statuses are left on it.
        required: true

permissions: {}

concurrency:
  group: probe

jobs:
  slow:
    name: Pass the time limit, on purpose
    runs-on: ubuntu-latest
    timeout-minutes: 1
    steps:
      - run: sleep 300

  probe:
    name: Try each fact
    needs: slow
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 10
    # No `issues: write`: one fact is that a new label needs it.
    permissions:
      actions: read # the slow job and its log
      checks: write # check runs
      contents: write # branches, which it deletes again
      pull-requests: write # comments, which it deletes again
      statuses: write # a status
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: make install
      - run: .venv/bin/python -m scripts.probe_github "$PULL" | tee -a "$GITHUB_STEP_SUMMARY"
        shell: bash
        env:
          PULL: ${{ inputs.pull }}
          INPUT_TOKEN: ${{ github.token }}
