# Save as .github/workflows/nightly.yml. The runner has midwatch on its PATH, and the game or a phone at hand.
name: Nightly regression
on:
  schedule: [{cron: "17 22 * * *"}]
  workflow_dispatch:
concurrency: game-rig
permissions: {contents: read}
env:
  SUITE: suite
  CYCLES: "200"
jobs:
  night:
    runs-on: [self-hosted, linux]
    timeout-minutes: 660
    steps:
      - uses: actions/checkout@v4
      - run: midwatch check "$SUITE"
      - run: midwatch doctor "$SUITE"
      # The history lies outside the workspace, which the checkout cleans.
      - run: midwatch run "$SUITE" --cycles "$CYCLES" --for 9h --build "$GITHUB_SHA" --data "$HOME/midwatch-data" --out midwatch-out
      - if: always() && hashFiles('midwatch-out/result.json') != ''
        run: midwatch report "$SUITE" --data "$HOME/midwatch-data" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: midwatch-report, path: midwatch-out}
