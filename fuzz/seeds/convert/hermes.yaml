mcp_servers:
  a: &a
    command: ~/bin/a
    args: [--port, 80, "${A}"]
    env: {A: "${env:A}", B: "x${C}", PATH: /bin}
    timeout: 1.5
    trust: untrusted
    tools: {include: [get, "list_*"], exclude: drop, prompts: no}
  b: {<<: *a, command: b, args: [], enabled: false}
  c:
    url: https://example.com/sse
    headers: {Authorization: "Bearer ${T}", X-A: "${A}"}
    identity_header: {name: X-User, value: me}
    ssl_verify: /ca.pem
    auth: oauth
    oauth: {client_id: c, client_secret: "${S}", scope: a b, redirect_port: 80}
