name: AI Context review
description: Says what a pull request breaks, as annotations and in the job's summary.

inputs:
  base:
    description: The branch or commit that the change left. By default the pull request's base, or the commit before a push.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  folder:
    description: The project's root in the workspace.
    default: .
  sarif:
    description: A file to write SARIF to, for code scanning.
    default: ''
  fail:
    description: Whether an error fails the step.
    default: 'true'

runs:
  using: composite
  steps:
    - name: Build
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --no-audit --no-fund
    - name: Review
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        AI_CONTEXT_HOME: ${{ runner.temp }}/ai-context
        REVIEW_BASE: ${{ inputs.base }}
        REVIEW_SARIF: ${{ inputs.sarif }}
        REVIEW_FAIL: ${{ inputs.fail }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
