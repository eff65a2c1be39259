// The formulas that Python wrote for one exercise, evaluated with some of the student's figures in place of the key's.

/** @import { Formula, Step, Term } from "./data.js" */
/** @import { Operation } from "./expression.js" */
import { asFloat, compare } from "./decimal.js";
import { operate, PI } from "./expression.js";
import { orNull } from "./grammar.js";
import { Interval } from "./interval.js";

/** @typedef {Map<number, Interval>} Values in place of the key's, by the position of their step */
/** @typedef {(stage: string, value: Interval) => Interval} Rounding what a student makes of a figure on the way */

/** The operations that only name a step, and say how far into the calculation it lies. */
const STAGES = ["given", "parameter", "estimate", "result"];
const SLOW_OPERATIONS = ["sqrt", "exp", "ln", "phi"];
const VARIABLE = -1; // of a crossing, which is set as if it were a step
const HALVINGS = 48;
const CERTAIN_DIGITS = 8; // a value that is known to fewer has been lost in a subtraction

export class Sheet {
  #terms;
  #steps;
  /** @type {Map<Formula, Set<number>>} */
  #answers = new Map();
  /** @type {Map<Formula, Interval>} */
  #keyValues = new Map();
  /** @type {Map<string, Interval>} */
  #slowResults = new Map();

  /** @param {Term[]} terms @param {Step[]} steps of the exercise */
  constructor(terms, steps) {
    this.#terms = terms;
    this.#steps = steps;
  }

  /** The positions of the earlier steps that a formula is written with. @param {Formula} formula @returns {Set<number>} */
  answersIn(formula) {
    let positions = this.#answers.get(formula);
    if (!positions) {
      const term = this.#terms[formula];
      const below = this.operands(formula).flatMap((operand) => [...this.answersIn(operand)]);
      positions = new Set(typeof term === "number" ? [term] : below);
      if (this.operation(formula) === "crossing") positions.delete(VARIABLE);
      this.#answers.set(formula, positions);
    }
    return positions;
  }

  /** The name of a formula's last operation; empty for a number or an earlier step. @param {Formula} formula */
  operation(formula) {
    const term = this.#terms[formula];
    return Array.isArray(term) ? term[0] : "";
  }

  /** @param {Formula} formula @returns {Formula[]} */
  operands(formula) {
    const term = this.#terms[formula];
    return Array.isArray(term) ? /** @type {Formula[]} */ (term.slice(1)) : [];
  }

  /** What a step is worked from, whether it was asked or not. Undefined if the formula is no step. @param {Formula} formula */
  insideOf(formula) {
    const [inside] = this.operands(this.#own(formula));
    return STAGES.includes(this.operation(this.#own(formula))) ? inside : undefined;
  }

  /**
   * A formula's value, or null if it has none.
   * @param {Formula} formula
   * @param {Values} values
   * @param {Rounding} [rounding] of each step on the way
   */
  value(formula, values, rounding) {
    const value = orNull(() => this.#evaluator(values, rounding)(formula));
    return value?.isNarrow(CERTAIN_DIGITS) ? value : null;
  }

  /** Bounds on a formula's value where some values are ranges, or null. They may be wide. @param {Formula} formula @param {Values} values */
  bounds(formula, values) {
    return orNull(() => this.#evaluator(values)(formula));
  }

  /** An earlier step's own formula in place of a reference to it. @param {Formula} formula */
  #own(formula) {
    const term = this.#terms[formula];
    return (typeof term === "number" ? this.#numberKey(term)?.formula : undefined) ?? formula;
  }

  /** @param {number} position */
  #numberKey(position) {
    const expects = this.#steps[position]?.expects;
    return expects?.type === "number" ? expects : undefined;
  }

  /** @param {Values} values @param {Rounding} [rounding] */
  #evaluator(values, rounding) {
    /** @type {Map<Formula, Interval>} */
    const changedValues = new Map();

    /** @param {Formula} formula @returns {Interval} */
    const remembered = (formula) => {
      const isChanged = rounding || [...this.answersIn(formula)].some((position) => values.has(position));
      const memory = isChanged ? changedValues : this.#keyValues;
      let value = memory.get(formula);
      if (!value) {
        value = worked(formula);
        if (rounding && this.insideOf(formula) !== undefined)
          value = rounding(this.operation(this.#own(formula)), value);
        memory.set(formula, value);
      }
      return value;
    };

    /** @param {Formula} formula */
    const worked = (formula) => {
      const term = this.#terms[formula];
      if (typeof term === "string") return Interval.stored(term);
      if (typeof term === "number") return values.get(term) ?? this.#key(term);
      const operands = this.operands(formula);
      const [operation] = term;
      if (operation === "crossing") {
        const [equation, low, high] = operands;
        const signAt = (/** @type {Interval} */ x) => this.#evaluator(new Map(values).set(VARIABLE, x))(equation).sign;
        const name = `${formula} at ${[...values.keys()]}`;
        return this.#once(name, [...values.values()], () => crossing(signAt, remembered(low), remembered(high)));
      }
      const inputs = operands.map(remembered);
      const work = () => applied(operation, inputs);
      return SLOW_OPERATIONS.includes(operation) ? this.#once(operation, inputs, work) : work();
    };
    return remembered;
  }

  /** Many ways of rounding give the same inputs. @param {string} name @param {Interval[]} inputs @param {() => Interval} work */
  #once(name, inputs, work) {
    const call = [
      name,
      ...inputs.flatMap(({ low, high }) => [low.units, low.exponent, high.units, high.exponent]),
    ].join();
    const result = this.#slowResults.get(call) ?? work();
    this.#slowResults.set(call, result);
    return result;
  }

  /** @param {number} position */
  #key(position) {
    const key = this.#numberKey(position);
    if (!key) throw new RangeError("a variable has no value");
    return Interval.stored(key.right[0]);
  }
}

/** @param {string} operation @param {Interval[]} values */
function applied(operation, values) {
  const [first, second] = values;
  if (STAGES.includes(operation)) return first;
  switch (operation) {
    case "pi":
      return PI;
    case "rounded":
      return first.rounded(asFloat(second.low));
    case "atLeast":
      return new Interval([first.low, second.low].sort(compare)[1], [first.high, second.high].sort(compare)[1]);
    case "undefined":
      throw new RangeError("no value");
    default:
      return operate(/** @type {Operation} */ (operation), values);
  }
}

/**
 * Where a function changes sign between two ends: all that lies between its certain signs.
 * @param {(x: Interval) => number} signAt
 * @param {Interval} low
 * @param {Interval} high
 */
function crossing(signAt, low, high) {
  const first = signAt(low);
  if (first * signAt(high) >= 0) throw new RangeError("no change of sign");

  /** @param {(sign: number) => boolean} isBefore */
  const edge = (isBefore) => {
    let [before, after] = [low, high];
    for (let halving = 0; halving < HALVINGS; halving++) {
      const middle = new Interval(before.plus(after).times(Interval.of(5, -1)).low);
      if (isBefore(signAt(middle))) before = middle;
      else after = middle;
    }
    return before.hull(after);
  };
  return edge((sign) => sign === first).hull(edge((sign) => sign !== -first));
}
