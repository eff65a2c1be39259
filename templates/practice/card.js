// The step in hand: its answer, the feedback on that, and its hints.

/** @import { Hint, Html } from "./data.js" */
/** @import { Verdict } from "./judge.js" */
/** @import { DataPanel } from "./panel.js" */
/** @import { Progress } from "./progress.js" */
import { copyOf, element, fill, find } from "./dom.js";
import { entryFor } from "./entries.js";
import { say } from "./phrases.js";
import { Outcome, worth } from "./progress.js";
import { bringIntoView, isCramped, whenKeyboardOpens } from "./screen.js";

/**
 * @typedef {object} Listener
 * @property {() => void} changed there is progress to keep
 * @property {() => void} drafted something has been typed
 * @property {(news?: string) => void} ended the student is ready for the next step
 */

export class Card {
  element = copyOf("card");
  #progress;
  #panel;
  #listener;
  #task;
  #attempt;
  #entry;

  /** @param {Progress} progress @param {DataPanel} panel @param {Listener} listener */
  constructor(progress, panel, listener) {
    const { position, tasks, part, attempt } = progress.run;
    const task = tasks[position];
    this.#progress = progress;
    this.#panel = panel;
    this.#listener = listener;
    this.#task = task;
    this.#attempt = attempt;
    this.#entry = entryFor(task, attempt);

    const points = worth(task) ? say("worth", { count: worth(task) }) : say("unscored");
    this.#part(".count").textContent = `${say("step", { number: position + 1, total: tasks.length })} · ${points}`;
    fill(this.#part("#task-title"), task.title);
    this.#part(".entry").append(this.#entry.form);
    panel.follow(this.#part(".slot"), part.observed, task.usesData ?? false);
    for (const hint of task.hints.slice(0, attempt.hints)) this.#show(hint);
    this.#offerHelp();
    this.#listen();
  }

  /** With as much of the data in sight as there is room for. */
  bringIntoView() {
    const keys = this.element.querySelector(".keys");
    if (keys && isCramped()) bringIntoView(keys, "end");
    else for (const part of [this.element, this.#entry.form]) bringIntoView(part);
  }

  /** @param {string} news of the step before, which on a phone may be out of sight */
  focus(news) {
    this.#part(".news").textContent = news;
    this.#entry.control().focus({ preventScroll: true });
    this.bringIntoView();
  }

  /** @param {string} selector */
  #part(selector) {
    return find(this.element, selector);
  }

  #listen() {
    this.#entry.form.addEventListener("input", () => {
      this.#part(".feedback").classList.add("is-stale");
      this.#entry.control().removeAttribute("aria-invalid");
      this.#listener.drafted();
    });
    // Not by submitting a form, which a platform's sandbox may forbid.
    find(this.#entry.form, ".check").onclick = () => this.#check();
    this.#entry.form.onkeydown = (event) => {
      if (event.key !== "Enter" || event.repeat || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      this.#check();
    };
    whenKeyboardOpens(() => this.#entry.form.contains(document.activeElement) && this.bringIntoView());
    this.#part(".help").onclick = () => this.#help();
    this.#part(".onward").onclick = () => this.#listener.ended();
  }

  #check() {
    const verdict = this.#entry.check();
    const { run } = this.#progress;
    if (verdict === "compared") {
      this.#showAnswer(Outcome.COMPARED);
    } else if (verdict.kind === "right") {
      run.settle(run.outcomeIfRight);
      this.#listener.changed();
      this.#listener.ended(say("was_right", { number: run.position }));
    } else {
      if (verdict.kind !== "unread") this.#progress.miss(verdict.mistakes?.[0]);
      this.#listener.changed();
      this.#tell(verdict);
    }
  }

  /** @param {Verdict} verdict */
  #tell({ kind, cause, feedback = [] }) {
    const { expects } = this.#task;
    const digits = ("digits" in expects && expects.digits) || 2;
    const isGivenAway = kind === "wrong" && this.#progress.run.outcomeIfRight === Outcome.LAST_LEFT;
    const told = element("p", "", element("strong", "", say(`verdict.${kind}`)), " ");
    if (cause) told.append(say(`cause.${isGivenAway ? "last_left" : cause}`, { digits }), " ");
    told.append(fill(element("span", ""), feedback));

    const box = this.#part(".feedback");
    box.className = `feedback is-${kind}`;
    box.replaceChildren(told);
    const control = this.#entry.control();
    if (expects.type !== "label" && kind !== "unread") control.setAttribute("aria-invalid", "true");
    control.focus({ preventScroll: true });
    bringIntoView(box);
  }

  #help() {
    const hint = this.#task.hints[this.#attempt.hints];
    if (!hint) {
      this.#attempt.typed = "";
      this.#showAnswer(Outcome.REVEALED);
      return;
    }
    this.#attempt.hints += 1;
    this.#listener.changed();
    this.#show(hint);
    this.#offerHelp();
    bringIntoView(this.#part(".help"));
    if (hint.kind === "rows") this.#panel.bringIntoView();
  }

  /** @param {Hint} hint */
  #show({ kind, html, rows = [], among = [] }) {
    this.#part(".hints").append(this.#note(say(`hint.${kind}`), html));
    if (kind === "rows") this.#panel.light(rows, among, html);
  }

  /** @param {string} title @param {Html} html */
  #note(title, html) {
    return element("div", "note", element("h4", "", title), fill(element("div", ""), html));
  }

  /** The button says what comes next, and what that costs. An open question shows its answer only after an attempt. */
  #offerHelp() {
    const { hints, expects } = this.#task;
    const next = hints[this.#attempt.hints]?.kind ?? "answer";
    const costs = worth(this.#task) > 0 && ["substitution", "answer"].includes(next);
    const button = this.#part(".help");
    button.hidden = expects.type === "compared" && Boolean(expects.isProse);
    button.replaceChildren(say(`offer.${next}`), costs ? element("small", "", ` ${say(`cost.${next}`)}`) : "");
  }

  /** It stays until the student has read it. @param {string} outcome */
  #showAnswer(outcome) {
    const { answer, expects } = this.#task;
    const isProse = expects.type === "compared" && expects.isProse;
    this.#progress.run.settle(outcome);
    this.#listener.changed();
    for (const control of this.#entry.form.querySelectorAll("input, textarea")) control.setAttribute("disabled", "");
    this.element.classList.add("is-answered", `is-${outcome === Outcome.COMPARED ? "compared" : "revealed"}`);
    this.#part(".feedback").replaceChildren();

    const note = this.#note(say(isProse ? "hint.model" : "hint.answer"), answer);
    if (outcome === Outcome.COMPARED) note.append(element("p", "aside", say(answer.length ? "compare" : "no_model")));
    this.#part(".hints").append(note);
    this.#part(".help").hidden = true;
    this.#part(".onward").hidden = false;
    this.#part(".onward").focus();
  }
}
