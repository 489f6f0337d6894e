// For Node.js, which starts sooner with the WebAssembly in a file of its own.
import "./lib/start-from-file.js";

export * from "./lib/api.js";
