# Tests and packages for the three systems. It has been linted, and never run:
# docs/systems.md says what was run where.
name: systems

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  # With the tests that need OpenGL, a display or an outside validator.
  every-check:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        # Linux is an older one, so that the program runs with an older C library.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
      - name: Link Microsoft's runtime in, so that nothing has to be installed
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - name: Package
        run: |
          cargo install --locked --path . --root installed
          installed/bin/stripscope check example:earth-moon
          mkdir -p stripscope/assets
          cp -R installed/bin/* README.md docs stripscope
          cp -R assets/pictures stripscope/assets
          # An artifact is a zip file, which would lose the right to execute.
          if [ "$RUNNER_OS" != Windows ]; then
            tar czf stripscope.tar.gz stripscope
            rm -r stripscope
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: stripscope-${{ runner.os }}-${{ runner.arch }}
          path: ${{ runner.os == 'Windows' && 'stripscope' || 'stripscope.tar.gz' }}
          if-no-files-found: error
