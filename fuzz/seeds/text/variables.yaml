mcp_servers:
  a:
    url: " https://${HOST}/mcp"
    trust: full
    timeout: 5
    headers: {Authorization: "Bearer hunter2${env:TOKEN}", X-Api-Key: fake0key0for0tests}
