// The tree of some typed arithmetic, and its value.

/** @import { Decimal } from "./decimal.js" */
import { asFloat } from "./decimal.js";
import { Interval } from "./interval.js";

/**
 * A number as it was written, so that 0.50 is not 0.5. One that `isDecimal` may be a rounded figure.
 * @typedef {Decimal & { kind: "number", isDecimal: boolean, power?: number, isPercent?: boolean }} Literal
 */
/**
 * @typedef {Literal
 *   | { kind: "pi" }
 *   | { kind: "e" }
 *   | { kind: "unknown", letter: string }
 *   | { kind: "sum" | "product", parts: Expression[] }
 *   | { kind: "fraction" | "power", parts: [Expression, Expression] }
 *   | { kind: "negative" | "divisor" | "percent" | Call, parts: [Expression] }} Expression
 */
/** @typedef {"sqrt" | "exp" | "phi" | "ln" | "logten" | "logtwo"} Call */
/** @typedef {{ top: number, bottom: number }} Fraction not reduced */

const PI = Interval.stored("314159265358979323846264338327950288419716939937510582097494e-59~");
const FARTHEST_Z = 8;
const TERMS_OF_PHI = 200; // beyond which, that far out, the terms are lost in the rounding

/**
 * @param {Expression} expression
 * @param {(literal: Literal) => Interval} standsFor
 * @param {Record<string, Interval>} [at] the value of each unknown
 * @returns {Interval}
 */
export function evaluate(expression, standsFor, at = {}) {
  if (expression.kind === "number") return standsFor(expression);
  if (expression.kind === "unknown") return at[expression.letter];
  if (expression.kind === "pi") return PI;
  if (expression.kind === "e") return Interval.of(1).exp();
  const values = expression.parts.map((part) => evaluate(part, standsFor, at));
  const [first, second] = values;
  switch (expression.kind) {
    case "sum":
      return values.reduce((a, b) => a.plus(b));
    case "product":
      return values.reduce((a, b) => a.times(b));
    case "fraction":
      return first.over(second);
    case "power":
      return first.power(second);
    case "negative":
      return first.negated();
    case "divisor":
      return Interval.of(1).over(first);
    case "percent":
      return first.times(Interval.of(1, -2));
    case "phi":
      return new Interval(phi(first.low).low, phi(first.high).high);
    case "logten":
      return first.ln().over(Interval.of(10).ln());
    case "logtwo":
      return first.ln().over(Interval.of(2).ln());
    default:
      return first[expression.kind]();
  }
}

/** The normal distribution: Φ(z) = 1/2 + φ(z)(z + z³/3 + z⁵/(3·5) + …). @param {Decimal} at */
function phi(at) {
  if (Math.abs(asFloat(at)) > FARTHEST_Z) throw new RangeError("too far out in the tail");
  const z = new Interval(at);
  const square = z.times(z);
  let [term, sum] = [z, z];
  for (let n = 1; n < TERMS_OF_PHI; n++) {
    term = term.times(square).over(Interval.of(2 * n + 1));
    sum = sum.plus(term);
  }
  const density = square
    .over(Interval.of(-2))
    .exp()
    .over(PI.times(Interval.of(2)).sqrt());
  return Interval.of(5, -1).plus(density.times(sum));
}

/** @param {Expression} expression @returns {Literal[]} */
export function literalsOf(expression) {
  if (expression.kind === "number") return [expression];
  return "parts" in expression ? expression.parts.flatMap(literalsOf) : [];
}

/** Each such as 3/9 or (2+1)/(9+3), wherever it stands. @param {Expression} expression @returns {Fraction[]} */
export function fractionsOf(expression) {
  if (!("parts" in expression)) return [];
  const own = pairsOf(expression)
    .filter((pair) => !pair.some(isRounded))
    .map(([top, bottom]) => ({ top: plainValue(top), bottom: plainValue(bottom) }))
    .filter(({ top, bottom }) => Number.isFinite(top / bottom));
  return [...own, ...expression.parts.flatMap(fractionsOf)];
}

/** What stands above and below each of its own lines. @param {Expression} expression @returns {Expression[][]} */
function pairsOf(expression) {
  if (expression.kind === "fraction") return [expression.parts];
  if (expression.kind !== "product") return [];
  return expression.parts.flatMap((part, at, all) => (part.kind === "divisor" ? [[all[at - 1], part.parts[0]]] : []));
}

/** 0.0141/0.0415 holds no count, while 2.5/10.5 may. @param {Expression} part */
const isRounded = (part) => part.kind === "number" && part.isDecimal && part.exponent !== -1;

/** Of short numbers that are added and multiplied; otherwise NaN. @param {Expression} expression @returns {number} */
function plainValue(expression) {
  switch (expression.kind) {
    case "number":
      return Math.abs(expression.exponent) <= 3 ? asFloat(expression) : Number.NaN;
    case "sum":
      return expression.parts.map(plainValue).reduce((a, b) => a + b);
    case "product":
      return expression.parts.map(plainValue).reduce((a, b) => a * b);
    case "negative":
      return -plainValue(expression.parts[0]);
    default:
      return Number.NaN;
  }
}
