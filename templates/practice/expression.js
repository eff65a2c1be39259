// The tree of some typed arithmetic, and its value.

/** @import { Decimal } from "./decimal.js" */
import { asFloat } from "./decimal.js";
import { Interval, point } from "./interval.js";

/**
 * A number as it was written, so that 0.50 is not 0.5. One that `isDecimal` may be a rounded figure.
 * @typedef {Decimal & { kind: "number", isDecimal: boolean, power?: number, isPercent?: boolean }} TypedNumber
 */
/**
 * @typedef {TypedNumber
 *   | { kind: "pi" }
 *   | { kind: "e" }
 *   | { kind: "unknown", letter: string }
 *   | { kind: "sum" | "product", parts: Expression[] }
 *   | { kind: "fraction" | "repeating" | "power", parts: [Expression, Expression] }
 *   | { kind: "negative" | "divisor" | "percent" | Call, parts: [Expression] }} Expression
 */
/** @typedef {"sqrt" | "exp" | "phi" | "ln" | "logten" | "logtwo"} Call */
/** @typedef {Extract<Expression, { parts: unknown }>["kind"]} Operation */
/** @typedef {{ top: number, bottom: number }} Fraction as it was typed, and not reduced */

export const PI = Interval.stored("314159265358979323846264338327950288419716939937510582097494e-59~");
const FARTHEST_Z = 8;
const NARROW_DIGITS = 45; // an interval whose ends agree in so many needs Φ's series only once
const NEGLIGIBLE = 1e-62; // a term of Φ's series that is this small beside their sum is lost in the rounding

/**
 * The interval that an expression comes to, given what each typed number stands for.
 * @param {Expression} expression
 * @param {(literal: TypedNumber) => Interval} standsFor
 * @param {Record<string, Interval>} [unknowns] the value of each unknown
 * @returns {Interval}
 */
export function evaluate(expression, standsFor, unknowns = {}) {
  if (expression.kind === "number") return standsFor(expression);
  if (expression.kind === "unknown") return unknowns[expression.letter];
  if (expression.kind === "pi") return PI;
  if (expression.kind === "e") return Interval.of(1).exp();
  const values = expression.parts.map((part) => evaluate(part, standsFor, unknowns));
  return operate(expression.kind, values);
}

/** The result of an operation, such as a sum. @param {Operation} operation @param {Interval[]} values */
export function operate(operation, values) {
  const [first, second] = values;
  switch (operation) {
    case "sum":
      return values.reduce((a, b) => a.plus(b));
    case "product":
      return values.reduce((a, b) => a.times(b));
    case "fraction":
    case "repeating":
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
      return first.isNarrow(NARROW_DIGITS) ? phi(first) : phi(point(first.low)).hull(phi(point(first.high)));
    case "logten":
      return first.ln().over(Interval.of(10).ln());
    case "logtwo":
      return first.ln().over(Interval.of(2).ln());
    default:
      return first[operation]();
  }
}

/** The normal distribution: Φ(z) = 1/2 + φ(z)(z + z³/3 + z⁵/(3·5) + …). @param {Interval} z */
function phi(z) {
  if (Math.abs(asFloat(z.low)) > FARTHEST_Z) throw new RangeError("too far out in the tail");
  const square = z.times(z);
  let [term, sum] = [z, z];
  for (let n = 1; Math.abs(asFloat(term.high)) > NEGLIGIBLE * Math.abs(asFloat(sum.high)); n++) {
    term = term.times(square).over(Interval.of(2 * n + 1));
    sum = sum.plus(term);
  }
  const density = square
    .over(Interval.of(-2))
    .exp()
    .over(PI.times(Interval.of(2)).sqrt());
  return Interval.of(5, -1).plus(density.times(sum));
}

/** @param {Expression} expression @returns {TypedNumber[]} */
export function literalsOf(expression) {
  if (expression.kind === "number") return [expression];
  return "parts" in expression ? expression.parts.flatMap(literalsOf) : [];
}

/** Each fraction of counts, such as 3/9 or (2+1)/(9+3), at any depth. @param {Expression} expression @returns {Fraction[]} */
export function fractionsOf(expression) {
  if (!("parts" in expression)) return [];
  const outermost = pairsOf(expression)
    .filter((pair) => !pair.some(isRounded))
    .map(([top, bottom]) => ({ top: plainValue(top), bottom: plainValue(bottom) }))
    .filter(({ top, bottom }) => Number.isFinite(top / bottom));
  return [...outermost, ...expression.parts.flatMap(fractionsOf)];
}

/** The numerator and denominator of each division at the top level. @param {Expression} expression @returns {Expression[][]} */
function pairsOf(expression) {
  if (expression.kind === "fraction") return [expression.parts];
  if (expression.kind !== "product") return [];
  return expression.parts.flatMap((part, position, all) =>
    part.kind === "divisor" ? [[all[position - 1], part.parts[0]]] : [],
  );
}

/** 0.0141/0.0415 holds no count, while 2.5/10.5 may. @param {Expression} part */
const isRounded = (part) => part.kind === "number" && part.isDecimal && part.exponent !== -1;

/** The value of short numbers that are added and multiplied; otherwise NaN. @param {Expression} expression @returns {number} */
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
