# Builds the program for each system. A build opens the sample and runs every command before it is packed.
name: Package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build runs on systems as new as its own, or newer.
          - { system: linux, runner: ubuntu-latest, container: "debian:12", python: python3 }
          - { system: windows, runner: windows-latest, python: python }
          - { system: macos, runner: macos-latest, python: python }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Debian's Python
        if: matrix.container
        run: apt-get update && apt-get install --yes --no-install-recommends python3 python3-venv
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.13"
      - name: Build and try the program
        run: ${{ matrix.python }} packaging/bootstrap.py package
      - name: Install and try the Debian package
        if: matrix.container
        run: |
          apt-get install --yes --no-install-recommends ./dist/*.deb desktop-file-utils
          desktop-file-validate /usr/share/applications/scrape-inspector.desktop
          python3 packaging/smoke.py /usr/bin/scrape-inspector /usr/bin/scrape-inspector
      - uses: actions/upload-artifact@v6
        with:
          name: scrape-inspector-${{ matrix.system }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.zip
            build/screenshot.png
