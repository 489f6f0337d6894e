name: mcp-lint
description: Finds mistakes in MCP clients' configs, and shows each at its line.
inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: .
  args:
    description: More options for mcp-lint, separated by spaces, such as `--fail-on error`.
    default: ""
  token:
    description: Downloads the linter from a release, where the action's repository does not hold it.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/hooks/action.sh"
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        GH_TOKEN: ${{ inputs.token }}
        GH_REPO: ${{ github.action_repository }}
