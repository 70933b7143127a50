# The package's tests, our house rules and other versions of the libraries. Publishing waits for
# none of this, so a fork may switch it off: Actions > Checks > Disable workflow.
name: Checks

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.15-bookworm # Debian, whose Chromium is an ordinary package
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7.0.1
      - uses: actions/setup-node@v7.2.0
        with:
          node-version: 26
          package-manager-cache: false
      - run: .ci/run
        env:
          STACKS: "" # the jobs below have the other Pythons
          HOUSE_RULES: ${{ github.event.repository.fork && 'ours' || 'all' }}

  colab-versions:
    runs-on: ubuntu-latest
    container: python:3.13-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7.0.1
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends weka r-cran-rpart
      - run: make stack-colab

  pyodide-versions:
    runs-on: ubuntu-latest
    container: python:3.14-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7.0.1
      - run: make stack-pyodide

  # The only job that needs an outside host after set-up.
  pyodide-distribution:
    runs-on: ubuntu-latest
    container: python:3.15-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7.0.1
      - uses: actions/setup-node@v7.2.0
        with:
          node-version: 26
          package-manager-cache: false
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends chromium
      - run: make setup book
      - run: .venv/bin/python -m tools.site.run.every_page _build/html
