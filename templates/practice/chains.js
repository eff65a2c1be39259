// Cuts a respelled answer into the sides of its chain, a = b = c, as nbexplain/answers/chains.py does.

/** @import { Match, Spelling } from "./spelling.js" */
import { decimal } from "./decimal.js";
import { evaluate } from "./expression.js";
import { orNull, Parser } from "./grammar.js";
import { Interval, point } from "./interval.js";
import { LONGEST_ANSWER } from "./spelling.js";

const WITHIN_A_TENTH = new Interval(decimal(9, -1), decimal(11, -1));
const MOST_RUNNING_SIDES = 20;

/** @param {string} text */
export const sidesOf = (text) =>
  text
    .split("=")
    .map((side) => side.trim())
    .filter(Boolean);

/**
 * The sides that are arithmetic, provided that what comes before them only names the answer.
 * That is one chain or none. A running chain gives three, of which the last is as it was typed.
 * @param {string} text
 * @param {Spelling} spelling
 */
export function chainsIn(text, spelling) {
  const sides = sidesOf(text);
  if (sides.length <= 1) return sides.length > 0 ? [sides] : [];
  const start = sides.findLastIndex((side) => !isArithmetic(side)) + 1;
  const [name, chain] = [sides.slice(0, start).join("="), sides.slice(start)];
  if (chain.length === 0 || (name && !isName(name, spelling))) return [];
  return [...runningChains(chain, spelling), chain];
}

/** @param {string} side */
const isArithmetic = (side) => orNull(() => new Parser(side).side()) !== null;

/** @param {string} text */
const exactValue = (text) => orNull(() => evaluate(new Parser(text).side(), point));

/** Whether the text is like P(Sunny | Yes), σ² or 1 - p. @param {string} text @param {Spelling} spelling */
function isName(text, spelling) {
  let name = spelling.replace("ODDS_SYMBOL", "odds", text);
  name = spelling.replace("ARTICLE_LIKE_A_HEDGE", "", name);
  name = spelling.replace("ARGUMENTS", "", name);
  if (spelling.has("BOUND_OR_DOUBT", name)) return false;
  return name.split("=").every((side) => isWording(side, spelling) || isFormula(side, spelling));
}

/** @param {string} side @param {Spelling} spelling */
const isWording = (side, spelling) => spelling.has("STARTS_WITH_A_WORD", side) && !spelling.has("FREE_DECIMAL", side);

/** Whether a side has symbols, and would be arithmetic with numbers in their place. @param {string} side @param {Spelling} spelling */
function isFormula(side, spelling) {
  /** @param {Match} match */
  const asNumber = ({ groups: [symbol], before }) => {
    if (spelling.has("FUNCTION", symbol)) return symbol;
    return before.endsWith(" ") ? "1" : "(1)"; // only a letter that touches its neighbour multiplies it
  };
  const arithmetic = spelling.replace("SYMBOL", asNumber, side);
  return arithmetic !== side && isArithmetic(arithmetic);
}

/**
 * For a running chain, such as 2/9·4/9 = 0.099·9/14 = 0.063: the chain with its whole working in one side, and its
 * last leg alone. Otherwise nothing.
 * @param {string[]} sides
 * @param {Spelling} spelling
 */
function runningChains(sides, spelling) {
  if (sides.length > MOST_RUNNING_SIDES) return [];
  let [working, lastLeg] = [sides[0], 0];
  for (let position = 1; position < sides.length; position++) {
    const figure = earlierResult(sides[position - 1], sides[position], spelling);
    if (!figure) continue;
    const after = sides[position].slice(figure.before.length + figure.groups[0].length);
    working = `${figure.before}(${working})${after}`;
    lastLeg = position;
  }
  if (lastLeg === 0 || working.length > LONGEST_ANSWER) return [];
  return [[working, ...sides.slice(lastLeg + 1)], sides.slice(lastLeg)];
}

/**
 * The figure in a side that is the value of the earlier side, if the side itself comes to something else.
 * @param {string} earlierSide
 * @param {string} side
 * @param {Spelling} spelling
 */
function earlierResult(earlierSide, side, spelling) {
  if (!spelling.has("OPERATION", side)) return undefined;
  const [result, sideValue] = [exactValue(earlierSide), exactValue(side)];
  if (!result || !sideValue || sideValue.times(WITHIN_A_TENTH).meets(result)) return undefined;
  return [...spelling.findAll("FRACTION", side), ...spelling.findAll("NUMBER", side)].find(({ groups: [figure] }) => {
    const value = figure === side ? null : exactValue(figure);
    const isRounded = /[.,]/.test(figure);
    return value && (isRounded ? value.times(WITHIN_A_TENTH) : value).meets(result);
  });
}
