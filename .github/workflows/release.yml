name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs only on a glibc as new as its builder's.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python scripts/bundle.py
      - if: runner.os == 'Linux'
        run: |
          .venv/bin/python scripts/smoke_test.py
          tar -C dist -czf slopewise-linux.tar.gz slopewise
      - if: runner.os == 'Windows'
        run: Compress-Archive dist/slopewise slopewise-windows.zip
      - if: runner.os == 'macOS'
        run: ditto -c -k --keepParent dist/Slopewise.app slopewise-macos.zip
      - uses: actions/upload-artifact@v4
        with:
          name: slopewise-${{ runner.os }}
          path: slopewise-*

  publish:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" slopewise-* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
