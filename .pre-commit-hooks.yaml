- id: mcp-lint
  name: mcp-lint
  description: Finds mistakes in MCP clients' configs. Builds the program when it is installed.
  language: python
  entry: mcp-lint --no-env
  files: |
    (?x)(^|/)(
      config\.yaml | \.mcp\.json | \.claude\.json | mcp\.json | mcp_(config|settings)\.json
      | claude_desktop_config\.json | cline_mcp_settings\.json | opencode\.jsonc?
      | (\.gemini|gemini-cli|\.zed|[zZ]ed)/settings\.json | \.codex/config\.toml
      | \.continue/mcpServers/[^/]+\.(json|ya?ml)
    )$

- id: mcp-lint-system
  name: mcp-lint
  description: Finds mistakes in MCP clients' configs, with the mcp-lint on PATH.
  language: system
  entry: mcp-lint --no-env
  files: |
    (?x)(^|/)(
      config\.yaml | \.mcp\.json | \.claude\.json | mcp\.json | mcp_(config|settings)\.json
      | claude_desktop_config\.json | cline_mcp_settings\.json | opencode\.jsonc?
      | (\.gemini|gemini-cli|\.zed|[zZ]ed)/settings\.json | \.codex/config\.toml
      | \.continue/mcpServers/[^/]+\.(json|ya?ml)
    )$

- id: mcp-lint-docker
  name: mcp-lint
  description: Finds mistakes in MCP clients' configs, with the image built from our Dockerfile.
  language: docker_image
  entry: --pull=never --network=none localhost/mcp-lint --no-env
  files: |
    (?x)(^|/)(
      config\.yaml | \.mcp\.json | \.claude\.json | mcp\.json | mcp_(config|settings)\.json
      | claude_desktop_config\.json | cline_mcp_settings\.json | opencode\.jsonc?
      | (\.gemini|gemini-cli|\.zed|[zZ]ed)/settings\.json | \.codex/config\.toml
      | \.continue/mcpServers/[^/]+\.(json|ya?ml)
    )$
