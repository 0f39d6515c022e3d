name: Test and release

on:
  pull_request:
  push:
    branches: [main]
    tags: ['v*']

env:
  RUSTUP_TOOLCHAIN: '1.100'

permissions:
  contents: read

jobs:
  check:
    # The same as .ci/run, with the runner's Chrome in place of Debian's chromium.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: npm run lint
      - run: npm test
        env: { CHROMIUM: /usr/bin/google-chrome }

  linux:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        include:
          - { platform: linux-x64-gnu, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64-gnu, target: aarch64-unknown-linux-gnu }
          - { platform: linux-x64-musl, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64-musl, target: aarch64-unknown-linux-musl }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.target }}
      - run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends qemu-user libstdc++6-arm64-cross libatomic1-arm64-cross
      - run: npm run release -- ${{ matrix.platform }}
      - uses: actions/upload-artifact@v7
        with: { name: '${{ matrix.platform }}', path: 'dist/binaries/${{ matrix.platform }}', if-no-files-found: error }

  native:
    runs-on: ${{ matrix.runner }}
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel, windows-2025]
    env: { MACOSX_DEPLOYMENT_TARGET: '11.0' }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - run: cargo test --workspace
      - run: npm test -- "__test__/integration/*.test.js"
        shell: bash
      - uses: actions/upload-artifact@v7
        with: { name: '${{ matrix.runner }}', path: native/prolong*, if-no-files-found: error }

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, linux, native]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 26, registry-url: 'https://registry.npmjs.org' }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: actions/download-artifact@v8
        with: { path: dist/binaries }
      - run: npm run release -- --pack-only
      - name: Publish the platforms' packages, then the main one
        run: |
          for tarball in ./dist/packages/dsh-prolong-kit-[a-z]*.tgz ./dist/packages/dsh-prolong-kit-[0-9]*.tgz; do
            npm publish "$tarball"
          done
        env: { NODE_AUTH_TOKEN: '${{ secrets.NPM_TOKEN }}' }
