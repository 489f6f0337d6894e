// Runs the playground's tests in one process, so that they share one browser.

import { missing } from "./support/requirements.mjs";

if (missing) {
  console.log(`SKIPPED: ${missing}`);
  process.exit(77);
}

await Promise.all(
  ["configs", "files", "dumps", "access", "privacy", "loading"].map(
    (name) => import(`./${name}.mjs`),
  ),
);
