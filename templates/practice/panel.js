// The data, kept within reach: beside the steps on a wide screen, and on a narrow one inside the step in hand.

/** @import { Html } from "./data.js" */
import { copyOf, fill, find, findAll } from "./dom.js";

const NARROW = matchMedia("(max-width: 56rem)"); // as in style.css

export class DataPanel {
  #panel = /** @type {HTMLDetailsElement} */ (copyOf("panel"));
  #home;
  /** @type {{ slot: HTMLElement, isNeeded: boolean } | null} */
  #visit = null;

  /** @param {HTMLElement} home @param {Html} data */
  constructor(home, data) {
    this.#home = home;
    this.#panel.hidden = data.length === 0;
    home.hidden = data.length === 0;
    fill(find(this.#panel, ".panel-body"), data);
    find(this.#panel, ".dismiss").onclick = () => this.#sink();
    NARROW.onchange = () => this.#place();
    this.#place();
  }

  /** Go with a step. It comes folded to one that needs only earlier answers. @param {HTMLElement} slot @param {Html} observed */
  follow(slot, observed, isNeeded = true) {
    this.#visit = { slot, isNeeded };
    fill(find(this.#panel, ".observed"), observed);
    this.light([]);
    this.#place();
  }

  goHome() {
    this.#visit = null;
    this.light([]);
    this.#place();
  }

  bringIntoView() {
    if (NARROW.matches) this.#panel.scrollIntoView({ block: "nearest" });
  }

  /** @param {number[]} rows @param {number[]} among of which those are a share */
  light(rows, among = []) {
    const all = findAll(this.#panel, "[data-row]");
    for (const row of all) {
      const number = Number(row.dataset.row);
      row.classList.toggle("lit", rows.includes(number));
      row.classList.toggle("among", among.includes(number));
    }
    this.#panel.classList.toggle("is-counting", rows.length + among.length > 0);
    const first = all.find((row) => row.matches(".lit")) ?? all.find((row) => row.matches(".among"));
    if (!first) return;
    this.#panel.open = true;
    const box = /** @type {HTMLElement} */ (first.closest(".table"));
    box.scrollTop += first.getBoundingClientRect().top - box.getBoundingClientRect().top - 3 * first.offsetHeight;
  }

  /** Tapping a fraction of the solution, or tabbing to it, lights the rows that it counts. @param {HTMLElement} solution */
  serve(solution) {
    const fractions = this.#panel.querySelector("[data-row]") ? findAll(solution, "[data-rows]") : [];
    for (const fraction of fractions) {
      fraction.classList.add("countable");
      fraction.tabIndex = 0;
      // A second tap on the focused fraction brings no focus, so clicks are heard too.
      for (const event of ["focus", "click"]) fraction.addEventListener(event, () => this.#count(fraction));
    }
    solution.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget instanceof Node && !this.#panel.contains(relatedTarget)) this.#sink();
    });
    solution.addEventListener("click", ({ target }) => {
      if (target instanceof Element && !target.closest(".countable")) this.#sink();
    });
    solution.addEventListener("keydown", ({ key }) => key === "Escape" && this.#sink());
    return fractions.length > 0;
  }

  /** On a narrow screen it floats, in the half that the fraction is not in. @param {HTMLElement} fraction */
  #count(fraction) {
    this.#sink();
    fraction.classList.add("shown");
    this.#home.style.minHeight = `${this.#home.offsetHeight}px`; // or the page would jump
    this.#panel.dataset.floats = fraction.getBoundingClientRect().top > innerHeight / 2 ? "high" : "low";
    this.#panel.open = true;
    this.light((fraction.dataset.rows ?? "").split(" ").filter(Boolean).map(Number));
  }

  #sink() {
    for (const fraction of findAll(document, ".countable.shown")) fraction.classList.remove("shown");
    delete this.#panel.dataset.floats;
    this.#home.style.minHeight = "";
    this.light([]);
  }

  #place() {
    const visit = NARROW.matches ? this.#visit : null;
    (visit?.slot ?? this.#home).append(this.#panel);
    this.#panel.open = !visit || visit.isNeeded || this.#panel.matches(".is-counting");
  }
}
