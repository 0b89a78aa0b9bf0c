# The whole loop on runners. One run is one round: plan, a job for each agent, report.
# It needs the secret ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN. Settings belong in .repo-ai.json.
name: repo-ai loop

# Pull request events are left out on purpose. Their runs would show as checks on the pull request,
# which the loop would take for its CI. The schedule notices reviews and labels there.
on:
  schedule:
    - cron: "7,22,37,52 * * * *"
  issues:
    types: [labeled, unlabeled, edited, closed, reopened]
  issue_comment:
    types: [created]
  workflow_run:
    workflows: [CI] # The `name` of your CI workflow.
    types: [completed]
  check_suite:
    types: [completed]
  status:
  workflow_dispatch:
    inputs:
      round:
        description: Which round this is. The report job counts them.
        default: "1"

permissions: {}

# These jobs show as checks on the default branch. Their names keep the loop from taking one for your CI's.
jobs:
  plan:
    name: repo-ai plan
    if: github.event.state != 'pending'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # Rounds may overlap, since claims keep them apart. A group drops waiting jobs, so only this one has one.
    concurrency: repo-ai-plan
    permissions:
      contents: write # the ledger, branches and merges
      issues: write
      pull-requests: write
      actions: write # re-running a failed check
      checks: read
      statuses: read
    outputs:
      claims: ${{ steps.plan.outputs.claims }}
      job-minutes: ${{ steps.plan.outputs.job-minutes }}
      engine: ${{ steps.plan.outputs.engine }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - id: plan
        uses: OWNER/repo-ai@REF
        with:
          step: plan
          token: ${{ secrets.REPO_AI_TOKEN || github.token }}
          app-id: ${{ vars.REPO_AI_APP_ID }}
          app-private-key: ${{ secrets.REPO_AI_APP_PRIVATE_KEY }}
          subscription: ${{ secrets.ANTHROPIC_API_KEY == '' && secrets.CLAUDE_CODE_OAUTH_TOKEN != '' }}

  agent:
    name: repo-ai ${{ matrix.claim.role }} ${{ matrix.claim.number }}
    needs: plan
    if: needs.plan.outputs.claims != ''
    runs-on: ubuntu-latest
    timeout-minutes: ${{ fromJSON(needs.plan.outputs.job-minutes) }}
    strategy:
      fail-fast: false
      matrix:
        claim: ${{ fromJSON(needs.plan.outputs.claims) }}
    # Give this job no write permission, and no secret that can write to GitHub.
    permissions:
      contents: read
      actions: read # the log of a failed check
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      # Set up your project's toolchain here. The `node` that it leaves on PATH must be 20.19 or later.
      - name: Install the sandbox
        if: runner.environment == 'github-hosted'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap socat ripgrep
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install Claude Code
        if: needs.plan.outputs.engine == 'claude'
        working-directory: ${{ runner.temp }}
        run: |
          npm install --prefix claude --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-code@2.1.358
          node claude/node_modules/@anthropic-ai/claude-code/install.cjs
          echo "$PWD/claude/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: OWNER/repo-ai@REF
        with:
          step: agent
          claims: ${{ toJSON(matrix.claim) }}
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CLAUDE_CODE_OAUTH_TOKEN: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}

  report:
    name: repo-ai report
    needs: [plan, agent]
    if: always() && needs.plan.outputs.claims != ''
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write # the ledger, branches and merges
      issues: write
      pull-requests: write
      actions: write # re-running a failed check, and starting the next round
      checks: read
      statuses: read
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: OWNER/repo-ai@REF
        with:
          step: report
          claims: ${{ needs.plan.outputs.claims }}
          round: ${{ inputs.round || 1 }}
          next-round: ${{ needs.agent.result != 'cancelled' }}
          token: ${{ secrets.REPO_AI_TOKEN || github.token }}
          app-id: ${{ vars.REPO_AI_APP_ID }}
          app-private-key: ${{ secrets.REPO_AI_APP_PRIVATE_KEY }}
          subscription: ${{ secrets.ANTHROPIC_API_KEY == '' && secrets.CLAUDE_CODE_OAUTH_TOKEN != '' }}
