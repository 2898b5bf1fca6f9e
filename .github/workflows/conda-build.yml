# This file was generated automatically from conda-smithy. To update this configuration,
# update the conda-forge.yml and/or the recipe/meta.yaml.
# -*- mode: yaml -*-

name: Build conda package
on:
  push:
    branches:
      - main

  pull_request:

concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  build:
    name: ${{ matrix.CONFIG }}
    runs-on: ${{ matrix.runs_on }}
    timeout-minutes: 1440
    strategy:
      fail-fast: false
      max-parallel: 50
      matrix:
        include:
          - CONFIG: linux_64_backendcpucudnn_levelnoneoriginsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'x64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendcpucudnn_levelnoneoriginwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendcuda12cudnn_level9.10originsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'x64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendcuda12cudnn_level9.10originwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendcuda13cudnn_level9.12originsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'x64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendcuda13cudnn_level9.12originwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendcuda13cudnn_level9.20originsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'x64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendcuda13cudnn_level9.20originwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendrocm10cudnn_levelnoneoriginwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendrocm7cudnn_levelnoneoriginsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'x64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_64_backendrocm7cudnn_levelnoneoriginwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-latest']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-x86_64:alma9
          - CONFIG: linux_aarch64_backendcpucudnn_levelnoneoriginsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'ARM64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-aarch64:alma9
          - CONFIG: linux_aarch64_backendcpucudnn_levelnoneoriginwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-24.04-arm']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-aarch64:alma9
          - CONFIG: linux_aarch64_backendcuda12cudnn_level9.10originsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'ARM64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-aarch64:alma9
          - CONFIG: linux_aarch64_backendcuda12cudnn_level9.10originwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-24.04-arm']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-aarch64:alma9
          - CONFIG: linux_aarch64_backendcuda13cudnn_level9.12originsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'ARM64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-aarch64:alma9
          - CONFIG: linux_aarch64_backendcuda13cudnn_level9.12originwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-24.04-arm']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-aarch64:alma9
          - CONFIG: linux_aarch64_backendcuda13cudnn_level9.20originsource
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['jaxlib-large', 'linux', 'ARM64', 'self-hosted']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-aarch64:alma9
          - CONFIG: linux_aarch64_backendcuda13cudnn_level9.20originwheel
            UPLOAD_PACKAGES: True
            os: ubuntu
            runs_on: ['ubuntu-24.04-arm']
            DOCKER_IMAGE: quay.io/condaforge/linux-anvil-aarch64:alma9
          - CONFIG: osx_64_
            UPLOAD_PACKAGES: True
            os: macos
            runs_on: ['jaxlib-large', 'macOS', 'x64', 'self-hosted']
          - CONFIG: osx_arm64_originsource
            UPLOAD_PACKAGES: True
            os: macos
            runs_on: ['jaxlib-large', 'macOS', 'arm64', 'self-hosted']
          - CONFIG: osx_arm64_originwheel
            UPLOAD_PACKAGES: True
            os: macos
            runs_on: ['macos-latest']
          - CONFIG: win_64_
            UPLOAD_PACKAGES: True
            os: windows
            runs_on: ['windows-latest']
    steps:

    - name: Manage disk space
      if: matrix.os == 'ubuntu'
      run: |
        sudo mkdir -p /opt/empty_dir || true
        for d in \
                 /opt/ghc \
                 /opt/hostedtoolcache \
                 /usr/lib/jvm \
                 /usr/local/.ghcup \
                 /usr/local/lib/android \
                 /usr/local/share/powershell \
                 /usr/share/dotnet \
                 /usr/share/swift \
                 ; do
          sudo rsync --stats -a --delete /opt/empty_dir/ $d || true
        done
        BROWSERS="firefox google-chrome-stable microsoft-edge-stable"
        BROWSERS_TO_REMOVE=$(dpkg --get-selections $BROWSERS 2>/dev/null | awk '{print $1}')
        sudo apt-get remove --purge -y $BROWSERS_TO_REMOVE

        sudo apt-get autoremove -y >& /dev/null
        sudo apt-get autoclean -y >& /dev/null
        df -h

    - name: Checkout code
      uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2

    - name: Build on Linux
      id: build-linux
      if: matrix.os == 'ubuntu'
      env:
        CONFIG: ${{ matrix.CONFIG }}
        UPLOAD_PACKAGES: ${{ matrix.UPLOAD_PACKAGES }}
        DOCKER_IMAGE: ${{ matrix.DOCKER_IMAGE }}
        CI: github_actions
        UPLOAD_ON_BRANCH: main
        CONDA_FORGE_DOCKER_RUN_ARGS: "${{ matrix.CONDA_FORGE_DOCKER_RUN_ARGS }}"
        BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}
        JAXLIB_BAZEL_CACHE: ${{ secrets.JAXLIB_BAZEL_CACHE }}
      shell: bash
      run: |
        if [[ "$(uname -m)" == "x86_64" ]]; then
          echo "::group::Configure binfmt_misc"
          docker run --rm --privileged multiarch/qemu-user-static:register --reset --credential yes
        fi
        export flow_run_id="github_$GITHUB_RUN_ID"
        export remote_url="https://github.com/$GITHUB_REPOSITORY"
        export sha="$GITHUB_SHA"
        export FEEDSTOCK_NAME="$(basename $GITHUB_REPOSITORY)"
        export GIT_BRANCH="$(basename $GITHUB_REF)"
        if [[ "${GITHUB_EVENT_NAME}" == "pull_request" ]]; then
          export IS_PR_BUILD="True"
        else
          export IS_PR_BUILD="False"
        fi
        echo "::endgroup::"
        ./.scripts/run_docker_build.sh

    - name: Build on macOS
      id: build-macos
      if: matrix.os == 'macos'
      env:
        CONFIG: ${{ matrix.CONFIG }}
        UPLOAD_PACKAGES: ${{ matrix.UPLOAD_PACKAGES }}
        CI: github_actions
        UPLOAD_ON_BRANCH: main
        BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}
        JAXLIB_BAZEL_CACHE: ${{ secrets.JAXLIB_BAZEL_CACHE }}
      shell: bash
      run: |
        export flow_run_id="github_$GITHUB_RUN_ID"
        export remote_url="https://github.com/$GITHUB_REPOSITORY"
        export sha="$GITHUB_SHA"
        export FEEDSTOCK_NAME="$(basename $GITHUB_REPOSITORY)"
        export GIT_BRANCH="$(basename $GITHUB_REF)"
        if [[ "${GITHUB_EVENT_NAME}" == "pull_request" ]]; then
          export IS_PR_BUILD="True"
        else
          export IS_PR_BUILD="False"
        fi
        ./.scripts/run_osx_build.sh

    - name: Build on windows
      id: build-windows
      if: matrix.os == 'windows'
      shell: cmd
      run: |
        set "flow_run_id=github_%GITHUB_RUN_ID%"
        set "remote_url=https://github.com/%GITHUB_REPOSITORY%"
        set "sha=%GITHUB_SHA%"
        call ".scripts\run_win_build.bat"
      env:
        # default value; make it explicit, as it needs to match with artefact
        # generation below. Not configurable for now, can be revisited later
        CONDA_BLD_DIR: C:\bld
        MINIFORGE_HOME: ${{ contains(runner.arch, 'ARM') && 'C' || 'D' }}:\Miniforge
        PYTHONUNBUFFERED: 1
        CONFIG: ${{ matrix.CONFIG }}
        CI: github_actions
        UPLOAD_PACKAGES: ${{ matrix.UPLOAD_PACKAGES }}
        UPLOAD_ON_BRANCH: main
        BINSTAR_TOKEN: ${{ secrets.BINSTAR_TOKEN }}
        JAXLIB_BAZEL_CACHE: ${{ secrets.JAXLIB_BAZEL_CACHE }}