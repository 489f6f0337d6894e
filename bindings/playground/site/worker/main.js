// The worker's end of the page's questions. Each message gets one reply.

import { DIALECTS, version } from "../mcpschema/index.js";
import { check, fixed } from "./actions.js";

const actions = { check, fixed };

onmessage = ({ data: { action, request } }) => {
  try {
    postMessage({ answer: actions[action](request) });
  } catch (error) {
    postMessage({ failure: error.message });
  }
};

postMessage({ answer: { version, clients: DIALECTS } });
