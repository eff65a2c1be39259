// The verdict on a formula in unknowns, by its values at the stored points.
// These are the rules of nbexplain/marking/formula_judge.py, and the tests put the same answers through both.

/** @import { ExpectedFormula, Values } from "./data.js" */
/** @import { Expression, Literal } from "./expression.js" */
/** @import { Verdict } from "./judge.js" */
/** @import { Words } from "./spelling.js" */
import { decimal, digitsOf } from "./decimal.js";
import { evaluate } from "./expression.js";
import { Interval } from "./interval.js";
import { formulasIn } from "./lettering.js";
import { Fit, point, windowOf } from "./matching.js";
import { orNull, unlessFirstFails } from "./reading.js";

const LEAST_DIGITS = 2; // a shorter decimal is taken as exact
const A_TENTH = new Interval(decimal(-1, -1), decimal(1, -1));

/** @param {string} typed @param {ExpectedFormula} expected @param {Words} words @returns {Verdict} */
export function judgeFormula(typed, expected, words) {
  if (!typed.trim()) return { kind: "unread", cause: "blank" };
  const points = pointsOf(expected);
  const parsed = formulasIn(typed, expected, words);
  const [chain, ...others] = unlessFirstFails(parsed, (expressions) =>
    expressions.map((expression) => new Formula(expression, points, expected.digits)),
  );
  if (!chain) return { kind: "unread", cause: parsed[0] ? "no_value" : "unreadable_formula" };

  const fit = (/** @type {Formula[]} */ sides, /** @type {Values} */ values) =>
    Math.min(...sides.map((side) => side.fit(values)));
  const isRight = (/** @type {Formula[]} */ sides) => expected.right.some((values) => fit(sides, values) === Fit.MATCH);
  if (isRight(chain)) return { kind: "right", cause: "right" };
  if (others.some(isRight)) return { kind: "unread", cause: "ambiguous" };
  if (fit(chain, expected.right[0]) === Fit.FEW_DIGITS) return { kind: "close", cause: "few_digits" };
  if (isRight(chain.slice(0, 1))) return { kind: "wrong", cause: "slip", mistakes: ["arithmetic-slip"] };
  const named = expected.mistakes.find(([values]) => fit(chain, values) === Fit.MATCH);
  if (!named) return { kind: "wrong", cause: "wrong_formula" };
  const [, names, feedback] = named;
  return { kind: "wrong", cause: names.length > 1 ? "" : "likely", feedback, mistakes: names };
}

/** @param {ExpectedFormula} expected */
function pointsOf({ unknowns, points }) {
  const fraction = (/** @type {string} */ text) => {
    const [top, bottom = "1"] = text.split("/");
    return Interval.of(BigInt(top)).over(Interval.of(BigInt(bottom)));
  };
  return points.map((values) => Object.fromEntries(unknowns.map(([letter], at) => [letter, fraction(values[at])])));
}

/** One member of a chain. It throws a RangeError if the page cannot find its value at some point. */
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
    this.#values = points.map((at) => evaluate(expression, point, at));
  }

  /** Its decimals may be roundings, so long as it then stays within a tenth of the values' size. @param {Values} stored */
  fit(stored) {
    const known = stored.flatMap((figure, at) => (figure ? [{ at, value: Interval.stored(figure) }] : []));
    if (known.length < Math.floor(stored.length / 2)) return Fit.NONE;
    const room = known.map(({ value }) => value.times(A_TENTH)).reduce((a, b) => a.hull(b));
    if (!known.every(({ at, value }) => this.#values[at].plus(value.negated()).meets(room))) return Fit.NONE;
    const meets = (/** @type {number} */ digits) =>
      known.every(({ at, value }) => this.#window(at, digits)?.meets(value));
    if (meets(this.#digits)) return Fit.MATCH;
    return meets(LEAST_DIGITS) ? Fit.FEW_DIGITS : Fit.NONE;
  }

  /** What it comes to at a point, if each decimal of so many digits is a rounding. @param {number} at @param {number} digits */
  #window(at, digits) {
    const standsFor = (/** @type {Literal} */ one) =>
      (one.isDecimal && digitsOf(one) >= digits ? windowOf : point)(one);
    return orNull(() => evaluate(this.#expression, standsFor, this.#points[at]));
  }
}
