// How an answer was read, set as maths, so that a missing bracket shows before it is marked.

/** @import { Decimal } from "./decimal.js" */
/** @import { Expression, TypedNumber } from "./expression.js" */
/** @import { Interval } from "./interval.js" */
import { content } from "./data.js";
import { abs, decimal, magnitudeOf, significant, trimmed } from "./decimal.js";
import { point } from "./interval.js";

const SHOWN_DIGITS = 5;
const SMALLEST_PLAIN = -5;
const LARGEST_PLAIN = 8;

/** @param {string} tag @param {(Node | string)[]} children */
function node(tag, ...children) {
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  element.append(...children);
  return element;
}

/** @param {Node[]} children */
const row = (...children) => node("mrow", ...children);

/** @param {string} text */
function sign(text, form = "infix") {
  const element = node("mo", text);
  element.setAttribute("form", form);
  if (form !== "infix") for (const side of ["lspace", "rspace"]) element.setAttribute(side, "0");
  return element;
}

/** @param {string} text */
function upright(text) {
  const element = node("mi", text);
  element.setAttribute("mathvariant", "normal");
  return element;
}

/** @param {Element} inner */
function fenced(inner) {
  const [open, close] = [sign("(", "prefix"), sign(")", "postfix")];
  const isTall = inner.matches("mfrac, :has(mfrac)");
  for (const bracket of [open, close]) bracket.setAttribute("stretchy", `${isTall}`);
  return row(open, inner, close);
}

/**
 * The pieces of a chain and then its value, if it has one. A line may break between any two.
 * @param {Expression[]} chain
 * @param {Interval} [value]
 */
export function asRead(chain, value) {
  const pieces = chain.flatMap((expression, position) => {
    const [first, ...rest] = piecesOf(expression);
    return [position ? row(sign("="), first) : first, ...rest];
  });
  return [...pieces.flatMap(breakable), ...(value ? resultOf(chain[chain.length - 1], value) : [])];
}

/** "≈ 0.027648" to follow some arithmetic, and nothing to follow a number. @param {Expression} expression @param {Interval} value */
export function resultOf(expression, value) {
  if (expression.kind === "number" && !expression.isPercent) return [];
  const rounded = value.sign ? significant(value.high, SHOWN_DIGITS) : decimal(0);
  const isExact = point(rounded).meets(value);
  return breakable(row(sign(isExact ? "=" : "≈"), valueAs(isExact ? trimmed(rounded) : rounded)));
}

/** A piece as maths of its own, after which a line may break. @param {Node} piece */
function breakable(piece) {
  const math = node("math", piece);
  math.setAttribute("displaystyle", "true");
  return [math, document.createElement("wbr")];
}

/** @param {Decimal} value */
function valueAs(value) {
  const magnitude = value.units === 0n ? 0 : magnitudeOf(value);
  const isPlain = SMALLEST_PLAIN <= magnitude && magnitude <= LARGEST_PLAIN;
  return numeral({ kind: "number", ...value, isDecimal: true, power: isPlain ? undefined : magnitude });
}

/** @param {TypedNumber} literal */
function numeral({ units, exponent, power, isPercent }) {
  const places = (power ?? 0) - exponent - (isPercent ? 2 : 0);
  const digits = `${abs(units)}${"0".repeat(Math.max(0, -places))}`.padStart(places + 1, "0");
  const written = places > 0 ? `${digits.slice(0, -places)}${content.decimalSign}${digits.slice(-places)}` : digits;
  const parts = [node("mn", written)];
  if (units < 0n) parts.unshift(sign("−", "prefix"));
  if (power !== undefined)
    parts.push(sign("×"), node("msup", node("mn", "10"), node("mn", `${power}`.replace("-", "−"))));
  if (isPercent) parts.push(upright("%"));
  return row(...parts);
}

/** The terms of a sum or the factors of a product, each after its sign. @param {Expression} expression @returns {Node[]} */
function piecesOf(expression) {
  if (expression.kind === "sum") {
    return expression.parts.map((term, position) => {
      if (position === 0) return asMaths(term);
      return term.kind === "negative" ? row(sign("−"), asFactor(term.parts[0])) : row(sign("+"), asFactor(term));
    });
  }
  if (expression.kind !== "product") return [asMaths(expression)];
  /** @type {{ alone: Node, among: Node }[]} */
  const factors = [];
  for (const part of expression.parts) {
    const top = part.kind === "divisor" && factors.pop();
    const fraction = top && node("mfrac", top.alone, asMaths(part.parts[0]));
    factors.push(fraction ? { alone: fraction, among: fraction } : { alone: asMaths(part), among: asFactor(part) });
  }
  return factors.map(({ among }, position) => (position ? row(sign("⋅"), among) : among));
}

/** An expression, in brackets if a product would need them. @param {Expression} expression */
function asFactor(expression) {
  const isSigned = expression.kind === "negative" || (expression.kind === "number" && expression.units < 0n);
  return isSigned || expression.kind === "sum" ? fenced(asMaths(expression)) : asMaths(expression);
}

/** An expression, in brackets if a power would need them. @param {Expression} expression */
function asBase(expression) {
  const isPlain =
    expression.kind === "number" && expression.units >= 0n && expression.power === undefined && !expression.isPercent;
  return isPlain || ["pi", "unknown"].includes(expression.kind) ? asMaths(expression) : fenced(asMaths(expression));
}

/** @param {Expression} expression @returns {Element} */
function asMaths(expression) {
  switch (expression.kind) {
    case "number":
      return numeral(expression);
    case "pi":
      return upright("π");
    case "e":
      return upright("e");
    case "unknown":
      return node("mi", expression.letter);
    case "sum":
    case "product":
      return row(...piecesOf(expression));
    case "fraction":
    case "repeating":
      return node("mfrac", ...expression.parts.map(asMaths));
    case "power":
      return node("msup", asBase(expression.parts[0]), asMaths(expression.parts[1]));
    case "negative":
      return row(sign("−", "prefix"), asFactor(expression.parts[0]));
    case "percent":
      return row(fenced(asMaths(expression.parts[0])), upright("%"));
    case "sqrt":
      return node("msqrt", asMaths(expression.parts[0]));
    case "phi":
      return row(upright("Φ"), fenced(asMaths(expression.parts[0])));
    case "logten":
    case "logtwo": {
      const base = node("mn", expression.kind === "logten" ? "10" : "2");
      return row(node("msub", node("mi", "log"), base), fenced(asMaths(expression.parts[0])));
    }
    default:
      return row(node("mi", expression.kind), fenced(asMaths(expression.parts[0])));
  }
}
