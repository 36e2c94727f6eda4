name: LLD Guard

# No path filter: a required check that never starts would block the pull request.
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, unlabeled]
  issue_comment: # zizmor: ignore[dangerous-triggers] nothing from the pull request is checked out or run
    types: [created]
  merge_group:

permissions: {}

jobs:
  # In branch protection, require the commit status `lld-guard/gate`, not this job.
  design:
    name: Check designs
    # Only a command may start a run: any run that waits its turn displaces the one that waited before it.
    if: >-
      github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request && github.event.comment.user.type != 'Bot' &&
      (startsWith(github.event.comment.body, '/lld-guard') ||
      contains(github.event.comment.body, fromJSON('"\n/lld-guard"'))))
    runs-on: ubuntu-latest
    timeout-minutes: 10
    # One run at a time for each pull request, and none is cut off halfway through its writes.
    concurrency:
      group: lld-guard-${{ github.event.pull_request.number || github.event.issue.number || github.sha }}
      cancel-in-progress: false
    permissions:
      checks: write # the check run and its annotations
      contents: write # the lineage; `read` will do with `lineage: off`
      issues: write # creates the label, the first time it is needed
      pull-requests: write # the comment, suggestions and the label
      statuses: write # the status to require
      # actions: write # optional: runs this job again once a command has turned the check green
    steps:
      - uses: org/lld-guard@v1 # zizmor: ignore[unpinned-uses] follows fixes; a commit SHA would pin it
