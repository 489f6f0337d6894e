# Builds the release, tests its linter on each system, and attaches the files to a tag's release.
name: release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # The pinned sources come from Debian's pool.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: ./dev release
      # An artifact keeps neither modes nor .git, and an archive does.
      - run: tar cf dist.tar -C build dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist.tar

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-linux, program: mcp-lint}
          - {runner: ubuntu-24.04-arm, target: aarch64-linux, program: mcp-lint}
          - {runner: macos-15-intel, target: x86_64-macos, program: mcp-lint}
          - {runner: macos-15, target: aarch64-macos, program: mcp-lint}
          - {runner: windows-2025, target: x86_64-windows, program: mcp-lint.exe}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - run: tar xf dist.tar && cp -R dist/hook/programs .
      - run: python -m pip install pytest pyyaml jsonschema python-dotenv pre-commit
      - name: The linter's tests
        run: python tests/ports/ports.py --brief --program "programs/$TARGET/$PROGRAM" "$TARGET"
        env:
          TARGET: ${{ matrix.target }}
          PROGRAM: ${{ matrix.program }}
      - name: The hook stops a bad config and passes a good one
        run: |
          try() { pre-commit try-repo ./dist/hook mcp-lint --files "$1"; }
          try tests/cases/dialects/clean-cursor/.cursor/mcp.json
          if try corpus/examples/config.yaml >found; then exit 1; fi
          grep -F "[wrong-value]" found
      - name: The wheel
        run: |
          python -m pip install --no-index --only-binary :all: --find-links dist mcpschema
          mcp-lint --version
      - name: The npm package
        run: |
          npm install --no-save ./dist/mcpschema-*.tgz
          npx --no -- mcp-lint --version
      - name: The action
        uses: ./
        with:
          paths: tests/cases/dialects/clean-cursor

  attach:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - run: tar xf dist.tar
      - name: The tag is the version that was built
        run: test "$GITHUB_REF_NAME" = "v$(cat dist/hook/VERSION)"
      - run: |
          git -C dist/hook bundle create ../hook.bundle --all
          tar czf dist/site.tar.gz -C dist site
          rm -rf dist/hook dist/site
          (cd dist && sha256sum hook.bundle site.tar.gz >>SHA256SUMS)
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
