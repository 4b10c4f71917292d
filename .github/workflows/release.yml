# Builds the wheel, the .deb and the tarball of a release, tries them, and attaches them to it.
name: release
on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    # The .deb is for this system. The tarball and the wheel are built with conda-forge's tools.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates dpkg-dev file git
      - uses: mamba-org/setup-micromamba@v2
        with: {micromamba-binary-path: /usr/local/bin/micromamba, init-shell: none}
      - uses: actions/checkout@v4
      - run: scripts/package --deb
      - name: Compare the version with the tag
        if: github.event_name == 'release'
        run: test "$(build/bin/gcnregs --version)" = "gcnregs ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with: {name: packages, path: build/packages, if-no-files-found: error}

  # This machine has no LLVM, and no checkout.
  try:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
        with: {name: packages}
      - run: |
          apt-get update && apt-get install -y python3-venv
          tar xzf ./*.tar.gz --strip-components=1 --one-top-level=tarball
          sample=tarball/share/doc/gcnregs/samples/saxpy_gcn.s
          tarball/bin/gcnregs check "$sample"
          python3 -m venv venv && venv/bin/pip install ./*.whl
          venv/bin/gcnregs check "$sample"
          venv/bin/python -c "import gcnregs; assert gcnregs.check('$sample')"
          apt-get install -y ./*.deb
          gcnregs check "$sample"

  attach:
    needs: try
    if: github.event_name == 'release'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {name: packages}
      - run: gh release upload "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --clobber ./*
        env: {GH_TOKEN: "${{ github.token }}"}
