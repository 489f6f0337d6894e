mcp_servers:
  a: &x
    args:
    - "b"
    tools: {include: [c], }
    trust: 
    comm
mcpServers:
  - name: >
      d
    
