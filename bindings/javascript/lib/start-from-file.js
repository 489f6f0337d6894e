import { readFileSync } from "node:fs";
import { start } from "./engine.js";

start(readFileSync(new URL("../mcpschema.wasm", import.meta.url)));
