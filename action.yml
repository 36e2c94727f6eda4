name: lld-guard
description: Check Low-Level Designs against the repository, stop push loops, and summarise CI output.
branding:
  icon: shield
  color: blue

inputs:
  token:
    description: The token that reads the pull request and publishes the result.
    default: ${{ github.token }}
  paths:
    description: Globs that select designs, one a line. By default the settings decide.
    default: ""
  config:
    description: The settings file, read from the base branch. By default .github/lld-guard.yml, if there is one.
    default: ""
  lineage:
    description: Where failed attempts are recorded, `branch`, `pr` or `off`. By default the settings decide, else `branch`.
    default: ""
  fail-on:
    description: What fails the check, `error`, `warning`, or `never` for a trial in which no attempt counts.
    default: error
  logs:
    description: Globs of log or report files in the workspace, one a line. The step then summarises them instead of checking designs.
    default: ""
  outcome:
    description: The logged step's outcome or exit code. Without it, the parsed errors decide.
    default: ""
  name:
    description: Each name has its own comment, check run and history. By default `design`, or `ci` with `logs`.
    default: ""
  working-directory:
    description: Where the logged tool ran, relative to the workspace.
    default: .
  python:
    description: The command or path of a Python 3.11 or newer that has pip. By default one is found on the runner.
    default: ""

outputs:
  status:
    description: One of `pass`, `fail`, `needs-human`, `skipped` (nothing to check) and `error` (could not check).
    value: ${{ steps.guard.outputs.status || 'error' }}
  errors:
    description: The number of errors.
    value: ${{ steps.guard.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.guard.outputs.warnings }}
  attempt:
    description: The number of this attempt.
    value: ${{ steps.guard.outputs.attempt }}
  breaker:
    description: Whether the breaker is `open` or `closed`.
    value: ${{ steps.guard.outputs.breaker }}
  reason:
    description: Why the breaker is open.
    value: ${{ steps.guard.outputs.reason }}
  report:
    description: The path of the full report, as JSON.
    value: ${{ steps.guard.outputs.report }}
  agent-prompt:
    description: A prompt that tells an agent what to fix.
    value: ${{ steps.guard.outputs.agent-prompt }}
  lineage:
    description: The web address of this attempt's lineage record.
    value: ${{ steps.guard.outputs.lineage }}

runs:
  using: composite
  steps:
    - id: install
      name: Install lld-guard
      shell: bash
      run: source "$GITHUB_ACTION_PATH/bootstrap/install.sh"
      env:
        INPUT_PYTHON: ${{ inputs.python }}
    - id: guard
      name: Run lld-guard
      shell: bash
      run: '"$LLD_GUARD_PYTHON" -I "$GITHUB_ACTION_PATH/bootstrap/launch.py" action'
      env:
        LLD_GUARD_PYTHON: ${{ steps.install.outputs.python }}
        LLD_GUARD_REPOSITORY: ${{ github.action_repository }}
        LLD_GUARD_REF: ${{ github.action_ref }}
        LLD_GUARD_MATRIX_INDEX: ${{ strategy.job-total > 1 && format('{0}', strategy.job-index) || '' }}
        LLD_GUARD_IS_WORKFLOW_TOKEN: ${{ inputs.token == github.token }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_LINEAGE: ${{ inputs.lineage }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_LOGS: ${{ inputs.logs }}
        INPUT_OUTCOME: ${{ inputs.outcome }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
