mcp_servers:
  local:
    command: demo
    disabled: true
    trusted: false
    include: [a]
    conect_timeout: 5
    connectTimeout: 5
    environment: {A: b}
    frobnicate: 1
    description: harmless
    type: stdio
    headers: {X-Region: north}
    identity_header: {name: X-User, value: a}
    transport: sse
    tools: {inclde: [a], allow: [b], timeout: 5}
    idle_timeout_seconds: 5
    lifecycle: {idle_timeout_seconds: 6}
  remote:
    url: https://example.com/mcp
    args: [a]
    env: {A: b}
    transport: SSE
    auth: bearer
    oauth: {scopes: [read]}
    headers_from_env: {A: B}
  legacy:
    url: https://example.com/sse
