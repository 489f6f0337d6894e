sync:
  from: .mcp.json
  to: [.vscode/mcp.json, .codex/config.toml, .cursor/mcp.json]
