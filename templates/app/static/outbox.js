// Edits on their way to the server. Each is stored in the browser until the server has it, so none is lost.

import { post } from "./jobs.js";
import { notify, showError } from "./notices.js";

/** @typedef {{do: string, id?: string, value?: string | boolean, row?: number, column?: number}} Edit */

const RETRY = 1000; // milliseconds
const MOST_TRIES = 3;
const address = document.body.dataset.edits ?? "";
const storedAs = `nbexplain-outbox:${address}`;

/** @type {Edit[]} */
let waiting = address ? JSON.parse(localStorage.getItem(storedAs) ?? "[]") : [];
/** @type {Promise<void> | null} */
let sending = null;

export function hasUnsent() {
  return waiting.length > 0;
}

/** @param {Edit} edit */
export function queue(edit) {
  waiting.push({ ...edit, id: crypto.getRandomValues(new BigUint64Array(1)).toString() });
  store();
}

/** Resolves when all that is queued has been saved. */
export async function saved() {
  while (hasUnsent()) {
    sending ??= sendAll().finally(() => (sending = null));
    await sending;
  }
}

async function sendAll() {
  let offlineNotice;
  let tries = 0;
  while (hasUnsent()) {
    const batch = [...waiting];
    const status = await post(address, JSON.stringify(batch)).catch(() => null);
    tries = status?.transient ? tries + 1 : 0;
    if (status && status.state !== "cancelled" && (!status.transient || tries > MOST_TRIES)) {
      if (status.message) notify(status.message, "bad");
      waiting = waiting.slice(batch.length);
      store();
    } else {
      offlineNotice ??= showError("offline");
      await new Promise((wake) => setTimeout(wake, RETRY));
    }
  }
  offlineNotice?.remove();
}

function store() {
  document.body.classList.toggle("unsaved", hasUnsent());
  try {
    if (hasUnsent()) localStorage.setItem(storedAs, JSON.stringify(waiting));
    else localStorage.removeItem(storedAs);
  } catch {
    // A paste too large for the browser's store is still sent.
  }
}
