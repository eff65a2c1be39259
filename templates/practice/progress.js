// All that a student has done on the page: each problem's run, the score, and what keeps going wrong.

/** @import { PracticeData, Step } from "./data.js" */
/** @import { SavedRun } from "./run.js" */
import { Run, total } from "./run.js";
import { Spelling } from "./spelling.js";
import { StudentWork } from "./student-work.js";

/**
 * @typedef {object} Saved
 * @property {string} id of the page's exercises
 * @property {number} start among the variants
 * @property {number} at the position of the current problem
 * @property {SavedRun[]} runs
 * @property {Record<string, number>} mistakes how often each has been made
 * @property {number} [erasures] how often the student has started over
 */
/** @typedef {{ problem: number, rounds: number[] }} Place the current problem, and the current round of each */

export class Progress {
  #content;
  #spelling;
  #erasures = 0;
  problemPosition = 0;
  /** @type {Run[]} */
  runs = [];
  /** @type {Saved["mistakes"]} */
  mistakes = {};

  /** What was saved by a page with other exercises is set aside. @param {PracticeData} content @param {Saved | null} saved */
  constructor(content, saved) {
    this.#content = content;
    this.#spelling = new Spelling(content.spelling);
    this.#resume(saved?.id === content.id ? saved : {});
  }

  get run() {
    return this.runs[this.problemPosition];
  }

  /** The share of the points, from each problem's best exercise; null if the page scores nothing. */
  get score() {
    const outOf = total(this.runs.map((run) => run.weight));
    return outOf > 0 ? total(this.runs.map((run) => run.weight * run.best)) / outOf : null;
  }

  get isComplete() {
    return this.runs.every((run) => run.finished > 0);
  }

  /** @returns {Place} */
  get place() {
    return { problem: this.problemPosition, rounds: this.runs.map((run) => run.round) };
  }

  /** Go back to where this tab was, unless the progress has been erased since. @param {Place | null} place */
  returnTo(place) {
    if (!place || this.runs.some((run, position) => !run.hasScript(place.rounds[position]))) return;
    this.problemPosition = place.problem;
    for (const [position, run] of this.runs.entries()) run.goTo(place.rounds[position]);
  }

  /** A mistake counts once in a step, however often it is tried. @param {string} [mistake] */
  miss(mistake) {
    const { attempt } = this.run;
    attempt.misses += 1;
    if (mistake && !attempt.mistakes.includes(mistake)) {
      attempt.mistakes.push(mistake);
      this.mistakes[mistake] = (this.mistakes[mistake] ?? 0) + 1;
    }
  }

  erase() {
    this.#resume({ erasures: this.#erasures + 1 });
  }

  /** Take in what another tab has saved. Returns whether that changes what this tab shows. @param {Saved | null} saved */
  merge(saved) {
    if (saved?.id !== this.#content.id) return false;
    const [erasures, before] = [saved.erasures ?? 0, this.#shown];
    if (erasures > this.#erasures) {
      this.#resume(saved);
    } else if (erasures === this.#erasures) {
      // Two tabs that open at once draw two starts. One that has had no variant yet can take the other's.
      if (this.runs.every((run) => run.reached === 0)) for (const run of this.runs) run.start = saved.start;
      for (const [position, run] of this.runs.entries()) run.merge(saved.runs[position] ?? {}, saved.start);
      for (const [name, count] of Object.entries(saved.mistakes)) {
        this.mistakes[name] = Math.max(this.mistakes[name] ?? 0, count);
      }
    }
    return this.#shown !== before;
  }

  /** @returns {Saved} */
  get saved() {
    return {
      id: this.#content.id,
      start: this.run.start,
      at: this.problemPosition,
      runs: this.runs.map((run) => run.saved),
      mistakes: this.mistakes,
      erasures: this.#erasures || undefined,
    };
  }

  /** All that the view of the current exercise depends on. */
  get #shown() {
    const { outcomes, attempt, skipped, isRepeat } = this.run;
    return JSON.stringify([this.#erasures, outcomes, attempt.hints, attempt.ruledOut, skipped, isRepeat]);
  }

  /** The start is random, so that neighbours get different variants. @param {Partial<Saved>} saved */
  #resume({ start = Math.floor(Math.random() * 10_000), at = 0, runs = [], mistakes = {}, erasures = 0 }) {
    const { problems, terms } = this.#content;
    const newWork = (/** @type {Step[]} */ steps) => new StudentWork(steps, terms, this.#spelling);
    this.runs = problems.map((problem, position) => new Run(problem, start, newWork, runs[position]));
    this.problemPosition = at;
    this.mistakes = mistakes;
    this.#erasures = erasures;
  }
}
