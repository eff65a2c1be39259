// The field that is being typed in. Its text is newer than the server's, and builds on the version that it began at.

import { one } from "./dom.js";

/** @type {{field: EventTarget, seen: number | undefined} | null} */
let typing = null;

/** @param {EventTarget | null} control */
export function takesText(control) {
  return control instanceof HTMLTextAreaElement || (control instanceof HTMLInputElement && control.type !== "checkbox");
}

/** @param {EventTarget} field */
export function isTyping(field) {
  return typing?.field === field;
}

export function stopTyping() {
  typing = null;
}

/**
 * The version of the problem file that a control shows.
 * @param {EventTarget} control
 */
export function versionSeen(control) {
  if (isTyping(control)) return typing?.seen;
  const version = one("[data-version]", HTMLElement)?.dataset.version;
  return version ? Number(version) : undefined;
}

/** @param {Event} event */
function onInput({ target }) {
  if (target && takesText(target)) typing = { field: target, seen: versionSeen(target) };
}

document.addEventListener("input", onInput, { capture: true });
document.addEventListener("focusout", stopTyping);
