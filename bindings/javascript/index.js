// For browsers and bundlers. The WebAssembly is inside the JavaScript, so that nothing is fetched,
// nothing is awaited, and no bundler needs to be told of another file.
import "./lib/start-embedded.js";

export * from "./lib/api.js";
