// Files that are dropped anywhere on the page, or picked with a button.

/** Calls `onFiles` with a list that is never empty. */
export function watchForFiles({ button, input, highlighted }, onFiles) {
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");

  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = [...input.files];
    // The same file can then be picked again, and the browser has none to restore.
    input.value = "";
    if (files.length) onFiles(files);
  });

  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlighted.classList.add("dropping");
  });
  addEventListener("dragleave", () => highlighted.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    highlighted.classList.remove("dropping");
    if (!hasFiles(event)) return;
    event.preventDefault();
    if (event.dataTransfer.files.length) onFiles([...event.dataTransfer.files]);
  });
}
