// The page as a SCORM 1.2 lesson: it reports score and completion to the platform, which keeps its progress.

/** @import { Progress, Saved, SavedRun } from "./progress.js" */
/** @import { Store } from "./storage.js" */

/**
 * @typedef {object} Api
 * @property {(nothing: "") => string} LMSInitialize
 * @property {(nothing: "") => string} LMSCommit
 * @property {(nothing: "") => string} LMSFinish
 * @property {(name: string) => string} LMSGetValue
 * @property {(name: string, value: string) => string} LMSSetValue
 */

const MOST_SUSPEND_DATA = 4096; // characters

/** The platform's API, which is in a window above this one, or above the one that opened it. @returns {Api | undefined} */
export function findPlatform() {
  return [...windowsFrom(window), ...windowsFrom(window.top?.opener)].map(apiOf).find(Boolean);
}

/** @param {Window | null} start @returns {Window[]} */
function windowsFrom(start) {
  if (!start) return [];
  return [start, ...(start.parent === start ? [] : windowsFrom(start.parent))];
}

/** @param {Window & { API?: Api }} holder */
function apiOf(holder) {
  try {
    return holder.API?.LMSInitialize ? holder.API : undefined;
  } catch {
    return undefined; // it belongs to another site
  }
}

/** @implements {Store} */
export class Platform {
  /** @type {Store["place"]} */
  place = "platform";
  #api;
  #opened = Date.now();
  #isClosed = false;

  /** @param {Api} api which has been initialised */
  constructor(api) {
    this.#api = api;
  }

  read() {
    return this.#api.LMSGetValue("cmi.suspend_data");
  }

  /** @param {Progress} progress */
  write(progress) {
    if (this.#isClosed) return;
    const values = {
      "cmi.suspend_data": suspended(progress.saved),
      "cmi.core.exit": "suspend", // even once it is complete, since a student may come back for more
      "cmi.core.session_time": timespan(Date.now() - this.#opened),
      ...this.#status(progress),
      ...this.#score(progress),
    };
    for (const [name, value] of Object.entries(values)) this.#api.LMSSetValue(name, value);
    this.#api.LMSCommit("");
  }

  /** @param {Progress} progress */
  close(progress) {
    if (this.#isClosed) return;
    this.write(progress);
    this.#isClosed = true;
    this.#api.LMSFinish("");
  }

  /** What has been completed stays so, also if the lecturer replaces the package. @param {Progress} progress */
  #status(progress) {
    const isSettled = ["completed", "passed"].includes(this.#api.LMSGetValue("cmi.core.lesson_status"));
    return isSettled ? {} : { "cmi.core.lesson_status": progress.isComplete ? "completed" : "incomplete" };
  }

  /** A score never falls, and merely opening the page gives none. @param {Progress} progress */
  #score({ score, runs }) {
    if (score === null || runs.every((run) => run.round === 0 && run.position === 0)) return {};
    const percent = Math.max(
      Math.round(score * 10_000) / 100,
      Number(this.#api.LMSGetValue("cmi.core.score.raw")) || 0,
    );
    return { "cmi.core.score.min": "0", "cmi.core.score.max": "100", "cmi.core.score.raw": `${percent}` };
  }
}

/** A duration as HHHH:MM:SS. @param {number} milliseconds */
function timespan(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => `${part}`.padStart(2, "0")).join(":");
}

/** What to do without while there is no room, the least missed first. @type {((run: SavedRun) => SavedRun)[]} */
const ECONOMIES = [
  (run) => ({ ...run, typed: undefined }),
  (run) => ({ ...run, attempt: run.attempt && { ...run.attempt, typed: "" } }),
  (run) => ({ ...run, topics: undefined }),
  // An exercise whose steps are forgotten is left behind, or its answers could be typed in for points.
  ({ round = 0, outcomes, best, finished }) => ({ round: outcomes ? round + 1 : round || undefined, best, finished }),
  ({ best, finished }) => ({ best: best && Number(best.toFixed(2)), finished }),
];

/** The progress as cmi.suspend_data. It is in ASCII, since some platforms count bytes. @param {Saved} saved */
function suspended(saved) {
  const escaped = (/** @type {string} */ character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = (/** @type {SavedRun[]} */ runs) => JSON.stringify({ ...saved, runs }).replace(/[^ -~]|[<>]/g, escaped);
  let { runs } = saved;
  for (const economy of ECONOMIES) {
    if (text(runs).length > MOST_SUSPEND_DATA) runs = runs.map(economy);
  }
  return text(runs).length > MOST_SUSPEND_DATA ? text([]) : text(runs);
}
