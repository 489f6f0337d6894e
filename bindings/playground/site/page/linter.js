// The page's end of the worker, which runs the linter so that a long check never stops typing.

/** Gives `about`, which has the version and the clients, and `ask(action, request)`. */
export async function startLinter() {
  // A worker from a file would not be bound by the page's Content-Security-Policy. One from a
  // blob inherits it.
  const script = JSON.stringify(new URL("../worker/main.js", import.meta.url));
  const loader = `import(${script}).catch((error) => postMessage({ failure: error.message }));`;
  const address = URL.createObjectURL(new Blob([loader], { type: "text/javascript" }));
  const worker = new Worker(address, { type: "module" });

  // The worker answers in order, and its first message is unasked.
  const waiting = [];
  const nextAnswer = () => new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  worker.onmessage = ({ data }) => {
    const { resolve, reject } = waiting.shift();
    if ("failure" in data) reject(new Error(data.failure));
    else resolve(data.answer);
  };
  worker.onerror = () => {
    for (const { reject } of waiting.splice(0)) reject(new Error("the worker stopped"));
  };

  const about = await nextAnswer();
  URL.revokeObjectURL(address);
  return {
    about,
    ask(action, request) {
      worker.postMessage({ action, request });
      return nextAnswer();
    },
  };
}
