# A Hermes config with two mistakes, on purpose.
mcp_servers:
  tracker:
    url: https://tracker.example.com/mcp
    headers:
      Authorization: "Bearer ${TRACKER_TOKEN}\n"
    trust: untrustd
    tools:
      exclude: ["delete_*"]
