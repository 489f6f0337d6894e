// gateway_host.cjs JSON: the official client as a gateway's host, once for each of `runs`. It prints
// what it saw in each.
const { Client, StreamableHTTPClientTransport } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

function transportFor({ url, headers, command, args, env }) {
  if (url) return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  return new StdioClientTransport({ command, args, env });
}

async function visit(run) {
  const client = new Client(
    { name: "host", version: "1" },
    { capabilities: { elicitation: {}, sampling: {} }, versionNegotiation: { mode: run.mode } },
  );
  const seen = { approvals: [], progress: [] };
  let action;
  client.setRequestHandler("elicitation/create", ({ params }) => {
    seen.approvals.push(params.message);
    return { action, content: {} };
  });
  client.setRequestHandler("sampling/createMessage", () => ({
    role: "assistant",
    model: "none",
    content: { type: "text", text: "sampled words" },
  }));
  const call = (name, args, options) => client.callTool({ name, arguments: args }, options);
  const remember = (name) =>
    call("memory__create_entities", { entities: [{ name, entityType: "test", observations: [] }] });

  await client.connect(transportFor(run), { timeout: 120000 });
  seen.revision = client.getNegotiatedProtocolVersion();
  seen.instructions = client.getInstructions();
  seen.tools = (await client.listTools()).tools.map((tool) => tool.name);
  seen.sum = await call("everything__get-sum", { a: 2, b: 3 });
  seen.weather = await call("everything__get-structured-content", { location: "Chicago" });
  seen.image = await call("everything__get-tiny-image", {});
  seen.sampled = await call("everything__trigger-sampling-request", { prompt: "hi" });
  const onprogress = ({ progress }) => seen.progress.push(progress);
  await call("everything__trigger-long-running-operation", { duration: 0.2, steps: 4 }, { onprogress });
  seen.prompt = await client.getPrompt({ name: "everything__simple-prompt" });
  const { uri } = (await client.listResources()).resources[0];
  seen.resource = { uri, ...(await client.readResource({ uri })) };

  action = "accept";
  seen.accepted = await remember(`accepted ${run.name}`);
  action = "decline";
  seen.declined = await remember(`declined ${run.name}`);
  seen.graph = await call("memory__read_graph", {});
  await client.close();
  return seen;
}

async function main(runs) {
  const seen = {};
  for (const run of runs) seen[run.name] = await visit(run);
  console.log(JSON.stringify(seen));
}

main(JSON.parse(process.argv[2]));
