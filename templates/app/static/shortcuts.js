// Shortcuts for marking: a key for each decision, and columns matched in their order.

import { all, isField, on } from "./dom.js";

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  if (isField(event.target) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = all("[aria-keyshortcuts]", HTMLElement).find((candidate) => candidate.ariaKeyShortcuts === event.key);
  if (!control) return;
  event.preventDefault();
  control.click();
}

/** Match the questions to consecutive columns: from the first question's, or else the last ones. */
function matchInOrder() {
  const lists = all("select[data-match]", HTMLSelectElement);
  const [first] = lists;
  if (!first) return;
  const start = first.selectedIndex || Math.max(1, first.length - lists.length);
  for (const [index, list] of lists.entries()) list.selectedIndex = start + index < list.length ? start + index : 0;
}

export function listenForShortcuts() {
  document.addEventListener("keydown", onShortcut);
  on("click", "[data-match-in-order]", matchInOrder);
  // Enter would press the form's first button, which gives full marks.
  on("keydown", "[data-enter]", (field, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    document.getElementById(field.dataset.enter ?? "")?.click();
  });
}
