// What a student types for a figure: a chain a = b ≈ c, perhaps after its symbol, which may read in several ways.

/** @import { Sort, Words } from "./spelling.js" */
import { Parser } from "./grammar.js";
import { Answer, Side } from "./matching.js";
import { spellings } from "./spelling.js";

const LONGEST = 1000; // characters
const DATE =
  /^(?:\d{4}([-/])\d\d?\1\d\d?([ T].*)?|\d\d?([-/])\d\d?\3(19|20)\d\d( .*)?|[0-3]?\d([-/])[0-3]?\d\6[2-9]\d)$/;
// Such as p(clima = soleado | si) or σ^(2). The letter e is a number, and "o" offers a second answer.
const SYMBOL = String.raw`(?![eo])\p{L}(?:_\p{L}+)?(?:\^\(?2\)?|\([^()]*\))?`;
const NAME = new RegExp(`^${SYMBOL}(?: ?[*/] ?${SYMBOL})* ?=`, "u");

/**
 * Each reading that has a value, the likeliest first; none if the answer is unreadable.
 * @param {string} typed
 * @param {Sort} sort
 * @param {Words} words
 * @returns {Answer[]}
 */
export function readings(typed, sort, words) {
  if (typed.length > LONGEST || DATE.test(typed.trim())) return [];
  const found = spellings(typed, sort, words).flatMap((text) => readingsOfSpelling(text, sort));
  // If the likeliest has no value here, the marker may still find one, by a rule that the page lacks.
  return found[0] ? found.filter((answer) => answer !== null) : [];
}

/** @param {string} text @param {Sort} sort @returns {(Answer | null)[]} */
function readingsOfSpelling(text, sort) {
  const sides = text.replace(NAME, "").split("=");
  const filled = sides.map((side) => side.trim()).filter(Boolean);
  /** @type {Set<string>} */
  const doubts = new Set();
  const first = read(filled, sort, [], doubts);
  if (!first) return [null];
  const each = [...doubts].sort();
  const pairs = each.flatMap((doubt, at) => each.slice(at + 1).map((other) => [doubt, other]));
  const ways = [...each.map((doubt) => [doubt]), ...pairs];
  return [first, ...ways.map((choices) => read(filled, sort, choices, new Set()))];
}

/** @param {string[]} sides @param {Sort} sort @param {string[]} choices @param {Set<string>} doubts */
function read(sides, sort, choices, doubts) {
  const lastPercent = sides.findLastIndex((side) => side.endsWith("%"));
  try {
    const parsed = sides.map((side, at) =>
      new Parser(side, choices, doubts).side({ beforePercent: at < lastPercent && !side.includes("%") }),
    );
    const answer = new Answer(parsed.map((expression) => new Side(expression, { isExact: sort.isWhole })));
    return sides.length > 0 && !answer.mayBeRunning ? answer : null;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return null;
    throw error;
  }
}
