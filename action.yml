name: repo-ai
description: Label an issue ai-ready; get a reviewed, green pull request or one clear question.
branding:
  icon: git-pull-request
  color: purple

inputs:
  step:
    description: "One of `bookkeeping` (tick and apply), `plan` (also claim tasks), `agent` (run one) and `report` (publish them)."
    default: bookkeeping
  token:
    description: The token that the loop writes with. `agent` ignores it, and reads with its job's own.
    default: ${{ github.token }}
  app-id:
    description: A GitHub App to work as, in place of `token`.
  app-private-key:
    description: That App's private key.
  subscription:
    description: "`true` or `false`: a subscription pays for the agents, so its own limit replaces `budgetDayUsd`."
    default: "false"
  queue-minutes:
    description: For `plan`, a whole number. How long an agent job may wait for a runner.
    default: "60"
  claims:
    description: For `agent`, one element of the plan job's `claims` as JSON. For `report`, all of `claims`.
  round:
    description: For `report`, a whole number. Which round this is, counted from the last event or schedule.
    default: "1"
  max-rounds:
    description: For `report`, a whole number. After this round it starts no other.
    default: "20"
  next-round:
    description: "For `report`, `true` or `false`: start this workflow again when more tasks are ready."
    default: "true"

outputs:
  claims:
    description: From `plan`, a JSON array of `{id, number, role, head, digest}`. Empty text when nothing was claimed.
    value: ${{ steps.run.outputs.claims }}
  job-minutes:
    description: From `plan`, a number. The `timeout-minutes` that an agent job needs.
    value: ${{ steps.run.outputs.job-minutes }}
  engine:
    description: From `plan`, the kind of engine that the config names.
    value: ${{ steps.run.outputs.engine }}
  engines:
    description: From `plan`, a JSON object that gives each claim's engine by the claim's `id`.
    value: ${{ steps.run.outputs.engines }}
  outcome:
    description: From `agent`, one of `built`, `reviewed`, `stopped`, `failed`, `postponed` and `released`.
    value: ${{ steps.run.outputs.outcome }}
  merge-ready:
    description: A JSON array of the pull requests that are ready for a person to merge.
    value: ${{ steps.run.outputs.merge-ready }}
  blocked:
    description: A JSON array of the issues and pull requests that need a person.
    value: ${{ steps.run.outputs.blocked }}
  next-round:
    description: "From `report`, `true` or `false`: whether it started another round."
    value: ${{ steps.run.outputs.next-round }}

runs:
  using: composite
  steps:
    - name: Build repo-ai from its lock file
      shell: bash
      working-directory: ${{ github.action_path }}
      run: test -f dist/action.js || node scripts/prepare.mjs

    - if: inputs.step == 'agent'
      uses: actions/download-artifact@v6
      with:
        name: repo-ai-tasks
        path: ${{ runner.temp }}/repo-ai/repo-ai-tasks

    # Each artifact gets a folder of its own, so none can overwrite another's files. A lone match would
    # get none, which is why the pattern also matches the tasks.
    - if: inputs.step == 'report'
      uses: actions/download-artifact@v6
      with:
        pattern: repo-ai-*
        path: ${{ runner.temp }}/repo-ai

    - id: run
      name: Run repo-ai
      shell: bash
      # With `exec`, the signal that cancels the job reaches repo-ai, which then saves the agent's work.
      run: exec node "$GITHUB_ACTION_PATH/dist/action.js"
      env:
        GH_TOKEN: ${{ inputs.step == 'agent' && github.token || inputs.app-id == '' && inputs.token || '' }}
        GITHUB_TOKEN: ""
        GITHUB_APP_ID: ${{ inputs.step != 'agent' && inputs.app-id || '' }}
        GITHUB_APP_PRIVATE_KEY: ${{ inputs.step != 'agent' && inputs.app-private-key || '' }}
        INPUT_STEP: ${{ inputs.step }}
        INPUT_SUBSCRIPTION: ${{ inputs.subscription }}
        INPUT_QUEUE_MINUTES: ${{ inputs.queue-minutes }}
        INPUT_CLAIMS: ${{ inputs.claims }}
        INPUT_ROUND: ${{ inputs.round }}
        INPUT_MAX_ROUNDS: ${{ inputs.max-rounds }}
        INPUT_NEXT_ROUND: ${{ inputs.next-round }}

    - if: always() && steps.run.outputs.artifact != ''
      uses: actions/upload-artifact@v5
      with:
        name: ${{ steps.run.outputs.artifact }}
        path: ${{ runner.temp }}/repo-ai/${{ steps.run.outputs.artifact }}
        if-no-files-found: error
        overwrite: true
        retention-days: 7
