// What a student types for a figure: a chain a = b ≈ c, perhaps after its symbol, which may read in several ways.

/** @import { Expression } from "./expression.js" */
/** @import { Sort, Words } from "./spelling.js" */
import { Parser } from "./grammar.js";
import { Answer, Side } from "./matching.js";
import { spellings } from "./spelling.js";

export const LONGEST = 1000; // characters
const DATE =
  /^(?:\d{4}([-/])\d\d?\1\d\d?([ T].*)?|\d\d?([-/])\d\d?\3(19|20)\d\d( .*)?|[0-3]?\d([-/])[0-3]?\d\6[2-9]\d)$/;
// Such as p(clima = soleado | si) or σ^(2). The letter e is a number, and "o" offers a second answer.
const SYMBOL = String.raw`(?![eo])\p{L}(?:_\p{L}+)?(?:\^\(?2\)?|\([^()]*\))?`;
const BARE_LOG = /log(?!ten|two)/g;
const LOGARITHMS = ["log", "logten", "logtwo"]; // what it may mean, the natural one first
const NAME = new RegExp(`^${SYMBOL}(?: ?[*/] ?${SYMBOL})* ?=`, "u");

/**
 * Each reading that has a value, the likeliest first; none if the answer is unreadable.
 * A bare "log" is the natural logarithm, unless the result after it is that of base 10 or 2.
 * @param {string} typed
 * @param {Sort} sort
 * @param {Words} words
 * @returns {Answer[]}
 */
export function readings(typed, sort, words) {
  if (typed.length > LONGEST || DATE.test(typed.trim())) return [];
  const texts = spellings(typed, sort, words).map((text) => text.replace(NAME, ""));
  const readWith = (/** @type {string} */ log) => {
    const chains = texts.flatMap((text) => chainsIn(text.replace(BARE_LOG, log)));
    return unlessFirstFails(chains, (chain) => {
      const answer = new Answer(chain.map((expression) => new Side(expression, { isExact: sort.isWhole })));
      return answer.mayBeRunning ? null : answer;
    });
  };
  const inEachBase = /log/i.test(typed) ? LOGARITHMS.map(readWith) : [];
  return inEachBase.find(([likeliest]) => likeliest?.isConsistent) ?? readWith("log");
}

/**
 * What can be made of each chain. If the likeliest fails here, the marker may still read it, by a rule that the page lacks.
 * @template T
 * @param {(Expression[] | null)[]} chains
 * @param {(chain: Expression[]) => T | null} make
 */
export function unlessFirstFails(chains, make) {
  const found = chains.map((chain) => chain && orNull(() => make(chain)));
  return found[0] ? found.filter((one) => one !== null) : [];
}

/** Each way to parse one spelling, with null for a way that fails. @param {string} text @param {string[]} unknowns */
export function chainsIn(text, unknowns = []) {
  const sides = text
    .split("=")
    .map((side) => side.trim())
    .filter(Boolean);
  const lastPercent = unknowns.length > 0 ? -1 : sides.findLastIndex((side) => side.endsWith("%"));
  /** @param {string[]} choices @param {Set<string>} doubts */
  const parsed = (choices, doubts = new Set()) =>
    orNull(() =>
      sides.map((side, at) =>
        new Parser(side, choices, doubts, unknowns).side({ beforePercent: at < lastPercent && !side.includes("%") }),
      ),
    );
  /** @type {Set<string>} */
  const doubts = new Set();
  const first = parsed([], doubts);
  if (!first?.length) return [null];
  const each = [...doubts].sort();
  const pairs = each.flatMap((doubt, at) => each.slice(at + 1).map((other) => [doubt, other]));
  return [first, ...[...each.map((doubt) => [doubt]), ...pairs].map((choices) => parsed(choices))];
}

/** Null for what is no arithmetic, or has no value. @template T @param {() => T} attempt */
export function orNull(attempt) {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return null;
    throw error;
  }
}
