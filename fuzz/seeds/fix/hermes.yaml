mcp_servers:
  a: &a
    command: demo-mcp
    timeuot: 5
    args: [--port, 80, "x "] # mcp-lint: disable=syntax,limt
    env:
      A: " $TOKEN\n"
      B: yes
      C: | # mcp-lint: disable=hidden-whitespace
        text
  b: *a
