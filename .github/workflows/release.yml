# A tag such as v0.1.0 makes a draft release with one tarball, which holds the addon for three platforms.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  prebuild:
    strategy:
      matrix:
        include:
          - { platform: darwin-arm64, runner: macos-26 }
          # glibc 2.34 is what node-llama-cpp's libraries ask for.
          - { platform: linux-x64, runner: ubuntu-24.04, compiler: gxx=16 sysroot_linux-64=2.34 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, compiler: gxx=16 sysroot_linux-aarch64=2.34 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        # A login shell has micromamba's tools.
        shell: bash -el {0}
    steps:
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: tools
          create-args: --channel conda-forge cmake=4.4 ${{ matrix.compiler }}
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - run: npm ci --ignore-scripts
      - run: node_modules/.bin/tsx scripts/build-addon.ts --prebuilt
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: native/prebuilds/${{ matrix.platform }}/kevgate.node
          if-no-files-found: error

  pack:
    needs: prebuild
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - name: Compare the tag with the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: actions/download-artifact@v8
        with: { path: native/prebuilds }
      - run: npm ci --ignore-scripts
      - run: npm run build:js
      - run: npm pack --ignore-scripts
      - run: node_modules/.bin/publint --strict kevgate-*.tgz
      - run: node_modules/.bin/tsx scripts/random-kev.ts tiny.gguf --type F32
      - uses: actions/upload-artifact@v7
        with:
          name: package
          path: |
            kevgate-*.tgz
            tiny.gguf
            test/install/user/check.mjs

  try:
    needs: pack
    strategy:
      matrix:
        runner: [macos-15, ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - uses: actions/download-artifact@v8
        with: { name: package }
      - run: npm init -y && npm install --ignore-scripts ./kevgate-*.tgz
      - run: node test/install/user/check.mjs tiny.gguf

  draft:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { name: package }
      - run: sha256sum kevgate-*.tgz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes kevgate-*.tgz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
