mcp_servers:
  variables:
    command: demo
    args: ["$HOME/data", "${A:-d}", "${ENV:A}", "${vault:K}", "${${A}}", "${}", "${OPEN", "{env:A}"]
    cwd: ${workspaceFolder}
  characters:
    command: “demo”
    args: [" a", "b\u00a0", "c\u200bd", "C:\temp\new", "\e[31m"]
    env:
      BLOCK: |
        text
      "NA\u200bME": x
  filters:
    command: demo
    tools:
      include: ["a,b", "[^x]*", mcp__filters__a, "{a,b}", "^get_.*", "[z-a]", "a[", yes, ""]
      exclude: [b]
  secrets:
    url: https://me:not-a-real-password@example.com/mcp
    headers:
      Authorization: Bearer fake0123456789
      X-Api-Key: <your-key>
    auth: oauth
    oauth: {client_secret: fake-client-secret}
  arguments:
    command: demo
    args: [--api-key, fake0123456789, --token=fake0123456789, "https://example.com/?key=fake0123456789"]
