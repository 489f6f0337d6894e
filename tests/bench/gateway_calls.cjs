// gateway_calls.cjs JSON: the official client calls `echo` over each of `sides`, which take turns so
// that a slow spell weighs on all. It prints the seconds of each turn, and each process's peak memory.
const fs = require("node:fs");
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

async function connect({ command, tool }) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ command: command[0], args: command.slice(1), stderr: "ignore" });
  await client.connect(transport);
  await client.listTools();
  return { client, tool, pid: transport.pid, seconds: [] };
}

async function time({ client, tool }, count) {
  const start = performance.now();
  for (; count > 0; count--) {
    const result = await client.callTool({ name: tool, arguments: { message: "hello" } });
    if (result.content[0].text !== "Echo: hello") throw new Error("a wrong result");
  }
  return (performance.now() - start) / 1000;
}

function peakBytes(pid) {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
}

async function main({ sides, calls, turns }) {
  const links = [];
  for (const side of sides) links.push(await connect(side));
  for (const link of links) await time(link, calls * 10); // so that the compiler has warmed up
  for (let turn = 0; turn < turns; turn++) for (const link of links) link.seconds.push(await time(link, calls));
  console.log(JSON.stringify(links.map(({ seconds, pid }) => ({ seconds, peak: peakBytes(pid) }))));
  for (const { client } of links) await client.close();
}

main(JSON.parse(process.argv[2]));
