// Controls with `data-edit`: each change is saved, and then the result beside it is brought up to date.

import { isField, linkedValue, on, one } from "./dom.js";
import { follow, post } from "./jobs.js";
import { stopTyping } from "./morph.js";
import { clearErrors, notify, showError } from "./notices.js";
import { hasUnsent, queue, saved } from "./outbox.js";
import { discardPendingRedraws, redraw } from "./page.js";

let isBehind = false;
/** @type {Promise<void> | null} */
let catchingUp = null;

/**
 * @param {import("./outbox.js").Edit} edit
 * @param {string} [address] of the page as it should then be
 */
export function applyEdit(edit, address) {
  queue(edit);
  discardPendingRedraws();
  clearErrors();
  if (address) history.replaceState(null, "", address);
  saved(); // at once, even while an earlier edit is being solved
  return catchUp();
}

/** @param {HTMLElement} control */
export function editOf(control) {
  return /** @type {import("./outbox.js").Edit} */ (JSON.parse(control.dataset.edit ?? "{}"));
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
      if (!hasUnsent()) await redraw();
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
      if (first.state === "running" && status.state === "done" && !catchingUp) redraw();
    },
    () => showError("offline"),
  );
}

/** @param {HTMLElement} control */
function onFieldChange(control) {
  if (!isField(control)) return;
  const isTick = control instanceof HTMLInputElement && control.type === "checkbox";
  applyEdit({ ...editOf(control), value: isTick ? control.checked : control.value });
}

export function listenForEdits() {
  on("input", "[data-edit]:not([data-when-done])", onFieldChange);
  on("change", "[data-edit][data-when-done]", (control) => {
    stopTyping();
    onFieldChange(control);
  });
  on("click", "button[data-edit]", (button) => {
    const edit = editOf(button);
    stopTyping();
    applyEdit({ ...edit, value: linkedValue(button) ?? edit.value }, button.dataset.then);
  });
  document.addEventListener("keydown", (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey;
    if (isUndo && !event.composedPath().some(isField)) one("#undo", HTMLButtonElement)?.click();
  });
  // A name is sent when its field is left, which a reload does not do.
  addEventListener("beforeunload", () => one("[data-when-done]:focus", HTMLElement)?.blur());
}
