// Runs the linter of the npm package in the folder that is named first, on WebAssembly.
const [folder, ...words] = process.argv.slice(2);
const { run } = await import(`${folder}/bin/host.js`);

process.exitCode = run(`${folder}/bin/mcp-lint.wasm`, words);
