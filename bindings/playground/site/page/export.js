// The two ways in which a user takes text out of the page.

/** Says on the button itself how it went. A page that is not served over HTTPS has no clipboard. */
export async function copy(text, button) {
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    outcome = "Not allowed";
  }
  Object.assign(button, { textContent: outcome, ariaDescription: outcome });
  setTimeout(() => Object.assign(button, { textContent: "Copy", ariaDescription: null }), 2000);
}

/** Downloads a string or bytes under the last part of `path`. */
export function save(content, path) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = path.split("/").pop();
  link.click();
  // Some browsers read the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
