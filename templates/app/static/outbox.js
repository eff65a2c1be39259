// Edits on their way to the server. Each is stored in the browser until the server has it, so none is lost.

import { post } from "./jobs.js";
import { notify, showError } from "./notices.js";

/**
 * @typedef {object} Edit as editing/edit.py describes it
 * @property {string} do
 * @property {string} [id]
 * @property {string | boolean} [value]
 * @property {Record<string, string>} [ids]
 * @property {string} [author]
 * @property {number} [seen]
 * @property {{field: string, label: string}} [typedIn] for the page alone: the field's `data-edit`, and its name
 */
/** @typedef {{message: string, can_overwrite?: boolean}} Refusal */
/** @typedef {import("./jobs.js").JobStatus & {refusals?: Record<string, Refusal>}} SavedEdits */

const RETRY_MS = 1000;
const MOST_TRIES = 3;
const BATCH_SIZE = 30;
const OUTDATING_NOTES = ["choose_target", "undo", "redo", "other_way"]; // these may reverse what a note says
const address = document.body.dataset.edits ?? "";
// Each edit has a key of its own, so that two tabs cannot overwrite each other's.
const prefix = `nbexplain-outbox:${address}`;
// This page's name. Ids start with it and then count up, so that they sort in the order of their making.
const author = `${Date.now().toString(36)}${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36)}`;
let idsMade = 0;
/** The latest notes, and the field whose typing caused them. @type {{field?: string, notices: HTMLElement[]}} */
let noted = { notices: [] };

/** Edits by their keys, oldest first. Another tab may send the same ones, which the server makes once. */
const waiting = new Map(address ? storedEdits() : []);
/** @type {Promise<void> | null} */
let sending = null;

export function hasUnsent() {
  return waiting.size > 0;
}

/** An id for an edit or a row, which no other page makes. */
export function newId() {
  idsMade += 1;
  return `${author}-${String(idsMade).padStart(6, "0")}`;
}

/** @param {Edit} change */
export function queue(change) {
  const edit = { ...change, id: newId(), author };
  const key = `${prefix}:${edit.id}`;
  waiting.set(key, [edit]);
  document.body.classList.add("unsaved");
  try {
    localStorage.setItem(key, JSON.stringify([edit]));
  } catch {
    // A paste too large for the browser's store is still sent.
  }
}

/** Resolves when all that is queued has been saved or refused. Each refusal fires "refused". */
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
    const batch = [...waiting].slice(0, BATCH_SIZE);
    const edits = batch.flatMap(([, stored]) => stored);
    const status = await post(address, JSON.stringify(edits)).catch(() => null);
    tries = status?.transient ? tries + 1 : 0;
    if (status && status.state !== "cancelled" && (!status.transient || tries > MOST_TRIES)) {
      report(edits, status);
      for (const [key] of batch) {
        waiting.delete(key);
        localStorage.removeItem(key);
      }
    } else {
      if (!offlineNotice?.isConnected) offlineNotice = showError("offline");
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
  offlineNotice?.remove();
  document.body.classList.remove("unsaved");
}

/**
 * @param {Edit[]} edits
 * @param {SavedEdits} status
 */
function report(edits, status) {
  const field = edits.at(-1)?.typedIn?.field;
  const isRetyped = field !== undefined && field === noted.field;
  if (isRetyped || edits.some((edit) => OUTDATING_NOTES.includes(edit.do))) {
    for (const notice of noted.notices) notice.remove();
  }
  if (status.notes?.length) noted = { field, notices: status.notes.map((note) => notify(note)) };
  for (const edit of edits) {
    const refusal = status.state === "failed" ? { message: status.message } : status.refusals?.[edit.id ?? ""];
    if (refusal) document.dispatchEvent(new CustomEvent("refused", { detail: { edit, ...refusal } }));
  }
}

/** @returns {[string, Edit[]][]} A key holds a list, as an earlier release kept all of them under one. */
function storedEdits() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return keys.sort().map((key) => [key, JSON.parse(localStorage.getItem(key) ?? "[]")]);
}
