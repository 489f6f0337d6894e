mcp_servers:
  a:
    command: demo
    tools:
      exclude: [*_admin]
