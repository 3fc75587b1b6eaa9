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

defaults:
  run:
    shell: bash

env:
  AFP_COMMIT: 0c6bbabc2a7c1919be9a1732d43d6d53695aed70

jobs:
  verify:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      # The weekly run, and one started by hand, follow the head of the AFP's development version.
      AFP_HEAD: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
      CACSYM_AFP: ${{ github.workspace }}/afp
      BIN: ${{ matrix.os == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check out the entry Deep_Learning
        uses: actions/checkout@v6
        with:
          repository: isabelle-prover/mirror-afp-${{ env.AFP_HEAD == 'true' && 'devel' || '2021' }}
          ref: ${{ env.AFP_HEAD != 'true' && env.AFP_COMMIT || '' }}
          sparse-checkout: thys/Deep_Learning
          path: afp
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install make
        if: ${{ runner.os == 'Windows' }}
        run: choco install make --no-progress
      - name: Test
        run: make test
        env:
          # The tests read their own files as UTF-8. The later steps keep the system's encoding.
          PYTHONUTF8: "1"
      - name: Lint
        if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: make lint
      - name: Check that the certificates match the manifest
        if: ${{ !cancelled() }}
        run: >-
          "$BIN/cacsym" build certificates/parameters.toml --check
      - name: Verify the certificates
        if: ${{ !cancelled() }}
        run: >-
          "$BIN/cacsym" verify certificates
          --junit verify.xml --summary "$GITHUB_STEP_SUMMARY"
      - name: Cross-check against the record
        if: ${{ !cancelled() }}
        run: >-
          "$BIN/cacsym" crosscheck certificates
      - name: Cross-check against the AFP
        if: ${{ !cancelled() }}
        run: >-
          "$BIN/cacsym" crosscheck certificates --afp "$CACSYM_AFP"
          --junit crosscheck.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: junit-${{ matrix.os }}
          path: |
            verify.xml
            crosscheck.xml

  formal:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      MICROMAMBA: 2.9.0-0 # installs Lean; the runner's image need not have conda
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Lean
        run: |
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/micromamba" \
            "https://github.com/mamba-org/micromamba-releases/releases/download/$MICROMAMBA/micromamba-linux-64"
          chmod +x "$RUNNER_TEMP/micromamba"
          "$RUNNER_TEMP/micromamba" create --yes --quiet --prefix "$RUNNER_TEMP/lean" \
            --override-channels --channel conda-forge "lean4=$(sed 's/.*:v//' cacsym/lean/lean-toolchain)"
          echo "$RUNNER_TEMP/lean/bin" >> "$GITHUB_PATH"
      - run: make formal

  isabelle:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    env:
      ISABELLE: Isabelle2021 # the release that the AFP's commit belongs to
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check out the whole AFP
        uses: actions/checkout@v6
        with:
          repository: isabelle-prover/mirror-afp-2021
          ref: ${{ env.AFP_COMMIT }}
          path: afp
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install .
      - name: Export the certificates that are instances of the AFP's theorem
        run: cacsym export isabelle certificates -o exports
      - name: Restore Isabelle and its heaps
        id: cache
        uses: actions/cache@v5
        with:
          path: |
            ~/${{ env.ISABELLE }}
            ~/.isabelle
          key: ${{ env.ISABELLE }}-afp-${{ env.AFP_COMMIT }}
      - name: Install Isabelle
        if: ${{ steps.cache.outputs.cache-hit != 'true' }}
        run: >-
          curl --fail --silent --show-error --location
          "https://isabelle.in.tum.de/website-$ISABELLE/dist/${ISABELLE}_linux.tar.gz"
          | tar --extract --gzip --directory "$HOME"
      - name: Have Isabelle check the entry
        run: >-
          "$HOME/$ISABELLE/bin/isabelle" build -v -b -o timeout_scale=4 -d afp/thys Deep_Learning
      - name: Have Isabelle check the exports
        run: >-
          "$HOME/$ISABELLE/bin/isabelle" build -v -o timeout=3600 -d afp/thys -D exports
