# Gives the MSL of the tests to Apple's compiler, as well as to the stand-in. See docs/metal-stand-in.md.
name: Metal

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  apple-compiler:
    # MSL 3.2 needs Xcode 16.
    runs-on: macos-15
    timeout-minutes: 45
    env:
      SHADEBAKE_NEEDS_XCRUN: 1
    steps:
      - uses: actions/checkout@v4
      - name: Install the tools
        run: |
          rustup toolchain install stable --profile minimal
          brew install llvm@19
          echo "SHADEBAKE_CLANG=$(brew --prefix llvm@19)/bin/clang" >> "$GITHUB_ENV"
          xcrun -sdk macosx metal --version || xcodebuild -downloadComponent MetalToolchain
      - name: Test the translator's MSL
        run: cargo +stable test -p shadebake-tests --test msl
      - name: Test the stand-in
        if: ${{ !cancelled() }}
        run: cargo +stable test -p shadebake-tests --test metal_stand_in
