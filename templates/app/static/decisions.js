// Review decisions on their way to the server. Each stays in the browser's store until the server has it.

import { on } from "./dom.js";
import { runJob, runWhatIsDue } from "./forms.js";
import { post } from "./jobs.js";
import { notify, showError } from "./notices.js";
import { redraw } from "./page.js";

/**
 * @typedef {{decision?: string, read_as?: string, comment?: string}} Cells
 * @typedef {{id: string, entry: string, item: string, cells: Cells, seen: Cells}} Change as tasks/decisions.py reads it
 */

const RETRY_MS = 1000;
const BATCH_SIZE = 100;
const address = document.body.dataset.decisions ?? "";
// Each change has a key of its own. So the tabs of one browser share a queue, and any of them may send it.
const prefix = `nbexplain-decision:${address}:`;
const tabName = crypto.getRandomValues(new Uint32Array(1)).join("");
let lastTime = 0;

/** The changes that the store has no room for. @type {Map<string, Change>} */
const unstored = new Map();
/** @type {Promise<void> | null} */
let sending = null;

/** The changes that the server may not have yet, oldest first. @returns {Change[]} */
export function unsentChanges() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  const stored = keys.flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]"));
  return [...stored, ...unstored.values()].sort((first, second) => (first.id < second.id ? -1 : 1));
}

/**
 * Store a change, and start to send it.
 * @param {Omit<Change, "id">} content
 */
export function queueChange(content) {
  lastTime = Math.max(Date.now(), lastTime + 1);
  const change = { ...content, id: `${lastTime}-${tabName}` };
  try {
    localStorage.setItem(prefix + change.id, JSON.stringify(change));
  } catch {
    unstored.set(change.id, change);
  }
  decisionsSaved();
  return change;
}

/** Resolves when the server has every change. */
export async function decisionsSaved() {
  while (unsentChanges().length > 0) {
    sending ??= sendAll().finally(() => (sending = null));
    await sending;
  }
}

async function sendAll() {
  document.body.classList.add("unsaved");
  let failure;
  for (let changes = unsentChanges(); changes.length > 0; changes = unsentChanges()) {
    const batch = changes.slice(0, BATCH_SIZE);
    const status = await post(address, JSON.stringify(batch)).catch(() => null);
    if (status?.state !== "done") {
      if (!failure?.isConnected) failure = status?.message ? notify(status.message, "bad") : showError("offline");
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
      continue;
    }
    failure?.remove();
    for (const { id } of batch) {
      localStorage.removeItem(prefix + id);
      unstored.delete(id);
    }
    for (const note of status.notes ?? []) notify(note);
    for (const message of status.refused ?? []) notify(message, "bad");
    await redraw().then(runWhatIsDue, () => {});
  }
  failure?.remove();
  document.body.classList.remove("unsaved");
}

/** Hold back whatever would show or download marks until they include every decision. */
function waitForDecisions() {
  const held = new Set();
  /** @param {SubmitEvent} event */
  const holdSubmit = (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-job") || unsentChanges().length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    if (held.has(form.action)) return;
    const fields = new FormData(form, event.submitter); // now, since the form may have left the page by then
    held.add(form.action);
    decisionsSaved().then(() => {
      held.delete(form.action);
      runJob(form, fields);
    });
  };
  document.addEventListener("submit", holdSubmit, { capture: true });
  on("click", "a[data-feedback]", (link, event) => {
    if (unsentChanges().length === 0 || !(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    const [tab, target] = [window.open(), link.href]; // a tab that is opened later would be taken for a pop-up
    decisionsSaved().then(() => tab?.location.assign(target));
  });
}

export function resumeDecisions() {
  if (!address) return;
  waitForDecisions();
  decisionsSaved();
  document.addEventListener("visibilitychange", decisionsSaved); // a tab may have been closed with some unsent
}
