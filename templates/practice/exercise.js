// One exercise on the page: the steps that have ended, the one in hand, and after the last the result and the solution.

/** @import { Part, Task } from "./data.js" */
/** @import { Progress } from "./progress.js" */
import { Card } from "./card.js";
import { announce, copyOf, element, fill, find, findAll } from "./dom.js";
import { DataPanel } from "./panel.js";
import { say } from "./phrases.js";
import { earnedBy, Outcome, worth } from "./progress.js";

/**
 * @typedef {object} Listener
 * @property {() => void} changed there is progress to keep
 * @property {() => void} drafted something has been typed
 * @property {(problem: number) => void} open show a problem, at the exercise that it has come to
 */

/** How each outcome looks, and the key of its phrase. */
const LOOKS = {
  [Outcome.UNAIDED]: "right",
  [Outcome.RIGHT]: "right",
  [Outcome.SUBSTITUTED]: "helped",
  [Outcome.LAST_LEFT]: "last_left",
  [Outcome.REVEALED]: "revealed",
  [Outcome.COMPARED]: "compared",
};

export class ExerciseView {
  element = copyOf("exercise");
  #progress;
  #run;
  #listener;
  #panel;
  /** @type {Card | null} */
  #card = null;

  /** @param {Progress} progress @param {Listener} listener */
  constructor(progress, listener) {
    this.#progress = progress;
    this.#run = progress.run;
    this.#listener = listener;
    const { problem, exercise, round, isRepeat } = this.#run;
    const which = say("exercise", { number: round + 1 });

    this.element.lang = problem.language;
    fill(this.#part(".before"), problem.before);
    fill(this.#part(".statement"), exercise.statement);
    fill(this.#part(".after"), problem.after);
    const heading = fill(this.#part(".problem"), problem.heading);
    if (problem.heading.length === 0) heading.textContent = which;
    else if (round > 0) this.#part(".which").textContent = which;
    this.#part(".repeat").hidden = !isRepeat || this.#run.outOf === 0;
    this.#part(".skip").onclick = () => this.#takeAnother();
    this.#panel = new DataPanel(this.#part(".home"), exercise.data);
  }

  /** Once it is in the document. */
  start() {
    this.#draw();
    if (this.#run.position > 0) this.#card?.bringIntoView();
  }

  focus() {
    this.#part(".problem").focus({ preventScroll: true });
    if (this.#run.position === 0 || this.#run.isOver) scrollTo(0, 0);
  }

  /** @param {string} selector */
  #part(selector) {
    return find(this.element, selector);
  }

  /** Bring the page up to the step in hand, leaving alone what has not changed. */
  #draw() {
    const { exercise, tasks, position, isOver, problem } = this.#run;
    const parts = this.#part(".parts");
    // A later part may give away an earlier answer, so it waits its turn.
    const reached = isOver ? exercise.parts : exercise.parts.slice(0, exercise.parts.indexOf(this.#run.part) + 1);
    parts.append(...reached.slice(parts.childElementCount).map((part) => this.#drawPart(part)));
    this.#card?.element.replaceWith(this.#drawStep(tasks[position - 1], position - 1));
    this.#card = isOver ? null : this.#newCard();
    if (this.#card) findAll(parts, ".steps > li")[position].replaceWith(this.#card.element);
    this.#part(".skip").hidden = isOver || problem.exercises.length === 1;
    this.#drawMeter();
    if (isOver) this.#drawEnd();
  }

  #drawMeter() {
    const { tasks, outcomes, earned, outOf } = this.#run;
    this.#part(".meter").replaceChildren(
      ...tasks.map((_, at) => element("span", `is-${LOOKS[outcomes[at]] ?? "due"}`)),
    );
    this.#part(".points").textContent = outOf > 0 ? say("points", { earned, count: outOf }) : "";
  }

  /** @param {Part} part */
  #drawPart(part) {
    const { tasks } = this.#run;
    const steps = part.tasks.map((task) => this.#drawStep(task, tasks.indexOf(task)));
    const question = fill(element("div", "question"), part.question);
    return element("div", "part", question, steps.length > 0 ? element("ol", "steps", ...steps) : "");
  }

  /** One that has ended, or is yet to come. @param {Task} task @param {number} at */
  #drawStep(task, at) {
    const [outcome, typed] = [this.#run.outcomes[at], this.#run.typed[at]];
    const step = copyOf("step");
    step.classList.add(`is-${LOOKS[outcome] ?? "due"}`);
    fill(find(step, ".title"), task.title);
    if (!outcome) {
      find(step, ".badge").textContent = `${at + 1}`;
      return step;
    }
    step.classList.toggle("is-plain", task.isPlain ?? false);
    const points = worth(task) ? ` · ${say("worth", { count: earnedBy(task, outcome) })}` : "";
    find(step, ".outcome").textContent = `${say(`outcome.${LOOKS[outcome]}`)}${points}`;
    if (typed && task.expects.type === "compared") find(step, ".line").before(element("blockquote", "", typed));
    fill(find(step, ".line"), task.line);
    return step;
  }

  #newCard() {
    const changed = () => {
      this.#listener.changed();
      this.#drawMeter();
    };
    const ended = (news = "") => this.#goOn(news);
    return new Card(this.#progress, this.#panel, { changed, drafted: this.#listener.drafted, ended });
  }

  /** @param {string} news of the step that has ended */
  #goOn(news) {
    this.#draw();
    announce(news);
    this.#card?.focus(news);
    if (!this.#run.isOver) return;
    this.#part(".result h2").focus({ preventScroll: true });
    this.#part(".result").scrollIntoView({ block: "center" });
  }

  #drawEnd() {
    const { exercise, outcomes, earned, outOf, problem } = this.#run;
    const end = copyOf("end");
    const judged = [...outcomes].filter((outcome) => outcome !== Outcome.COMPARED);
    const unaided = judged.filter((outcome) => outcome === Outcome.UNAIDED).length;
    find(end, ".result h2").textContent = outOf > 0 ? say("result", { earned, count: outOf }) : say("done");
    find(end, ".result").classList.toggle("is-full", outOf > 0 && earned === outOf);
    find(end, ".unaided").textContent = judged.length > 0 ? say("unaided", { unaided, count: judged.length }) : "";
    const { score, isComplete, runs } = this.#progress;
    const isNews = score !== null && isComplete && (runs.length > 1 || this.#run.round > 0);
    find(end, ".best").textContent = isNews ? say("best", { figure: Math.round(100 * score) }) : "";

    const next = this.#nextProblem();
    for (const actions of findAll(end, ".actions")) {
      const another = find(actions, ".another");
      another.textContent = say(problem.exercises.length > 1 ? "another" : "again");
      another.classList.toggle("primary", next < 0);
      another.onclick = () => this.#takeAnother();
      find(actions, ".next").hidden = next < 0;
      find(actions, ".next").onclick = () => this.#listener.open(next);
    }
    this.#panel.goHome();
    const solution = fill(find(end, ".worked"), exercise.solution);
    find(end, ".tip").hidden = !this.#panel.serve(solution);
    this.#part(".parts").append(end);
  }

  /** The first after this one, going round, that has never been finished; or −1. */
  #nextProblem() {
    const { runs, at } = this.#progress;
    const waiting = [...runs.keys()].filter((position) => runs[position].finished === 0);
    return waiting.find((position) => position > at) ?? waiting[0] ?? -1;
  }

  #takeAnother() {
    this.#run.takeAnother();
    this.#listener.open(this.#progress.at);
  }
}
