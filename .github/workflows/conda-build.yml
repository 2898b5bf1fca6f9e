# conda-smithy generated this file from templates/github-actions.yml.tmpl. Edit that, and rerender.

name: Build conda package

on:
  push:
    branches:
      - main
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  # A job's condition cannot read a secret.
  settings:
    runs-on: ubuntu-latest
    outputs:
      upload: ${{ steps.token.outputs.upload }}
    steps:
      - id: token
        run: echo "upload=$UPLOAD" >> "$GITHUB_OUTPUT"
        env:
          UPLOAD: ${{ github.event_name != 'pull_request' && github.ref == 'refs/heads/main' && secrets.BINSTAR_TOKEN != '' }}

  build:
    needs: settings
    name: ${{ matrix.CONFIG }}
    runs-on: ${{ matrix.runs_on }}
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        include:
          - CONFIG: linux_64_backendcpucudnn_levelnoneoriginwheel
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-x86_64:alma9"
          - CONFIG: linux_64_backendcuda12cudnn_level9.10originwheel
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-x86_64:alma9"
          - CONFIG: linux_64_backendcuda13cudnn_level9.12originwheel
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-x86_64:alma9"
          - CONFIG: linux_64_backendcuda13cudnn_level9.20originwheel
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-x86_64:alma9"
          - CONFIG: linux_aarch64_backendcpucudnn_levelnoneoriginwheel
            runs_on: ['ubuntu-24.04-arm']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-aarch64:alma9"
          - CONFIG: linux_aarch64_backendcuda12cudnn_level9.10originwheel
            runs_on: ['ubuntu-24.04-arm']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-aarch64:alma9"
          - CONFIG: linux_aarch64_backendcuda13cudnn_level9.12originwheel
            runs_on: ['ubuntu-24.04-arm']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-aarch64:alma9"
          - CONFIG: linux_aarch64_backendcuda13cudnn_level9.20originwheel
            runs_on: ['ubuntu-24.04-arm']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-aarch64:alma9"
          - CONFIG: osx_arm64_originwheel
            runs_on: ['macos-latest']
            DOCKER_IMAGE: ""
          - CONFIG: win_64_
            runs_on: ['windows-latest']
            DOCKER_IMAGE: ""
    env:
      CI: github_actions
      CONFIG: ${{ matrix.CONFIG }}
      DOCKER_IMAGE: ${{ matrix.DOCKER_IMAGE }}
      FEEDSTOCK_NAME: ${{ github.event.repository.name }}
      PYTHONUNBUFFERED: "1"
      UPLOAD_PACKAGES: "False"
      flow_run_id: github_${{ github.run_id }}
      remote_url: ${{ github.server_url }}/${{ github.repository }}
      sha: ${{ github.sha }}
    steps:
      - name: Make room on GitHub's throwaway machine
        if: runner.environment == 'github-hosted' && runner.os == 'Linux'
        run: sudo rm -rf /opt/ghc /usr/local/.ghcup /usr/local/lib/android /usr/share/dotnet /usr/share/swift
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build on Linux
        if: runner.environment == 'github-hosted' && runner.os == 'Linux'
        run: ./.scripts/run_docker_build.sh
      - name: Build on macOS
        if: runner.environment == 'github-hosted' && runner.os == 'macOS'
        run: CONDA_BLD_PATH="$PWD/build_artifacts" ./.scripts/run_osx_build.sh
      - name: Build on Windows
        if: runner.environment == 'github-hosted' && runner.os == 'Windows'
        shell: cmd
        run: call .scripts\run_win_build.bat
        env:
          CONDA_BLD_PATH: C:\bld
          MINIFORGE_HOME: D:\Miniforge
      - name: Keep the packages for the release
        if: needs.settings.outputs.upload == 'true'
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.CONFIG }}
          path: |
            ${{ runner.os == 'Windows' && 'C:/bld' || 'build_artifacts' }}/*-*64/*.conda
            ${{ runner.os == 'Windows' && 'C:/bld' || 'build_artifacts' }}/noarch/*.conda
          compression-level: 0
          if-no-files-found: error
          overwrite: true
          retention-days: 3

  # It runs only once every job above has passed.
  release:
    needs: [settings, build]
    if: needs.settings.outputs.upload == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: jobs
      - name: Upload, and check what users get
        run: scripts/feedstock upload --from jobs/*
        env:
          BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}

  build-on-request:
    name: ${{ matrix.CONFIG }}
    runs-on: ${{ matrix.runs_on }}
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        include:
          - CONFIG: linux_64_backendoneapicudnn_levelnoneoriginwheel
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-x86_64:alma9"
          - CONFIG: linux_64_backendrocm10cudnn_levelnoneoriginwheel
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-x86_64:alma9"
          - CONFIG: linux_64_backendrocm7cudnn_levelnoneoriginwheel
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: "quay.io/condaforge/linux-anvil-x86_64:alma9"
    env:
      CI: github_actions
      CONFIG: ${{ matrix.CONFIG }}
      DOCKER_IMAGE: ${{ matrix.DOCKER_IMAGE }}
      FEEDSTOCK_NAME: ${{ github.event.repository.name }}
      PYTHONUNBUFFERED: "1"
      UPLOAD_PACKAGES: "False"
      flow_run_id: github_${{ github.run_id }}
      remote_url: ${{ github.server_url }}/${{ github.repository }}
      sha: ${{ github.sha }}
    steps:
      - name: Make room on GitHub's throwaway machine
        if: runner.environment == 'github-hosted' && runner.os == 'Linux'
        run: sudo rm -rf /opt/ghc /usr/local/.ghcup /usr/local/lib/android /usr/share/dotnet /usr/share/swift
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build on Linux
        if: runner.environment == 'github-hosted' && runner.os == 'Linux'
        run: ./.scripts/run_docker_build.sh
      - name: Build on macOS
        if: runner.environment == 'github-hosted' && runner.os == 'macOS'
        run: CONDA_BLD_PATH="$PWD/build_artifacts" ./.scripts/run_osx_build.sh
      - name: Build on Windows
        if: runner.environment == 'github-hosted' && runner.os == 'Windows'
        shell: cmd
        run: call .scripts\run_win_build.bat
        env:
          CONDA_BLD_PATH: C:\bld
          MINIFORGE_HOME: D:\Miniforge

  # These rows may be at an older release, which must come with its CPU and CUDA builds.
  release-on-request:
    needs: [settings, release, build-on-request]
    if: needs.settings.outputs.upload == 'true'
    runs-on: ${{ matrix.runs_on }}
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        include:
          - release: "0.12.0"
            runs_on: ['ubuntu-latest']
    steps:
      - name: Make room on GitHub's throwaway machine
        if: runner.environment == 'github-hosted' && runner.os == 'Linux'
        run: sudo rm -rf /opt/ghc /usr/local/.ghcup /usr/local/lib/android /usr/share/dotnet /usr/share/swift
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/feedstock build all --smallest --release ${{ matrix.release }}
      - name: Upload, and check what users get
        run: scripts/feedstock upload --from build_artifacts
        env:
          BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}

  source-linux-64:
    if: >-
      github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
      && (vars.SOURCE_JOBS == 'all' || contains(vars.SOURCE_JOBS, 'linux-64'))
    runs-on: ['jaxlib-large', 'linux', 'x64', 'self-hosted']
    timeout-minutes: 4320
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/feedstock build cpu cuda12 cuda13 --origin source --smallest
        env:
          JAXLIB_BAZEL_CACHE: ${{ secrets.JAXLIB_BAZEL_CACHE }}
      - name: Upload, and check what users get
        run: scripts/feedstock upload --from build_artifacts
        env:
          BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}
      - run: scripts/feedstock build rocm7 --origin source --smallest
        env:
          JAXLIB_BAZEL_CACHE: ${{ secrets.JAXLIB_BAZEL_CACHE }}
      - name: Upload, and check what users get
        run: scripts/feedstock upload --from build_artifacts
        env:
          BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}

  source-linux-aarch64:
    if: >-
      github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
      && (vars.SOURCE_JOBS == 'all' || contains(vars.SOURCE_JOBS, 'linux-aarch64'))
    runs-on: ['jaxlib-large', 'linux', 'ARM64', 'self-hosted']
    timeout-minutes: 4320
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/feedstock build cpu cuda12 cuda13 --origin source --smallest
        env:
          JAXLIB_BAZEL_CACHE: ${{ secrets.JAXLIB_BAZEL_CACHE }}
      - name: Upload, and check what users get
        run: scripts/feedstock upload --from build_artifacts
        env:
          BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}

  source-osx-64:
    if: >-
      github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
      && (vars.SOURCE_JOBS == 'all' || contains(vars.SOURCE_JOBS, 'osx-64'))
    runs-on: ['jaxlib-large', 'macOS', 'x64', 'self-hosted']
    timeout-minutes: 4320
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/feedstock build cpu --origin source --smallest
        env:
          JAXLIB_BAZEL_CACHE: ${{ secrets.JAXLIB_BAZEL_CACHE }}
      - name: Upload, and check what users get
        run: scripts/feedstock upload --from build_artifacts
        env:
          BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}

  source-osx-arm64:
    if: >-
      github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
      && (vars.SOURCE_JOBS == 'all' || contains(vars.SOURCE_JOBS, 'osx-arm64'))
    runs-on: ['jaxlib-large', 'macOS', 'arm64', 'self-hosted']
    timeout-minutes: 4320
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/feedstock build cpu --origin source --smallest
        env:
          JAXLIB_BAZEL_CACHE: ${{ secrets.JAXLIB_BAZEL_CACHE }}
      - name: Upload, and check what users get
        run: scripts/feedstock upload --from build_artifacts
        env:
          BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}