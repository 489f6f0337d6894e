extensions:
  g: {enabled: true, type: streamable_http, uri: "https://example.com/$A", env_keys: [A, B]}
  h: {type: stdio, cmd: h, envs: {A: b}, env_keys: [A], available_tools: [x], timeout: 30}
mcpServers:
  - {name: a, command: a, args: ["${{ inputs.k }}"], connectionTimeout: 100}
  - {name: b, url: "https://example.com", apiKey: "${{ secrets.K }}", requestOptions: {verifySsl: false}}
