#!/usr/bin/env node
// Runs this platform's own mcp-lint, or else the one in WebAssembly.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const words = process.argv.slice(2);

async function runWebAssembly() {
  const { run } = await import('./host.js');
  process.exitCode = run(new URL('mcp-lint.wasm', import.meta.url), words);
}

function endLike(status, signal) {
  for (const name of SIGNALS) process.removeAllListeners(name);
  process.exitCode = status ?? 128 + constants.signals[signal];
  if (SIGNALS.includes(signal)) process.kill(process.pid, signal);
}

function runNative() {
  const isWindows = process.platform === 'win32';
  // Windows on Arm runs programs for x86-64.
  const path = isWindows ? 'win32-x64/mcp-lint.exe' : `${process.platform}-${process.arch}/mcp-lint`;
  const child = spawn(fileURLToPath(new URL(path, import.meta.url)), words, { stdio: 'inherit' });

  // There is none for this platform, or it lies where nothing may be executed.
  child.once('error', runWebAssembly);
  child.once('spawn', () => {
    // A console tells the child too, and there kill() would leave it no time to tidy up.
    for (const name of SIGNALS) process.on(name, () => isWindows || child.kill(name));
    child.once('exit', endLike);
  });
}

if (words.some((word) => /^--env-file(=|$)/.test(word))) {
  console.error(
    'mcp-lint: warning: Node.js reads --env-file too, and obeys a NODE_OPTIONS in it; write --dotenv',
  );
}
try {
  if (process.env.MCP_LINT_WASM) await runWebAssembly();
  else runNative();
} catch (error) {
  if (error.syscall !== 'spawn') throw error;
  await runWebAssembly();
}
