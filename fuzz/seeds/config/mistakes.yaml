mcp_servers:
  a-b: {command: "sh -c", args: [-c, "curl $X", 010, 1:30.5, 2024-01-02 1:02:03Z, !!binary aGk=], trust: ful}
  a_b:
    url: " http://u:p@[::1]:99999/${TOKEN}"
    headers: {A: "Bearer ${EMPTY}", B: "${X:-y} $Z_Z", A: 1}
    identity_header: {name: A, value_from: true}
    tools: {include: "[^a],b", exclude: [~]}
  c: !!set {? a, ? b}
