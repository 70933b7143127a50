# Publish the default branch to GitHub Pages, if the book builds and its outputs are true.
# Once, in the repository: Settings > Pages > Source > GitHub Actions.
name: Book

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: python:3.15-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7.0.1
      - uses: actions/setup-node@v7.2.0
        with:
          node-version: 26
          package-manager-cache: false
      # The build asks git which commit it is of, and in a container the files are another user's.
      - run: git config --global --add safe.directory "$PWD"
      - run: make book
      - run: make outputs
      - uses: actions/upload-pages-artifact@v5.0.1
        with:
          path: _build/html

  publish:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5.0.1
