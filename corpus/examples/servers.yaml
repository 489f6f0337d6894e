mcp_servers:
  notes:
    command: python3
    args: [notes_server.py]
    trust: untrusted
