// The verdict on a formula in unknowns, by its values at the stored points.
// These are the rules of nbexplain/marking/formula_judge.py, and the tests put the same answers through both.

/** @import { FormulaKey, Values } from "./data.js" */
/** @import { Expression, TypedNumber } from "./expression.js" */
/** @import { Verdict } from "./figure-judge.js" */
/** @import { Spelling } from "./spelling.js" */
import { decimal, digitsOf } from "./decimal.js";
import { evaluate } from "./expression.js";
import { formulaReadings } from "./formulas.js";
import { evaluated, orNull } from "./grammar.js";
import { Interval, point } from "./interval.js";
import { Fit, windowOf } from "./matching.js";

const LEAST_DIGITS = 2; // a shorter decimal is taken as exact
const A_TENTH = new Interval(decimal(-1, -1), decimal(1, -1));

/** @param {string} typed @param {FormulaKey} key @param {Spelling} spelling @returns {Verdict} */
export function judgeFormula(typed, key, spelling) {
  if (!typed.trim()) return { kind: "unread", cause: "blank" };
  const points = pointsOf(key);
  const readings = formulaReadings(typed, key, spelling);
  const [chain, ...others] = evaluated(readings, (expressions) =>
    expressions.map((expression) => new Formula(expression, points, key.digits)),
  );
  if (!chain) return { kind: "unread", cause: readings[0] ? "no_value" : "unreadable_formula" };

  const fit = (/** @type {Formula[]} */ sides, /** @type {Values} */ values) =>
    Math.min(...sides.map((side) => side.fit(values)));
  const isRight = (/** @type {Formula[]} */ sides) => key.right.some((values) => fit(sides, values) === Fit.MATCH);
  if (isRight(chain)) return { kind: "right", cause: "right" };
  if (others.some(isRight)) return { kind: "unread", cause: "ambiguous" };
  if (fit(chain, key.right[0]) === Fit.FEW_DIGITS) return { kind: "close", cause: "few_digits" };
  if (isRight(chain.slice(0, 1))) return { kind: "wrong", cause: "slip", mistakes: ["arithmetic-slip"] };
  const named = key.mistakes.find(([values]) => fit(chain, values) === Fit.MATCH);
  if (!named) return { kind: "wrong", cause: "wrong_formula" };
  const [, names, feedback] = named;
  return { kind: "wrong", cause: names.length > 1 ? "" : "likely", feedback: [feedback], mistakes: names };
}

/** Each unknown's value at each of the key's points. @param {FormulaKey} key */
function pointsOf({ unknowns, points }) {
  const fraction = (/** @type {string} */ text) => {
    const [top, bottom = "1"] = text.split("/");
    return Interval.of(BigInt(top)).over(Interval.of(BigInt(bottom)));
  };
  return points.map((values) =>
    Object.fromEntries(unknowns.map(([letter], position) => [letter, fraction(values[position])])),
  );
}

/** One side of a chain. The constructor throws a RangeError if the page cannot find its value at some point. */
class Formula {
  #expression;
  #points;
  #digits;
  #values;

  /** @param {Expression} expression @param {Record<string, Interval>[]} points @param {number} digits that the course requires */
  constructor(expression, points, digits = LEAST_DIGITS) {
    this.#expression = expression;
    this.#points = points;
    this.#digits = Math.max(digits, LEAST_DIGITS);
    this.#values = points.map((unknowns) => evaluate(expression, point, unknowns));
  }

  /** The formula's decimals may be roundings, so long as it then stays within a tenth of the values' size. @param {Values} stored */
  fit(stored) {
    const defined = stored.flatMap((figure, position) =>
      figure ? [{ position, value: Interval.stored(figure) }] : [],
    );
    if (defined.length < Math.floor(stored.length / 2)) return Fit.NONE;
    const room = defined.map(({ value }) => value.times(A_TENTH)).reduce((a, b) => a.hull(b));
    if (!defined.every(({ position, value }) => this.#values[position].plus(value.negated()).meets(room)))
      return Fit.NONE;
    const meets = (/** @type {number} */ digits) =>
      defined.every(({ position, value }) => this.#window(position, digits)?.meets(value));
    if (meets(this.#digits)) return Fit.MATCH;
    return meets(LEAST_DIGITS) ? Fit.FEW_DIGITS : Fit.NONE;
  }

  /** What the formula comes to at a point, if each decimal of so many digits is a rounding. @param {number} position @param {number} digits */
  #window(position, digits) {
    const standsFor = (/** @type {TypedNumber} */ number) =>
      (number.isDecimal && digitsOf(number) >= digits ? windowOf : point)(number);
    return orNull(() => evaluate(this.#expression, standsFor, this.#points[position]));
  }
}
