// Each has mistakes that people make. Every token in them is fake.

export const EXAMPLES = [
  {
    title: "Claude Desktop",
    name: "claude_desktop_config.json",
    text: `{
  "mcpServers": {
    "files": {
      "command": "npx",
      "arg": ["-y", "@example/files-mcp@1.4.0", "/Users/ada/notes"]
    },
    "tracker": {
      "command": "docker",
      "args": ["run", "--rm", "-e", "TRACKER_TOKEN", "example/tracker:2.1"],
      "env": { "TRACKER_TOKEN": "\${TRACKER_TOKEN}" }
    }
  }
}
`,
  },
  {
    title: "VS Code",
    name: ".vscode/mcp.json",
    text: `{
  // Copied from another client's instructions.
  "mcpServers": {
    "tracker": {
      "type": "http",
      "url": "https://tracker.example.com/mcp",
      "headers": { "Authorization": "Bearer \${env:TRACKER_TOKEN}" }
    },
    "notes": {
      "command": "uvx",
      "args": ["example-notes-mcp==0.9.2"]
    }
  }
}
`,
  },
  {
    title: "Hermes",
    name: "config.yaml",
    text: `mcp_servers:
  tracker:
    url: https://tracker.example.com/mcp
    headers:
      Authorization: "Bearer $TRACKER_TOKEN"
    trust: untrustd
    tools:
      exlude: ["delete_*"]
  notes:
    command: "notes-mcp "
    env:
      NOTES_PORT: 8080
`,
  },
  {
    title: "Codex",
    name: ".codex/config.toml",
    text: `[mcp_servers.notes]
command = "npx"
args = ["-y", "@example/notes-mcp@0.9.2"]
startup_timeout_secs = 20

[mcp_servers.tracker]
url = "https://tracker.example.com/mcp"
headers = { "X-Team" = "platform" }
bearer_token_env_var = "$TRACKER_TOKEN"
`,
  },
  {
    title: "A server's tools",
    name: "tools.json",
    text: `{
  "tools": [
    {
      "name": "issues.search",
      "description": "Finds the issues that match a query.",
      "inputSchema": {
        "type": "object",
        "properties": {
          "query": { "type": "string", "minLength": 1 },
          "state": { "anyOf": [{ "const": "open" }, { "const": "closed" }] },
          "labels": { "type": "array" }
        },
        "required": ["query"]
      }
    },
    {
      "name": "assign_issue",
      "description": "Gives an issue to a user.",
      "inputSchema": {
        "type": "object",
        "properties": {
          "id": { "type": "integer", "exclusiveMinimum": 0 },
          "user": { "$ref": "#/$defs/User" }
        },
        "required": ["id", "user"],
        "$defs": { "User": { "type": "string" } }
      }
    },
    {
      "name": "close_issue",
      "description": "Closes an issue.",
      "inputSchema": {
        "type": "object",
        "properties": { "id": { "type": "integer" } },
        "required": ["id"]
      }
    }
  ]
}
`,
  },
];
