# Copy this to .github/workflows/, and set the variable GCNREGS_DEB to the address of the package.
name: kernels
on: pull_request

jobs:
  registers:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - name: Install gcnregs
        run: curl -fsSL -o /tmp/gcnregs.deb "$PACKAGE" && sudo apt-get install -y /tmp/gcnregs.deb
        env: {PACKAGE: "${{ vars.GCNREGS_DEB }}"}
      - name: Check
        run: gcnregs check --format github .
      - name: Compare with the base branch
        run: |
          git worktree add /tmp/base "origin/$GITHUB_BASE_REF"
          gcnregs diff --format markdown /tmp/base . >> "$GITHUB_STEP_SUMMARY"
