// modern_server.cjs stdio|http dual|modern-only: a 2026-07-28 server on the official SDK. Over HTTP
// it prints its port.
const http = require("node:http");
const { McpServer, acceptedContent, createMcpHandler, inputRequired } = require("@modelcontextprotocol/server");
const { z } = require("zod");

const says = (text) => ({ content: [{ type: "text", text }] });

function factory() {
  const server = new McpServer({ name: "modern", version: "1.0.0" });
  server.registerTool(
    "add",
    {
      description: "Adds two numbers.",
      inputSchema: z.object({ a: z.number(), b: z.number() }),
      outputSchema: z.object({ sum: z.number() }),
      annotations: { readOnlyHint: true },
    },
    ({ a, b }) => ({ ...says(String(a + b)), structuredContent: { sum: a + b } }),
  );
  // Over HTTP the SDK refuses this call unless its argument is mirrored in a header.
  server.registerTool(
    "locate",
    { description: "Names a region.", inputSchema: z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) }) },
    ({ region }) => says(`in ${region}`),
  );
  server.registerTool("greet", { description: "Asks for a name.", inputSchema: z.object({}) }, (_, context) => {
    const requestedSchema = z.object({ name: z.string() });
    const answer = acceptedContent(context.mcpReq.inputResponses, "who", requestedSchema);
    if (answer) return says(`hello ${answer.name}`);
    return inputRequired({ inputRequests: { who: inputRequired.elicit({ message: "Who?", requestedSchema }) } });
  });
  server.registerResource("motto", "demo://motto", {}, (uri) => ({ contents: [{ uri: uri.href, text: "less" }] }));
  return server;
}

const options = process.argv[3] === "modern-only" ? { legacy: "reject" } : {};
if (process.argv[2] === "stdio") {
  require("@modelcontextprotocol/server/stdio").serveStdio(factory, options);
} else {
  const { toNodeHandler } = require("@modelcontextprotocol/node");
  const listener = http.createServer(toNodeHandler(createMcpHandler(factory, options)));
  listener.listen(0, "127.0.0.1", () => console.log(listener.address().port));
}
