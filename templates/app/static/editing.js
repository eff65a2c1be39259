// Controls with `data-edit`: each change is saved, and then the result beside it is brought up to date.

import { borrowedValue, isField, on, one } from "./dom.js";
import { follow, post } from "./jobs.js";
import { stopTyping } from "./morph.js";
import { clearComplaints, complain, notify } from "./notices.js";
import { hasUnsent, queue, saved } from "./outbox.js";
import { outdate, redraw } from "./page.js";

let isBehind = false;
/** @type {Promise<void> | null} */
let catchingUp = null;

/**
 * @param {import("./outbox.js").Edit} edit
 * @param {string} [address] of the page as it should then be
 */
export function make(edit, address) {
  queue(edit);
  outdate();
  clearComplaints();
  if (address) history.replaceState(null, "", address);
  saved(); // at once, even while an earlier edit is being solved
  return catchUp();
}

/** @param {HTMLElement} control */
export function editOf(control) {
  return /** @type {import("./outbox.js").Edit} */ (JSON.parse(control.dataset.edit ?? "{}"));
}

/** However many edits come meanwhile, one more round follows them. */
export function catchUp() {
  isBehind = true;
  catchingUp ??= rounds().finally(() => (catchingUp = null));
  return catchingUp;
}

async function rounds() {
  document.body.classList.add("behind");
  try {
    while (isBehind) {
      await saved();
      isBehind = false;
      await work();
      if (!hasUnsent()) await redraw();
    }
  } catch {
    complain("offline");
  }
  document.body.classList.remove("behind");
}

/** A slow job is left to finish by itself, so that the form answers meanwhile. */
async function work() {
  const form = one("form[data-live]", HTMLFormElement);
  if (!form) return;
  const first = await post(form.action);
  follow(first).then(
    (news) => {
      if (news.message) notify(news.message, "bad");
      if (first.state === "running" && news.state === "done" && !catchingUp) redraw();
    },
    () => complain("offline"),
  );
}

/** @param {HTMLElement} control */
function changed(control) {
  if (!isField(control)) return;
  const isTick = control instanceof HTMLInputElement && control.type === "checkbox";
  make({ ...editOf(control), value: isTick ? control.checked : control.value });
}

export function listenForEdits() {
  on("input", "[data-edit]:not([data-when-done])", changed);
  on("change", "[data-edit][data-when-done]", (control) => {
    stopTyping();
    changed(control);
  });
  on("click", "button[data-edit]", (button) => {
    const edit = editOf(button);
    stopTyping();
    make({ ...edit, value: borrowedValue(button) ?? edit.value }, button.dataset.then);
  });
  document.addEventListener("keydown", (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey;
    if (isUndo && !event.composedPath().some(isField)) one("#undo", HTMLButtonElement)?.click();
  });
  // A name is sent when its field is left, which a reload does not do.
  addEventListener("beforeunload", () => one("[data-when-done]:focus", HTMLElement)?.blur());
}
