name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # Ubuntu 24.04 denies bubblewrap its user namespaces, and CI may not skip those tests.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  # The Seatbelt back end is unverified: this job has never been run, so it cannot fail the workflow.
  macos:
    name: macOS sandbox (unverified)
    runs-on: macos-15
    timeout-minutes: 20
    continue-on-error: true
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: node scripts/bootstrap.mjs build
      - run: node_modules/.bin/vitest run packages/sandbox-local/test/seatbelt.test.ts
      - run: node_modules/.bin/dsh sandbox check
      - name: Run ordinary programs in the sandbox
        run: |
          dsh=$PWD/node_modules/.bin/dsh
          mkdir "$RUNNER_TEMP/project" && cd "$RUNNER_TEMP/project" && git init -q
          "$dsh" sandbox run -- 'set -e
            npm init -y
            python3 -c "import tempfile; tempfile.TemporaryFile()"
            git add -A
            git -c user.name=CI -c user.email=ci@example.com commit -qm work'
