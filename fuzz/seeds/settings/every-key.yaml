severities: {wrong-value: note, syntax: off}
targets: [openai, portable]
platforms: [linux, windows]
exclude: ["vendor/**", "*.json"]
overrides:
  - files: ["a/**/[a-c]onfig.*"]
    rules: {wrong-value: warning}
    platforms: macos
ignore:
  - {file: b, rule: [limit], path: "mcp_servers.*"}
  - tool: "get_?"
