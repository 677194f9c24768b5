# This workflow has not been run yet. Windows has been tried only under Wine, and macOS only by simulation.
name: systems
on: [push, pull_request]
permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ".[test]"
      # Those that need no LLVM and no shell.
      - run: >
          pytest --fail-on-skip tests/portability tests/filecheck/test_api.py tests/causes tests/lit_adapter
          tests/review/test_prover.py
