name: LLD Guard for forks

# A fork's own run may not write. This one checks the pull request again, through the API, and publishes.
on: # zizmor: ignore[dangerous-triggers] nothing from the pull request is checked out or run
  workflow_run:
    workflows: ["LLD Guard"]
    types: [completed]

permissions: {}

jobs:
  design:
    name: Check a fork's designs
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 10
    concurrency:
      group: lld-guard-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
      cancel-in-progress: false
    permissions:
      checks: write # the check run and its annotations
      contents: write # the lineage; `read` will do with `lineage: off`
      issues: write # creates the label, the first time it is needed
      pull-requests: write # the comment, suggestions and the label
      statuses: write # the status to require
    steps:
      - uses: org/lld-guard@v1 # zizmor: ignore[unpinned-uses] follows fixes; a commit SHA would pin it
        with:
          name: design
