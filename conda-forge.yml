# The upload target and the source rows' runner label are in recipe/backends.yaml.
github:
  branch_name: main
  tooling_branch_name: main
provider:
  linux_64: github_actions
  linux_aarch64: github_actions
  osx_64: github_actions
  osx_arm64: github_actions
  win_64: github_actions
github_actions:
  timeout_minutes: 1440  # for the source rows; hosted runners stop at six hours whatever this says
  free_disk_space: true
secrets:
  - BINSTAR_TOKEN
  - JAXLIB_BAZEL_CACHE
upload_on_branch: main
conda_forge_output_validation: false
conda_build:
  pkg_format: "2"
  zstd_compression_level: 12
test: native
linter:
  skip:
    - lint_stdlib  # no conda compiler is used: the glibc and macOS floors come from the wheels
skip_render:
  - README.md
  - LICENSE.txt
  - .gitignore
  - .github/CODEOWNERS
