mcp_servers:
  no-scheme: {url: example.com/mcp}
  wrong-scheme: {url: "ws://example.com"}
  no-slashes: {url: "http:example.com"}
  no-host: {url: "http://user@:80/mcp"}
  bad-host: {url: "http://[zz]/"}
  spaced-host: {url: "http://a b/"}
  bad-port: {url: "http://example.com:99999"}
  word-port: {url: "http://example.com:abc/"}
  broken-line: {url: "http://example.com/a\nb"}
  number: {url: 8080}
  empty: {url: ""}
  headers:
    url: https://example.com/mcp
    headers: {X-Count: 3, X-Name: Zoë, "X Y": z}
    skip_preflight: "false"
    ssl_verify: "false"
    client_key: key.pem
    identity_header: {name: x-name, value: 42}
  tls:
    url: https://example.com/mcp
    headers: ["X-Region: north"]
    ssl_verify: false
    client_cert: [cert.pem]
    client_key: key.pem
    identity_header: {name: X-User, value_from: true}
    auth: oauth
    oauth: {scope: [a, b], client_id: 123, redirect_port: 70000, flow: devise}
  identity:
    url: https://example.com/mcp
    identity_header: {value_from: profil}
    auth: {type: oauth}
    client_cert: 5
