// Builds elements. Text only ever becomes text nodes, so nothing pasted is taken for markup.

export const byId = (id) => document.getElementById(id);

/** Children that are false, null or empty are left out. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** The nodes for a message in which the linter has put names between backticks. */
export function withCode(message) {
  return message
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** Shows a message in `node`, or hides it if there is none. */
export function showMessage(node, message) {
  node.hidden = !message;
  node.replaceChildren(...withCode(message ?? ""));
}

export const number = (count) => count.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Unlike `disabled`, this leaves the keyboard's focus on a button that has just done its work. */
export function setEnabled(button, isEnabled) {
  button.ariaDisabled = isEnabled ? null : "true";
}

export function onPress(button, act) {
  button.addEventListener("click", () => {
    if (!button.ariaDisabled) act(button);
  });
}
