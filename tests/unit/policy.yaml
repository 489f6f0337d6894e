# For test_allocation.c: a config that is also the policy which it breaks.
allow: {hosts: ["*.example.com"], packages: [Good_Tool], images: [node], commands: []}
deny: {packages: ["github:other/*"], hosts: ["[::1]"]}
require-pinned: true
forbid-auto-approval: true
mcp_servers:
  remote: {url: "${URL:-https://[::1]/mcp}", trust: full}
  script: {command: sh, args: [-c, "npx other/demo; docker run -i r.test:5000/demo; demo"]}
  python: {command: uvx, args: [good-tool], env: {UV_INDEX: "https://r.test"}}
