// How far a student has come with each problem, what that earns, and what keeps going wrong.

/** @import { PracticeData, Problem, Step } from "./data.js" */

/** How a step ended, as the letter under which it is kept. */
export const Outcome = {
  UNAIDED: "U", // right at the first try, with no hint
  RIGHT: "R",
  SUBSTITUTED: "S", // right, once the substitution had been shown
  LAST_LEFT: "L", // every other label had been tried
  REVEALED: "X",
  COMPARED: "C",
};
/** The share of a step's points that an outcome earns. The others earn nothing. */
const CREDIT = { [Outcome.UNAIDED]: 1, [Outcome.RIGHT]: 1, [Outcome.SUBSTITUTED]: 0.5 };

/**
 * What has been done at the current step.
 * @typedef {object} Attempt
 * @property {string} typed
 * @property {number} hints how many have been shown
 * @property {number} misses
 * @property {number[]} ruledOut the labels that were wrong
 * @property {string[]} mistakes those that have been counted
 */
/**
 * @typedef {object} SavedRun
 * @property {number} [round] how many exercises came before this one
 * @property {string} [outcomes] a letter for each step that has ended
 * @property {string[]} [typed] for each of those
 * @property {Attempt} [attempt]
 * @property {number} [best] share of the points
 * @property {number} [finished] exercises
 * @property {Record<number, [number, number]>} [topics] the steps that were unaided, and all that have ended
 */
/** @typedef {{ id: string, start: number, at: number, runs: SavedRun[], mistakes: Record<string, number> }} Saved */

/** @returns {Attempt} */
const newAttempt = () => ({ typed: "", hints: 0, misses: 0, ruledOut: [], mistakes: [] });

/** A step's points. The page does not score what it cannot judge. @param {Step} step */
export const worth = (step) => (step.expects.type === "compared" ? 0 : step.points);

/** @param {Step} step @param {string} outcome */
export const earnedBy = (step, outcome) => worth(step) * (CREDIT[outcome] ?? 0);

/** @param {number[]} numbers */
const total = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** One problem, worked through one exercise after another. */
export class Run {
  #start;

  /** @param {Problem} problem @param {number} start among the variants @param {SavedRun} [saved] */
  constructor(problem, start, saved = {}) {
    this.problem = problem;
    this.#start = start;
    this.round = saved.round ?? 0;
    this.outcomes = saved.outcomes ?? "";
    this.typed = saved.typed ?? [];
    this.attempt = saved.attempt ?? newAttempt();
    this.best = saved.best ?? 0;
    this.finished = saved.finished ?? 0;
    this.topics = saved.topics ?? {};
  }

  /** The current exercise: first the problem as it was written, and then each variant once before any comes again. */
  get exercise() {
    const [written, ...variants] = this.problem.exercises;
    const turn = this.round % this.problem.exercises.length;
    return turn === 0 ? written : variants[(this.#start + turn) % variants.length];
  }

  /** Whether the student may have seen this exercise's solution. */
  get isRepeat() {
    return this.round >= this.problem.exercises.length;
  }

  get steps() {
    return this.exercise.parts.flatMap((part) => part.tasks);
  }

  /** The position of the current step. */
  get position() {
    return this.outcomes.length;
  }

  /** The part that the current step belongs to. */
  get part() {
    const step = this.steps[this.position];
    return this.exercise.parts.filter((part) => part.tasks.includes(step))[0];
  }

  get isOver() {
    return this.position >= this.steps.length;
  }

  get outOf() {
    return total(this.steps.map(worth));
  }

  get earned() {
    return total(this.steps.map((step, position) => earnedBy(step, this.outcomes[position])));
  }

  /** What the problem counts for among the others. */
  get weight() {
    return total(this.problem.exercises[0].parts.flatMap((part) => part.tasks.map(worth)));
  }

  /** How the current step ends, if it is answered rightly now. */
  get outcomeIfRight() {
    const { hints, expects } = this.steps[this.position];
    const { attempt } = this;
    if (expects.type === "label" && attempt.misses > 0) {
      if (attempt.ruledOut.length + expects.right.length >= expects.labels.length) return Outcome.LAST_LEFT;
    }
    if (hints.slice(0, attempt.hints).some((hint) => hint.kind === "substitution")) return Outcome.SUBSTITUTED;
    return attempt.hints || attempt.misses ? Outcome.RIGHT : Outcome.UNAIDED;
  }

  /** End the current step. @param {string} outcome */
  settle(outcome) {
    const step = this.steps[this.position];
    if (step.expects.type !== "compared") {
      const [unaided, ended] = this.topics[step.topic] ?? [0, 0];
      this.topics[step.topic] = [unaided + Number(outcome === Outcome.UNAIDED), ended + 1];
    }
    this.typed[this.position] = this.attempt.typed;
    this.outcomes += outcome;
    this.attempt = newAttempt();
    if (!this.isRepeat && this.outOf > 0) this.best = Math.max(this.best, this.earned / this.outOf);
    if (this.isOver) this.finished += 1;
  }

  takeAnother() {
    this.round += 1;
    this.outcomes = "";
    this.typed = [];
    this.attempt = newAttempt();
  }

  /** @returns {SavedRun} */
  get saved() {
    const { round, outcomes, typed, attempt, best, finished, topics } = this;
    const isUntouched = round === 0 && outcomes === "" && JSON.stringify(attempt) === JSON.stringify(newAttempt());
    return isUntouched ? {} : { round, outcomes, typed, attempt, best, finished, topics };
  }
}

/** All that a student has done on the page. */
export class Progress {
  #id;
  #start;

  /** What was saved by a page with other exercises is set aside. @param {PracticeData} content @param {Saved | null} saved */
  constructor(content, saved) {
    const resumed = saved?.id === content.id ? saved : null;
    this.#id = content.id;
    this.#start = resumed?.start ?? Math.floor(Math.random() * 10_000); // so that neighbours get different variants
    this.problemPosition = resumed?.at ?? 0;
    this.runs = content.problems.map((problem, position) => new Run(problem, this.#start, resumed?.runs[position]));
    this.mistakes = resumed?.mistakes ?? {};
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

  /** A mistake counts once in a step, however often it is tried. @param {string} [mistake] */
  miss(mistake) {
    const { attempt } = this.run;
    attempt.misses += 1;
    if (mistake && !attempt.mistakes.includes(mistake)) {
      attempt.mistakes.push(mistake);
      this.mistakes[mistake] = (this.mistakes[mistake] ?? 0) + 1;
    }
  }

  /** @returns {Saved} */
  get saved() {
    const runs = this.runs.map((run) => run.saved);
    return { id: this.#id, start: this.#start, at: this.problemPosition, runs, mistakes: this.mistakes };
  }
}
