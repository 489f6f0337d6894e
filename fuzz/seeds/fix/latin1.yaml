mcp_servers:
  café:
    command: "demo "
    env: {A: 1, B: "é "}