- id: mcp-lint
  name: mcp-lint
  description: Finds MCP mistakes in Hermes configs. Builds the program when it is installed.
  language: python
  entry: mcp-lint --no-env
  files: (^|/)config\.yaml$

- id: mcp-lint-system
  name: mcp-lint
  description: Finds MCP mistakes in Hermes configs, with the mcp-lint on PATH.
  language: system
  entry: mcp-lint --no-env
  files: (^|/)config\.yaml$
