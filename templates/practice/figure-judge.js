// The verdict on a typed figure. It is looked up among the values that were worked out when the page was written.

/** @import { CountedFraction, NumberKey, Html, RightFigure } from "./data.js" */
/** @import { Fraction } from "./expression.js" */
/** @import { Answer, Precision } from "./matching.js" */
/** @import { Spelling } from "./spelling.js" */
import { AllowedNumbers } from "./allowed-numbers.js";
import { meansOneThing, readAnswer } from "./figures.js";
import { Interval } from "./interval.js";
import { Fit } from "./matching.js";

/**
 * @typedef {object} Verdict
 * @property {"right" | "close" | "wrong" | "unread"} kind
 * @property {string} cause the key of the phrase that explains the verdict; empty if the feedback says it all
 * @property {Html} [feedback] on the mistake
 * @property {string[]} [mistakes] each of which gives the answer
 */

const ROUNDING_MARGIN = 5; // per cent: an answer this near the key may have been rounded too soon

/** @param {string} typed @param {NumberKey} key @param {Spelling} spelling @returns {Verdict} */
export function judgeFigure(typed, key, spelling) {
  if (!typed.trim()) return { kind: "unread", cause: "blank" };
  const read = (/** @type {string} */ text) => readAnswer(text, key, spelling);
  const isRight = (/** @type {Answer} */ answer) => fitOf(answer, key) === Fit.MATCH;
  const [answer, ...others] = read(typed);
  if (!answer) return { kind: "unread", cause: "unreadable" };
  if (isRight(answer)) return { kind: "right", cause: "right" };
  if (others.some(isRight)) {
    return meansOneThing(typed, spelling) ? { kind: "right", cause: "right" } : { kind: "unread", cause: "ambiguous" };
  }
  if ([answer, ...others].some((reading) => fitOf(reading, key, { trusting: true }) === Fit.MATCH)) {
    return { kind: "unread", cause: "unjudged" };
  }
  if (fitOf(answer, key) === Fit.FEW_DIGITS) return { kind: "close", cause: "few_digits" };
  if (key.isShare && mayLackPercentSign(answer) && read(`${typed}%`).slice(0, 1).some(isRight)) {
    return { kind: "close", cause: "percent" };
  }
  if (answer.working && isRight(answer.working)) return { kind: "wrong", cause: "slip", mistakes: ["arithmetic-slip"] };
  const diagnosed = diagnosis(answer, key);
  if (!mayBeRounded(answer, key)) return diagnosed ?? { kind: "wrong", cause: "wrong" };
  return { kind: "close", cause: diagnosed ? "rounding_or" : "rounding", feedback: diagnosed?.feedback };
}

/**
 * The best fit to a right value. `trusting` takes any decimals for the problem's own, where those are not listed.
 * @param {Answer} answer
 * @param {NumberKey} key
 */
function fitOf(answer, { right, digits, zeroRounds, isSigned }, { trusting = false } = {}) {
  const fit = (/** @type {RightFigure} */ { value, figures, byProducts = [] }) => {
    /** @type {Precision["usesAllowedNumbers"]} */
    const usesAllowedNumbers = (side) => (figures ? new AllowedNumbers(figures, byProducts).include(side) : trusting);
    return answer.fit(Interval.stored(value), { digits, zeroRounds, isSigned, usesAllowedNumbers });
  };
  return Math.max(...right.map(fit));
}

/** Whether an answer may lack only its %. A plain 1 is a guess or a certainty sooner than it is 1%. @param {Answer} answer */
function mayLackPercentSign({ result }) {
  return result.literal !== null && result.value.sign > 0 && !result.value.meets(Interval.of(1));
}

/** The verdict that names a wrong answer's mistake. @param {Answer} answer @param {NumberKey} key @returns {Verdict | undefined} */
function diagnosis(answer, { mistakes, counted }) {
  /** @type {Precision} */
  const evidence = { isStrict: true, usesAllowedNumbers: (side) => !side.isCoarse };
  const named = mistakes.find(([value]) => answer.fit(Interval.stored(value), evidence) === Fit.MATCH);
  const [working] = answer.sides;
  const shown = working.expression.kind === "sum" ? [] : working.fractions; // 79 1/9 shows no count
  const miscounted = miscount(shown, counted);
  // 3/9 shows a count of 3, although another mistake gives a third.
  const showsCounts = shown.length > 1 || shown.some(isUnreduced);
  if (miscounted && (showsCounts || !named)) {
    return { kind: "wrong", cause: "", feedback: miscounted.feedback, mistakes: ["miscount"] };
  }
  if (!named) return undefined;
  const [, names, feedback] = named;
  return { kind: "wrong", cause: names.length > 1 ? "" : "likely", feedback, mistakes: names };
}

/**
 * The count that is off by one, if every other fraction that is shown is as it should be.
 * @param {Fraction[]} shown
 * @param {CountedFraction[]} counted
 */
function miscount(shown, counted) {
  const gap = (/** @type {Fraction} */ a, /** @type {Fraction} */ b) =>
    Math.abs(a.top - b.top) + Math.abs(a.bottom - b.bottom);
  const notShown = counted.map(([top, bottom, feedback]) => ({ top, bottom, feedback }));
  /** @type {Fraction[]} */
  const unexpected = [];
  for (const fraction of shown) {
    const position = notShown.findIndex((count) => gap(count, fraction) === 0);
    if (position >= 0) notShown.splice(position, 1);
    else unexpected.push(fraction);
  }
  if (unexpected.length !== 1 || unexpected[0].top > unexpected[0].bottom) return undefined;
  return notShown.find((count) => gap(count, unexpected[0]) === 1);
}

/** By Euclid's algorithm. @param {Fraction} fraction @returns {boolean} */
function isUnreduced({ top, bottom }) {
  return top === 0 ? bottom !== 1 : isUnreduced({ top: bottom % top, bottom: top });
}

/** Whether rounding on the way may have given the answer. @param {Answer} answer @param {NumberKey} key */
function mayBeRounded({ result }, { right, isWorked }) {
  const hasDecimals = result.literals.some((literal) => literal.isDecimal);
  return isWorked && hasDecimals && result.value.within(ROUNDING_MARGIN).meets(Interval.stored(right[0].value));
}
