// Shortcuts for marking: a key for each decision, and columns matched in their order.

import { all, isField, on } from "./dom.js";

/** @param {KeyboardEvent} event */
function pressed(event) {
  if (isField(event.target) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = all("[aria-keyshortcuts]", HTMLElement).find((one) => one.ariaKeyShortcuts === event.key);
  if (!control) return;
  event.preventDefault();
  control.click();
}

/** The first question's column is taken as right, or else the questions are taken to be the last columns. */
function matchInOrder() {
  const lists = all("select[data-match]", HTMLSelectElement);
  const [first] = lists;
  if (!first) return;
  const start = first.selectedIndex || Math.max(1, first.length - lists.length);
  for (const [at, list] of lists.entries()) list.selectedIndex = start + at < list.length ? start + at : 0;
}

export function listenForMarking() {
  document.addEventListener("keydown", pressed);
  on("click", "[data-match-in-order]", matchInOrder);
  // Enter would press the form's first button, which gives full marks.
  on("keydown", "[data-enter]", (field, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    document.getElementById(field.dataset.enter ?? "")?.click();
  });
}
