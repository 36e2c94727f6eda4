# Runs the pull request's own version of the action, so that the bootstrap is tried on every system.
name: The action on itself

on:
  pull_request:
    types: [opened, synchronize, reopened, unlabeled]

permissions: {}

concurrency:
  group: self-${{ github.event.pull_request.number }}

jobs:
  designs:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    permissions:
      contents: write # the lineage branch
      issues: write # creates the label, the first time it is needed
      pull-requests: write # the comment and the label
      statuses: write # the status to require
      checks: write # the check run
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] the checked-out version is the one under test
        with:
          name: ${{ matrix.os }}
          paths: docs/lld/**/*.md
