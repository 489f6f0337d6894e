model:
  default: example
  default: other
  mcp_servers:
    nested: {command: demo}
mcp:
  servers:
    dotted: {command: demo}
mcp_server:
  singular: {command: demo}
mcp_servers:
  empty:
  text: demo-mcp
  timeout: 30
  mcpServers:
    pasted: {command: demo}
  twice: {command: one}
  twice: {command: two, command: three}
  a-b: {command: demo}
  a_b: {command: demo}
  neither: {timeout: 30}
  both: {command: demo, args: [x], url: "https://example.com/mcp"}
  empty-url:
    command: demo
    url:
stray:
  command: demo
