# The upload target and the source rows' runner label are in recipe/backends.yaml.
# The workflow comes from templates/github-actions.yml.tmpl.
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
  timeout_minutes: 4320  # for one platform's source rows
secrets: []  # conda-smithy's scripts neither upload nor compile here, and they print what they are given
upload_on_branch: main
conda_forge_output_validation: false
conda_build:
  pkg_format: "2"
  zstd_compression_level: 22  # as `build --smallest`
test: native
linter:
  skip:
    - lint_stdlib  # no conda compiler is used: the glibc and macOS floors come from the wheels
skip_render:
  - README.md
  - LICENSE.txt
  - .gitignore
  - .github/CODEOWNERS
