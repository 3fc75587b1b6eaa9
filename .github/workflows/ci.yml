name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      # The weekly run, and one started by hand, follow the head of the AFP's development version.
      AFP_HEAD: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
      AFP_COMMIT: 0c6bbabc2a7c1919be9a1732d43d6d53695aed70
      CACSYM_AFP: ${{ github.workspace }}/afp
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check out the entry Deep_Learning
        uses: actions/checkout@v4
        with:
          repository: isabelle-prover/mirror-afp-${{ env.AFP_HEAD == 'true' && 'devel' || '2021' }}
          ref: ${{ env.AFP_HEAD != 'true' && env.AFP_COMMIT || '' }}
          sparse-checkout: thys/Deep_Learning
          path: afp
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Test
        run: make test
      - name: Lint
        if: ${{ !cancelled() }}
        run: make lint
      - name: Check that the certificates match the manifest
        if: ${{ !cancelled() }}
        run: .venv/bin/cacsym build certificates/parameters.toml --check
      - name: Verify the certificates
        if: ${{ !cancelled() }}
        run: >-
          .venv/bin/cacsym verify certificates
          --junit verify.xml --summary "$GITHUB_STEP_SUMMARY"
      - name: Cross-check against the record
        if: ${{ !cancelled() }}
        run: .venv/bin/cacsym crosscheck certificates
      - name: Cross-check against the AFP
        if: ${{ !cancelled() }}
        run: >-
          .venv/bin/cacsym crosscheck certificates --afp "$CACSYM_AFP"
          --junit crosscheck.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: |
            verify.xml
            crosscheck.xml
