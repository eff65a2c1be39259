// Where progress is kept: with the learning platform if the page runs in one, and otherwise in the browser.

/** @import { Progress, Saved } from "./progress.js" */
import { findPlatform, Platform } from "./scorm.js";

/**
 * @typedef {object} Store
 * @property {"platform" | "browser" | "nowhere"} place
 * @property {() => string | null} read
 * @property {(progress: Progress) => void} write
 * @property {(progress: Progress) => void} close as the student leaves
 */

/** @param {string} id of the page's exercises @returns {Store} */
export function openStore(id) {
  const api = findPlatform();
  return api?.LMSInitialize("").toString() === "true" ? new Platform(api) : new Browser(id);
}

/** @param {Store} store @returns {Saved | null} */
export function savedIn(store) {
  try {
    return JSON.parse(store.read() || "null");
  } catch {
    return null; // it was cut short
  }
}

/** @implements {Store} */
class Browser {
  /** @type {Store["place"]} */
  place = "browser";
  #key;

  /** @param {string} id */
  constructor(id) {
    this.#key = `nbexplain-practice-${id}`;
  }

  read() {
    return this.#ifAllowed(() => localStorage.getItem(this.#key));
  }

  /** @param {Progress} progress */
  write(progress) {
    this.#ifAllowed(() => localStorage.setItem(this.#key, JSON.stringify(progress.saved)));
  }

  close() {
    // Every change has been written. To write again would undo what another tab has done since.
  }

  /** Use the browser's storage, which a mail program's preview, for one, forbids. @template T @param {() => T} action */
  #ifAllowed(action) {
    try {
      return action();
    } catch {
      this.place = "nowhere";
      return null;
    }
  }
}
