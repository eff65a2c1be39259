// The verdict on a typed figure. It is looked up among the values that were worked out when the page was written.

/** @import { Counted, ExpectedNumber, Html, Right } from "./data.js" */
/** @import { Fraction } from "./expression.js" */
/** @import { Answer, Precision } from "./matching.js" */
/** @import { Words } from "./spelling.js" */
import { Grounds } from "./grounds.js";
import { Interval } from "./interval.js";
import { Fit } from "./matching.js";
import { readings } from "./reading.js";

/**
 * @typedef {object} Verdict
 * @property {"right" | "close" | "wrong" | "unread"} kind
 * @property {string} cause the key of the phrase that tells it, unless the feedback says it all
 * @property {Html} [feedback] on the mistake
 * @property {string[]} [mistakes] each of which gives the answer
 */

const NEAR = 5; // per cent

/** @param {string} typed @param {ExpectedNumber} expected @param {Words} words @returns {Verdict} */
export function judge(typed, expected, words) {
  if (!typed.trim()) return { kind: "unread", cause: "blank" };
  const read = (/** @type {string} */ text) => readings(text, expected, words);
  const isRight = (/** @type {Answer} */ answer) => fitOf(answer, expected) === Fit.MATCH;
  const [answer, ...others] = read(typed);
  if (!answer) return { kind: "unread", cause: "unreadable" };
  if (isRight(answer)) return { kind: "right", cause: "right" };
  if (others.some(isRight)) {
    // Whoever writes a % is not hedging, whatever it is taken to apply to.
    return typed.includes("%") ? { kind: "right", cause: "right" } : { kind: "unread", cause: "ambiguous" };
  }
  if ([answer, ...others].some((one) => fitOf(one, expected, { trusting: true }) === Fit.MATCH)) {
    return { kind: "unread", cause: "unjudged" };
  }
  if (fitOf(answer, expected) === Fit.FEW_DIGITS) return { kind: "close", cause: "few_digits" };
  if (expected.isShare && isBare(answer) && read(`${typed}%`).slice(0, 1).some(isRight)) {
    return { kind: "close", cause: "percent" };
  }
  if (answer.working && isRight(answer.working)) return { kind: "wrong", cause: "slip", mistakes: ["arithmetic-slip"] };
  const found = diagnosis(answer, expected);
  if (!mayBeRounded(answer, expected)) return found ?? { kind: "wrong", cause: "wrong" };
  return { kind: "close", cause: found ? "rounding_or" : "rounding", feedback: found?.feedback };
}

/**
 * The best fit to a right value. `trusting` takes any decimals for the problem's own, where those are not listed.
 * @param {Answer} answer
 * @param {ExpectedNumber} expected
 */
function fitOf(answer, { right, digits, zeroRounds, isSigned }, { trusting = false } = {}) {
  const fit = (/** @type {Right} */ { value, figures, byProducts = [] }) => {
    /** @type {Precision["isGrounded"]} */
    const isGrounded = (side) => (figures ? new Grounds(figures, byProducts).hold(side) : trusting);
    return answer.fit(Interval.stored(value), { digits, zeroRounds, isSigned, isGrounded });
  };
  return Math.max(...right.map(fit));
}

/** A plain number that is not 1, which is a guess or a certainty sooner than it is 1%. @param {Answer} answer */
function isBare({ result }) {
  return result.literal !== null && result.value.sign > 0 && !result.value.meets(Interval.of(1));
}

/** @param {Answer} answer @param {ExpectedNumber} expected @returns {Verdict | undefined} */
function diagnosis(answer, { mistakes, counted }) {
  /** @type {Precision} */
  const evidence = { isStrict: true, isGrounded: (side) => !side.isCoarse };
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
 * @param {Counted[]} counted
 */
function miscount(shown, counted) {
  const gap = (/** @type {Fraction} */ a, /** @type {Fraction} */ b) =>
    Math.abs(a.top - b.top) + Math.abs(a.bottom - b.bottom);
  const unmet = counted.map(([top, bottom, feedback]) => ({ top, bottom, feedback }));
  /** @type {Fraction[]} */
  const astray = [];
  for (const fraction of shown) {
    const at = unmet.findIndex((one) => gap(one, fraction) === 0);
    if (at >= 0) unmet.splice(at, 1);
    else astray.push(fraction);
  }
  if (astray.length !== 1 || astray[0].top > astray[0].bottom) return undefined;
  return unmet.find((one) => gap(one, astray[0]) === 1);
}

/** @param {Fraction} fraction @returns {boolean} */
function isUnreduced({ top, bottom }) {
  return top === 0 ? bottom !== 1 : isUnreduced({ top: bottom % top, bottom: top });
}

/** Whether rounding on the way may have given it. @param {Answer} answer @param {ExpectedNumber} expected */
function mayBeRounded({ result }, { right, isWorked }) {
  const hasDecimals = result.literals.some((literal) => literal.isDecimal);
  return isWorked && hasDecimals && result.value.within(NEAR).meets(Interval.stored(right[0].value));
}
