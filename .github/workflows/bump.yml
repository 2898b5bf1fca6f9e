name: Bump

on:
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: bump

jobs:
  # A job's condition cannot read a secret.
  settings:
    runs-on: ubuntu-latest
    outputs:
      bump: ${{ steps.token.outputs.bump }}
    steps:
      - id: token
        run: echo "bump=$BUMP" >> "$GITHUB_OUTPUT"
        env:
          BUMP: ${{ secrets.BUMP_TOKEN != '' }}

  bump:
    needs: settings
    if: needs.settings.outputs.bump == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Lock the newest releases and rerender
        shell: bash
        run: scripts/feedstock bump | tee "$RUNNER_TEMP/report"
      - name: Run flax and the other libraries beside it
        shell: bash
        run: |
          grep -q '^linux-64 cpu wheel: ' "$RUNNER_TEMP/report" || exit 0
          # What it finds goes into the pull request, and does not stop it.
          {
            scripts/feedstock build cpu --no-test --output "$RUNNER_TEMP/channel" >&2 &&
              scripts/feedstock ecosystem --from "$RUNNER_TEMP/channel"
          } | tee -a "$RUNNER_TEMP/report" || echo "The ecosystem check did not pass." >> "$RUNNER_TEMP/report"
      - name: Open or update the pull request
        run: .ci/open-pull-request "$RUNNER_TEMP/report"
        env:
          # The default token may not push workflow files, and its pull requests start no builds.
          GH_TOKEN: ${{ secrets.BUMP_TOKEN }}
