// Where progress is kept: with the learning platform if the page runs in one, and otherwise in the browser.

/** @import { Place, Progress, Saved } from "./progress.js" */
import { findPlatform, Platform } from "./scorm.js";

/**
 * @typedef {object} Store
 * @property {"platform" | "browser" | "nowhere"} place
 * @property {() => string | null} read what has been saved since this tab last read or wrote
 * @property {(progress: Progress) => void} write
 * @property {(listener: (text: string | null) => void) => void} watch for what another tab saves
 * @property {(progress: Progress) => void} close as the student leaves
 */

/** @param {string} id of the page's exercises @returns {Store} */
export function openStore(id) {
  const api = findPlatform();
  return api?.LMSInitialize("").toString() === "true" ? new Platform(api, id) : new Browser(id);
}

/** @param {string | null} text @returns {Saved | null} */
export function savedIn(text) {
  try {
    return JSON.parse(text || "null");
  } catch {
    return null; // it was cut short
  }
}

/** Where this tab was before a reload. Tabs share their progress, but not their place. @param {string} id @returns {Place | null} */
export function placeOfTab(id) {
  try {
    return JSON.parse(sessionStorage.getItem(`nbexplain-place-${id}`) ?? "null");
  } catch {
    return null; // the browser forbids storage
  }
}

/** @param {string} id @param {Place} place */
export function keepPlaceOfTab(id, place) {
  try {
    sessionStorage.setItem(`nbexplain-place-${id}`, JSON.stringify(place));
  } catch {
    // A reload then opens the exercise that was worked on last.
  }
}

/** @implements {Store} */
class Browser {
  /** @type {Store["place"]} */
  place = "browser";
  #key;
  /** @type {string | null} */
  #lastSeen = null;

  /** @param {string} id */
  constructor(id) {
    this.#key = `nbexplain-practice-${id}`;
  }

  read() {
    const [before, text] = [this.#lastSeen, this.#ifAllowed(() => localStorage.getItem(this.#key))];
    this.#lastSeen = text;
    return text === before ? null : text;
  }

  /** @param {Progress} progress */
  write(progress) {
    const text = JSON.stringify(progress.saved);
    this.#ifAllowed(() => {
      localStorage.setItem(this.#key, text);
      this.#lastSeen = text;
    });
  }

  /** A tab that was asleep may have missed the event, so it also looks as it gets the focus. @param {(text: string | null) => void} listener */
  watch(listener) {
    for (const event of ["storage", "focus"]) addEventListener(event, () => listener(this.read()));
  }

  close() {
    // Every change has been written.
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
