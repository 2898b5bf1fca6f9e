name: Bump

on:
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: bump

jobs:
  bump:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # The default token may not push workflow files, and its pull requests start no builds.
      GH_TOKEN: ${{ secrets.BUMP_TOKEN }}
    steps:
      - uses: actions/checkout@v4
        with:
          token: ${{ secrets.BUMP_TOKEN }}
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
        run: |
          git add --all
          git diff --cached --quiet && exit 0
          if git fetch origin bump && git diff --cached --quiet FETCH_HEAD; then exit 0; fi
          title="Lock $(sed -n 's/^locking //p' "$RUNNER_TEMP/report" | xargs)"
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git switch --create bump
          git commit --message "$title"
          git push --force origin bump
          sed 's/^/    /' "$RUNNER_TEMP/report" > "$RUNNER_TEMP/body"
          if [ -n "$(gh pr list --head bump --json number --jq '.[].number')" ]; then
            gh pr edit bump --title "$title" --body-file "$RUNNER_TEMP/body"
          else
            gh pr create --head bump --title "$title" --body-file "$RUNNER_TEMP/body"
          fi
