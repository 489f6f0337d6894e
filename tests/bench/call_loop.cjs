// call_loop.cjs SERVER COUNT: tests/bench/call_loop.c, on the official TypeScript client.
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const client = new Client({ name: "bench", version: "1" });

async function call(count) {
  for (; count >= 1; count--) {
    const result = await client.callTool({ name: "echo", arguments: { text: "hello" } });
    if (result.content[0].text !== "hello") throw new Error("a wrong result");
  }
}

async function main(command, count) {
  await client.connect(new StdioClientTransport({ command }));
  await client.listTools();
  await call(1);
  console.log("hello");
  await call(count / 4); // so that the compiler has warmed up

  const start = performance.now();
  await call(count);
  console.log((performance.now() - start) / 1000);
  await client.close();
}

main(process.argv[2], Number(process.argv[3]));
