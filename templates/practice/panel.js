// The data, kept within reach: beside the steps on a wide screen, and on a narrow one inside the current step.

/** @import { Html } from "./data.js" */
import { copyOf, fill, find, findAll } from "./dom.js";
import { bringIntoView } from "./screen.js";

const NARROW = matchMedia("(max-width: 56rem)"); // as in style.css
const SMALLEST_TYPE = 10.5; // pixels

export class DataPanel {
  #panel = /** @type {HTMLDetailsElement} */ (copyOf("panel"));
  #home;
  /** @type {{ slot: HTMLElement, isNeeded: boolean } | null} */
  #step = null;

  /** @param {HTMLElement} home @param {Html} data */
  constructor(home, data) {
    this.#home = home;
    this.#panel.hidden = data.length === 0;
    home.hidden = data.length === 0;
    fill(find(this.#panel, ".panel-body"), data);
    find(this.#panel, ".dismiss").onclick = () => this.#stopFloating();
    this.#panel.ontoggle = () => this.#fit();
    NARROW.onchange = () => this.#place();
    new ResizeObserver(() => this.#fit()).observe(find(this.#panel, "summary"));
    this.#place();
  }

  /** Move into a step's card, on a narrow screen. The panel is folded unless the step needs the data. @param {HTMLElement} slot @param {Html} observed */
  moveToStep(slot, observed, isNeeded = true) {
    this.#step = { slot, isNeeded };
    fill(find(this.#panel, ".observed"), observed);
    this.light([]);
    this.#place();
  }

  moveHome() {
    this.#step = null;
    this.light([]);
    this.#place();
  }

  bringIntoView() {
    if (NARROW.matches) bringIntoView(this.#panel);
  }

  /**
   * Light some rows of the table.
   * @param {number[]} rows
   * @param {number[]} among the rows of which those are a share
   * @param {Html} legend for a narrow screen, where the hint itself is then out of sight
   */
  light(rows, among = [], legend = []) {
    fill(find(this.#panel, ".legend"), legend);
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

  /** Let a tap or a tab on a fraction light the rows that it counts. False if the solution has no such fraction. @param {HTMLElement} solution */
  linkFractions(solution) {
    const fractions = this.#panel.querySelector("[data-row]") ? findAll(solution, "[data-rows]") : [];
    for (const fraction of fractions) {
      fraction.classList.add("countable");
      fraction.tabIndex = 0;
      // A second tap on the focused fraction brings no focus, so clicks count too.
      for (const event of ["focus", "click"]) fraction.addEventListener(event, () => this.#showRowsOf(fraction));
    }
    solution.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget instanceof Node && !this.#panel.contains(relatedTarget)) this.#stopFloating();
    });
    solution.addEventListener("click", ({ target }) => {
      if (target instanceof Element && !target.closest(".countable")) this.#stopFloating();
    });
    solution.addEventListener("keydown", ({ key }) => key === "Escape" && this.#stopFloating());
    return fractions.length > 0;
  }

  /** On a narrow screen the panel floats, in the half that the fraction is not in. @param {HTMLElement} fraction */
  #showRowsOf(fraction) {
    this.#stopFloating();
    fraction.classList.add("shown");
    this.#home.style.minHeight = `${this.#home.offsetHeight}px`; // or the page would jump
    this.#panel.dataset.floats = fraction.getBoundingClientRect().top > innerHeight / 2 ? "high" : "low";
    this.#panel.open = true;
    this.light((fraction.dataset.rows ?? "").split(" ").filter(Boolean).map(Number));
  }

  #stopFloating() {
    for (const fraction of findAll(document, ".countable.shown")) fraction.classList.remove("shown");
    delete this.#panel.dataset.floats;
    this.#home.style.minHeight = "";
    this.light([]);
  }

  /** Smaller type is better than a column out of sight, up to a point. */
  #fit() {
    for (const box of findAll(this.#panel, ".table")) {
      const table = find(box, "table");
      table.style.fontSize = "";
      const size = Number.parseFloat(getComputedStyle(table).fontSize);
      const fitting = (size * (box.clientWidth - 2)) / table.offsetWidth;
      if (table.offsetWidth > box.clientWidth) table.style.fontSize = `${Math.max(fitting, SMALLEST_TYPE)}px`;
    }
  }

  #place() {
    const step = NARROW.matches ? this.#step : null;
    (step?.slot ?? this.#home).append(this.#panel);
    this.#panel.open = !step || step.isNeeded || this.#panel.matches(".is-counting");
  }
}
