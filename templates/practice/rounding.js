// Whether an answer that is not right comes from rounding on the way. That earns nothing, and only chooses the feedback.

/** @import { Carried } from "./carry.js" */
/** @import { NumberKey } from "./data.js" */
/** @import { Answer } from "./matching.js" */
/** @import { Rounding } from "./sheet.js" */
import { digitsOf, magnitudeOf } from "./decimal.js";
import { Interval } from "./interval.js";
import { LEAST_DIGITS } from "./matching.js";

const NEAR = 5; // per cent: some mixture of roundings may give an answer that is this near
const PRECISIONS = [2, 3, 4]; // significant digits, or decimal places
const STAGES_ROUNDED = [
  ["parameter", "estimate", "result"],
  ["estimate", "result"],
  ["parameter", "estimate"],
  ["parameter"],
  ["estimate"],
  ["result"],
];

/**
 * "explained" if rounding all the figures of some stages to one precision gives the answer, "near" if other rounding
 * may, and otherwise undefined.
 * @param {Answer} answer
 * @param {NumberKey} key
 * @param {Carried} carried into the step's formula and its complements
 */
export function earlyRounding({ result }, key, carried) {
  const written = result.isRough && result.value.sign ? result.bare(key.digits) : result;
  if (key.isWhole || !written.literal || digitsOf(written.literal) < LEAST_DIGITS) return undefined;
  const [window, { sheet }, [, typed]] = [written.window(), carried, carried.asTyped];

  const complements = (key.complements ?? []).map((formula) => sheet.value(formula, typed) ?? Interval.of(0));
  const rest = complements.reduce((left, complement) => left.plus(complement.negated()), Interval.of(1));
  if (complements.length > 0 && rest.meets(window)) return "explained";
  if (!key.isWorked) return undefined;

  const inside = sheet.insideOf(key.formula) ?? key.formula;
  if (!key.isAbridged && roundings().some((rounding) => sheet.value(inside, typed, rounding)?.meets(window))) {
    return "explained";
  }
  const targets = [Interval.stored(key.right[0]), sheet.value(inside, typed)];
  return targets.some((target) => target && written.value.within(NEAR).meets(target)) ? "near" : undefined;
}

/** Each way to round. Means and deviations may also have one decimal, whatever the other figures have. */
function roundings() {
  const byPlaces = PRECISIONS.map((places) => () => places);
  const byDigits = PRECISIONS.map((digits) => (/** @type {Interval} */ value) => digits - 1 - magnitudeOf(value.high));
  const ways = [];
  for (const stages of STAGES_ROUNDED) {
    for (const hasShortParameters of stages.includes("parameter") ? [false, true] : [false]) {
      for (const placesFor of [...byPlaces, ...byDigits]) {
        for (const cuts of [false, true]) {
          /** @type {Rounding} */
          const rounding = (stage, value) => {
            const places = hasShortParameters && stage === "parameter" ? 1 : placesFor(value);
            const short = stages.includes(stage) ? value.rounded(places, cuts) : value;
            return short.sign ? short : value;
          };
          ways.push(rounding);
        }
      }
    }
  }
  return ways;
}
