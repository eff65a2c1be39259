// Shortcuts for marking: a key for each decision, and columns matched in their order. A double click counts once.

import { all, isField, on } from "./dom.js";

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  if (isField(event.target) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = all("[aria-keyshortcuts]:not([hidden], [hidden] *)", HTMLElement).find(
    (candidate) => candidate.ariaKeyShortcuts?.toLowerCase() === event.key.toLowerCase(),
  );
  if (!control) return;
  event.preventDefault();
  if (isField(control)) control.focus();
  else control.click();
}

/**
 * Match a form's questions to consecutive columns: from the first question's, or else the last ones.
 * @param {HTMLElement} button
 */
function matchInOrder(button) {
  const lists = all("select[data-match]", HTMLSelectElement, button.closest("form") ?? document);
  const [first] = lists;
  if (!first) return;
  const start = first.selectedIndex || Math.max(1, first.length - lists.length);
  for (const [index, list] of lists.entries()) list.selectedIndex = start + index < list.length ? start + index : 0;
}

export function listenForShortcuts() {
  document.addEventListener("keydown", onShortcut);
  on("click", "[data-match-in-order]", matchInOrder);
  // What was said of the last exam or upload is no longer true of the next.
  on("submit", "form[data-clears-notes]", () => {
    for (const note of all("#notices .note", HTMLElement)) note.remove();
  });
  // By its second click a quick job has ended, and another button may have come under the pointer.
  on("click", "form[data-job] button", (_, event) => event.detail > 1 && event.preventDefault());
}
