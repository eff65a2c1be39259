// Controls with `data-edit`: each change is saved, and then the result beside it is brought up to date.

import { isField, on, one } from "./dom.js";
import { follow, post } from "./jobs.js";
import { clearErrors, notify, showError } from "./notices.js";
import { queue, saved } from "./outbox.js";
import { discardPendingRedraws, redraw } from "./page.js";
import { stopTyping, takesText, versionSeen } from "./typing.js";

const REPEATABLE = ["undo", "redo"]; // by a double click

/** The notice of the latest removal, while Undo would bring that back. @type {HTMLElement | undefined} */
let removalNotice;
let isBehind = false;
/** @type {Promise<void> | null} */
let catchingUp = null;

/**
 * @param {import("./outbox.js").Edit} edit
 * @param {string} [address] of the page as it should then be
 */
export function applyEdit(edit, address) {
  queue(edit);
  removalNotice?.remove();
  discardPendingRedraws();
  clearErrors();
  if (address) history.replaceState(null, "", address);
  else keepItemOpen();
  saved(); // at once, even while an earlier edit is being solved
  return catchUp();
}

/**
 * A control's edit as it is now, with the version of the problem that the control shows.
 * @param {HTMLElement} control
 * @param {string} [text] that was typed or pasted into it
 * @returns {import("./outbox.js").Edit}
 */
export function editOf(control, text) {
  const field = control.dataset.edit ?? "{}";
  const edit = { ...JSON.parse(field), seen: versionSeen(control) };
  const label = control.getAttribute("aria-label") ?? control.closest("label")?.firstElementChild?.textContent ?? "";
  return text === undefined ? edit : { ...edit, value: text, typedIn: { field, label } };
}

/** Put the open problem's id in the address, so that it stays open when another is moved or removed. */
function keepItemOpen() {
  const [id, address] = [one("[data-open-item]", HTMLElement)?.dataset.openItem, new URL(location.href)];
  if (!id) return;
  address.searchParams.set("item", id);
  history.replaceState(null, "", address);
}

/** Bring the page up to date. However many edits come meanwhile, one more refresh follows them. */
export function catchUp() {
  isBehind = true;
  catchingUp ??= refreshUntilCurrent().finally(() => (catchingUp = null));
  return catchingUp;
}

async function refreshUntilCurrent() {
  document.body.classList.add("behind");
  try {
    while (isBehind) {
      await saved();
      isBehind = false;
      await refreshResult();
      await redraw();
    }
  } catch {
    showError("offline");
  }
  document.body.classList.remove("behind");
}

/** Start the live job. A slow one is left to finish by itself, so that the form answers meanwhile. */
async function refreshResult() {
  const form = one("form[data-live]", HTMLFormElement);
  if (!form) return;
  const first = await post(form.action);
  follow(first).then(
    (status) => {
      if (status.message) notify(status.message, "bad");
      if (first.state === "running" && status.state === "done" && !isBehind) redraw().catch(() => {});
    },
    () => showError("offline"),
  );
}

/**
 * The edit with a list's choice as its value. An option that stands for a column, a part or a value has its id.
 * @param {import("./outbox.js").Edit} edit
 * @param {HTMLSelectElement} list
 */
function withChoice(edit, list) {
  const id = list.selectedOptions[0]?.dataset.id;
  return { ...edit, value: list.value, ids: { ...edit.ids, ...(id && { value: id }) } };
}

/** @param {HTMLElement} control */
function onFieldChange(control) {
  if (control instanceof HTMLSelectElement) applyEdit(withChoice(editOf(control), control));
  else if (isField(control) && takesText(control)) applyEdit(editOf(control, control.value));
  else if (control instanceof HTMLInputElement) applyEdit({ ...editOf(control), value: control.checked });
}

/**
 * @param {HTMLElement} button
 * @param {MouseEvent} event
 */
function onButton(button, event) {
  const [edit, list] = [editOf(button), document.getElementById(button.dataset.valueFrom ?? "")];
  // By the second click of a double click, another row's button may have moved under the pointer.
  if (event.detail > 1 && !REPEATABLE.includes(edit.do)) return;
  stopTyping();
  if (edit.do === "remove_row") button.closest("tr")?.classList.add("removed");
  applyEdit(list instanceof HTMLSelectElement ? withChoice(edit, list) : edit, button.dataset.then);
  if (button.dataset.removed) announceRemoval(button.dataset.removed, edit.seen);
}

/**
 * @param {string} text
 * @param {number | undefined} seen the version before the removal, so that Undo never takes another window's change
 */
function announceRemoval(text, seen) {
  const undo = Object.assign(document.createElement("button"), { type: "button" });
  undo.textContent = one("#undo", HTMLElement)?.textContent ?? "";
  undo.addEventListener("click", () => applyEdit({ do: "undo", seen }));
  removalNotice = notify(text);
  removalNotice.firstElementChild?.after(undo);
}

/**
 * Alt+Shift+Delete presses the × of the name, row or value that is being typed in.
 * @param {HTMLElement} input
 * @param {KeyboardEvent} event
 */
function onRemoveKey(input, event) {
  if (event.key !== "Delete" || !event.altKey || !event.shiftKey || event.repeat) return;
  event.preventDefault();
  const button = one("[data-removed]", HTMLElement, input.closest(".named, .clearable, .row, tr") ?? input);
  button?.focus(); // which sends a name that was being typed
  button?.click();
}

/** @param {KeyboardEvent} event */
function onUndoKey(event) {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.composedPath().some(isField)) return;
  one(key === "y" || event.shiftKey ? "#redo" : "#undo", HTMLButtonElement)?.click();
}

export function listenForEdits() {
  on("input", "[data-edit]:not([data-when-done])", onFieldChange);
  on("change", "[data-edit][data-when-done]", (control) => {
    onFieldChange(control);
    stopTyping();
  });
  on("click", "button[data-edit]:not(#add-row)", onButton);
  on("keydown", "input[data-edit]", onRemoveKey);
  document.addEventListener("keydown", onUndoKey);
  document.addEventListener("refused", () => removalNotice?.remove());
  // A name is sent when its field is left, which a reload does not do.
  addEventListener("beforeunload", () => one("[data-when-done]:focus", HTMLElement)?.blur());
}
