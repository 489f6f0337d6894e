// A static host on loopback that has the site under a sub-path.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

import { site } from "./requirements.mjs";

const BASE = "/some/sub%20path/";
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".txt": "text/plain",
};

/** `lacks` matches the files that it has lost. It records every request's path. */
export async function serve({ lacks } = {}) {
  const requests = [];
  const server = createServer(async ({ url }, response) => {
    requests.push(url);
    const path = url.slice(BASE.length) || "index.html";
    const isThere = url.startsWith(BASE) && !lacks?.test(path);
    const body = isThere && (await readFile(join(site, path)).catch(() => null));
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "Content-Type": type, "Cache-Control": "no-store" });
    response.end(body || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return { url: `http://127.0.0.1:${server.address().port}${BASE}`, requests };
}
