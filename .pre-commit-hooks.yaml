- id: mcp-lint
  name: mcp-lint
  description: Finds mistakes in MCP clients' configs.
  language: python
  entry: mcp-lint --no-env
  files: |
    (?x)(^|/)(
      \.amazonq/cli\-agents/[^/]+\.json
      | \.amazonq/default\.json
      | \.claude\-plugin/plugin\.json
      | \.claude\.json
      | \.claude/settings\.json
      | \.claude/settings\.local\.json
      | \.codex\-plugin/plugin\.json
      | \.codex/config\.toml
      | \.continue/mcpServers/[^/]+\.json
      | \.continue/mcpServers/[^/]+\.yaml
      | \.continue/mcpServers/[^/]+\.yml
      | \.copilot/mcp\-config\.json
      | \.crush\.json
      | \.devcontainer\.json
      | \.gemini/settings\.json
      | \.kiro/agents/[^/]+\.json
      | \.mcp\-lint\.yaml
      | \.mcp\.json
      | \.qwen/settings\.json
      | \.vibe/config\.toml
      | \.zed/settings\.json
      | Zed/settings\.json
      | claude_desktop_config\.json
      | cline_mcp_settings\.json
      | config\.yaml
      | crush\.json
      | devcontainer\.json
      | gemini\-cli/settings\.json
      | gemini\-extension\.json
      | mcp\.json
      | mcp_config\.json
      | mcp_settings\.json
      | opencode\.json
      | opencode\.jsonc
      | zed/settings\.json
    )$

- id: mcp-lint-system
  name: mcp-lint
  description: Finds mistakes in MCP clients' configs, with the mcp-lint on PATH.
  language: system
  entry: mcp-lint --no-env
  files: |
    (?x)(^|/)(
      \.amazonq/cli\-agents/[^/]+\.json
      | \.amazonq/default\.json
      | \.claude\-plugin/plugin\.json
      | \.claude\.json
      | \.claude/settings\.json
      | \.claude/settings\.local\.json
      | \.codex\-plugin/plugin\.json
      | \.codex/config\.toml
      | \.continue/mcpServers/[^/]+\.json
      | \.continue/mcpServers/[^/]+\.yaml
      | \.continue/mcpServers/[^/]+\.yml
      | \.copilot/mcp\-config\.json
      | \.crush\.json
      | \.devcontainer\.json
      | \.gemini/settings\.json
      | \.kiro/agents/[^/]+\.json
      | \.mcp\-lint\.yaml
      | \.mcp\.json
      | \.qwen/settings\.json
      | \.vibe/config\.toml
      | \.zed/settings\.json
      | Zed/settings\.json
      | claude_desktop_config\.json
      | cline_mcp_settings\.json
      | config\.yaml
      | crush\.json
      | devcontainer\.json
      | gemini\-cli/settings\.json
      | gemini\-extension\.json
      | mcp\.json
      | mcp_config\.json
      | mcp_settings\.json
      | opencode\.json
      | opencode\.jsonc
      | zed/settings\.json
    )$

- id: mcp-lint-docker
  name: mcp-lint
  description: Finds mistakes in MCP clients' configs, with the image built from our Dockerfile.
  language: docker_image
  entry: --pull=never --network=none localhost/mcp-lint --no-env
  files: |
    (?x)(^|/)(
      \.amazonq/cli\-agents/[^/]+\.json
      | \.amazonq/default\.json
      | \.claude\-plugin/plugin\.json
      | \.claude\.json
      | \.claude/settings\.json
      | \.claude/settings\.local\.json
      | \.codex\-plugin/plugin\.json
      | \.codex/config\.toml
      | \.continue/mcpServers/[^/]+\.json
      | \.continue/mcpServers/[^/]+\.yaml
      | \.continue/mcpServers/[^/]+\.yml
      | \.copilot/mcp\-config\.json
      | \.crush\.json
      | \.devcontainer\.json
      | \.gemini/settings\.json
      | \.kiro/agents/[^/]+\.json
      | \.mcp\-lint\.yaml
      | \.mcp\.json
      | \.qwen/settings\.json
      | \.vibe/config\.toml
      | \.zed/settings\.json
      | Zed/settings\.json
      | claude_desktop_config\.json
      | cline_mcp_settings\.json
      | config\.yaml
      | crush\.json
      | devcontainer\.json
      | gemini\-cli/settings\.json
      | gemini\-extension\.json
      | mcp\.json
      | mcp_config\.json
      | mcp_settings\.json
      | opencode\.json
      | opencode\.jsonc
      | zed/settings\.json
    )$

- id: mcp-lint-sync
  name: mcp-lint sync
  description: Fails if the configs under `sync` in .mcp-lint.yaml have drifted from their source.
  language: python
  entry: mcp-lint sync --check
  pass_filenames: false
  always_run: true
