# Untried: this has never run, and no bundle has been built on Windows or macOS.
# A version tag makes a draft release. Read "Licences" in docs/install.md before publishing it.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc as new as its builder's, so the builder is old.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Install what the window and its check need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          python -c 'from ui.libraries import QT_REMEDY as q, VLC_REMEDY as v; print(q, v, sep="\n")' |
            sed 's/.*apt install //' | xargs sudo apt-get install -y xvfb xdotool imagemagick fonts-dejavu-core
      - run: python run bundle
      - run: python run check-bundle
      - name: Pack
        working-directory: dist
        run: |
          mkdir packed
          name="packed/Cutaway-$RUNNER_OS-$RUNNER_ARCH"
          case "$RUNNER_OS" in
            Linux) tar -czf "$name.tar.gz" Cutaway ;;
            Windows) 7z a "$name.zip" Cutaway ;;
            macOS) ditto -c -k --keepParent Cutaway.app "$name.zip" ;;
          esac
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ runner.os }}
          path: dist/packed

  draft:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: packed
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packed/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
