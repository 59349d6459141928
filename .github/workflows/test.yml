name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15] # the last is Apple Silicon
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7 # runs what --target js writes
        with:
          node-version: 26
      - name: Install, and trace an example
        run: pip install . && tcc-py emu examples/hello.c --trace
      - name: Test
        run: pip install -e '.[test]' && pytest -n auto

  everything:
    runs-on: ubuntu-24.04
    container: python:3.15-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run
