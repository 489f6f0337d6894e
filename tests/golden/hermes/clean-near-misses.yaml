# Each line is close to a mistake, and is right.
tcp_servers: {a: {url: "tcp://example.com"}}
mcp_servers:
  switched-off: {enabled: false}
  spaces:
    command: /Applications/My Tools - Beta/server
    args: ["${ DATA }", "$filter=name", "US$5", --max-tokens, "4096", --token-file, /run/token, --auth, password]
    env:
      TOKEN_PATH: /run/secrets/token
      GOOGLE_APPLICATION_CREDENTIALS: ./service-account.json
      JIRA_PROJECT_KEY: PLATFORM2024
      MAX_TOKENS: "100000000"
      AUTH_MODE: client_credentials
      USE_TOKEN: "true"
      DATABASE_URL: postgres://app:${DB_PASSWORD}@db/app
      GREETING: "👩‍💻 سلام"
    transport: stdio
    timeout:
    keepalive_interval: "${PING}"
    idle_timeout_seconds: "900"
    enabled: "yes"
    trust: Untrusted
    tools: {include: ["files.*", "get_[a-z]*", 7, "task-list"], exclude: []}
  shell:
    command: sh
    args: [-c, 'exec sync-mcp --root "$HOME" --level ${LEVEL:-info}']
    tools: []
  newer:
    url: HTTPS://[::1]:8443/mcp
    transport: streamable_http
    protocol: 2026-07-28
    strict_redirect_headers: true
    client_cert: [cert.pem, key.pem, "${PASSPHRASE}"]
    auth: oauth
    oauth: {flow: device, cimd: false, client_metadata_url: "https://example.com/c.json", user_agent: a, application_type: web}
  templated:
    url: https://${HOST}:${PORT}/mcp?key=${KEY}
    headers: {}
    sampling: {max_rpm: "6", max_tool_rounds: 0}
