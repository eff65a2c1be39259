// The page as a SCORM 1.2 lesson: it reports score and completion to the platform, which keeps its progress.

/** @import { Progress } from "./progress.js" */
/** @import { Run, SavedRun } from "./run.js" */
/** @import { Store } from "./storage.js" */
import { plain, significant, trimmed } from "./decimal.js";

/**
 * @typedef {object} Api
 * @property {(nothing: "") => string} LMSInitialize
 * @property {(nothing: "") => string} LMSCommit
 * @property {(nothing: "") => string} LMSFinish
 * @property {(name: string) => string} LMSGetValue
 * @property {(name: string, value: string) => string} LMSSetValue
 */

const MOST_SUSPEND_DATA = 4096; // characters
const KEPT_DIGITS = 12; // of the value of some arithmetic that there is no room for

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
  #otherTabs;
  #lastSeen = "";
  #opened = Date.now();
  #isClosed = false;

  /** @param {Api} api which has been initialised @param {string} id of the page's exercises */
  constructor(api, id) {
    this.#api = api;
    // A platform gives each tab its own copy of the data, and keeps the last that is written. So the tabs tell each other.
    this.#otherTabs = new BroadcastChannel(`nbexplain-practice-${id}-${api.LMSGetValue("cmi.core.student_id")}`);
  }

  read() {
    if (this.#isClosed) return null;
    const [before, text] = [this.#lastSeen, this.#api.LMSGetValue("cmi.suspend_data")];
    this.#lastSeen = text;
    return text === before ? null : text;
  }

  /** @param {(text: string) => void} listener */
  watch(listener) {
    this.#otherTabs.onmessage = ({ data }) => listener(data);
  }

  /** @param {Progress} progress */
  write(progress) {
    if (this.#isClosed) return;
    this.#otherTabs.postMessage(JSON.stringify(progress.saved));
    this.#lastSeen = suspended(progress);
    const values = {
      "cmi.suspend_data": this.#lastSeen,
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
    if (score === null || runs.every((run) => run.reached === 0 && run.position === 0)) return {};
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

/** The rounds other than the current one, if they have yet to be finished. @param {SavedRun} saved @param {Run} run */
const unfinishedOthers = ({ others = {} }, run) =>
  Object.entries(others).filter(([round]) => !run.isFinished(Number(round)));

/** What was typed, with only the result of each figure, which later steps are judged from, and no prose. @param {Run} run */
function resultsOf({ typed, steps, work }) {
  return typed.map((text, position) => {
    const result = text && work.figures.get(position)?.answer.result;
    if (!result) return steps[position].expects.type === "compared" ? "" : text;
    const written = plain(result.literal ?? trimmed(significant(result.value.high, KEPT_DIGITS)));
    return result.value.sign && written.length < text.length ? written : text;
  });
}

/** What to do without while there is no room, the least missed first. @type {((saved: SavedRun, run: Run) => SavedRun)[]} */
const ECONOMIES = [
  (saved, run) => ({ ...saved, others: saved.others && Object.fromEntries(unfinishedOthers(saved, run)) }),
  (saved, run) => (run.isOver ? { ...saved, typed: undefined } : saved),
  (saved) => ({ ...saved, attempt: saved.attempt && { ...saved.attempt, typed: "" } }),
  (saved, run) => ({ ...saved, typed: saved.typed && resultsOf(run) }),
  (saved) => ({ ...saved, others: undefined }),
  (saved) => ({ ...saved, topics: undefined }),
  (saved) => ({ ...saved, typed: undefined }),
  // An exercise whose steps are forgotten is left behind, or its answers could be typed in for points.
  ({ round, reached = 0, outcomes, best, finished }) => ({
    round: outcomes || (round ?? 0) < reached ? reached + 1 : round,
    best,
    finished,
  }),
  ({ best, finished }) => ({ best: best && Number(best.toFixed(2)), finished }),
];

/** The progress as cmi.suspend_data. It is in ASCII, since some platforms count bytes. @param {Progress} progress */
export function suspended(progress) {
  const { saved } = progress;
  const escaped = (/** @type {string} */ character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = (/** @type {SavedRun[]} */ runs) => JSON.stringify({ ...saved, runs }).replace(/[^ -~]|[<>]/g, escaped);
  let { runs } = saved;
  for (const economy of ECONOMIES) {
    if (text(runs).length > MOST_SUSPEND_DATA)
      runs = runs.map((run, position) => economy(run, progress.runs[position]));
  }
  return text(runs).length > MOST_SUSPEND_DATA ? text([]) : text(runs);
}
