name: Platforms

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test-and-pack:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux program needs the glibc that it was linked with, so these are the oldest images.
          - { platform: linux-amd64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-amd64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: windows-amd64, runner: windows-2025 }
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Test everything
        if: runner.os != 'Windows'
        run: scripts/go-for "$PLATFORM" test -timeout 30m ./...
      - name: Test what scripts/platforms does, and PowerShell
        if: runner.os == 'Windows'
        run: |
          scripts/go-for "$PLATFORM" test -timeout 30m ./cmd/candor -run "$(scripts/platforms tests)"
          scripts/go-for "$PLATFORM" test ./internal/shell

      - name: Pack
        run: scripts/release dist host
      - uses: actions/upload-artifact@v4
        with:
          name: candor-${{ matrix.platform }}
          path: dist/
          if-no-files-found: error
