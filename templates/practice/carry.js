// The figures that the page has accepted, and what a later formula comes to when they are used.
// These are the rules of nbexplain/marking/carry.py for correct figures, and the tests put whole scripts through both.

/** @import { Formula, NumberKey } from "./data.js" */
/** @import { Answer, Side } from "./matching.js" */
/** @import { Sheet, Values } from "./sheet.js" */
import { digitsOf } from "./decimal.js";
import { Interval, ONE_VALUE_DIGITS } from "./interval.js";

const LONG_RESULT_DIGITS = 4; // a result with so many may stand for a value that is not quite the key
const MOST_COMBINATIONS = 256;
const MOST_RANGES = 12;

/** An answer that was right or was shown, as later steps may use it. */
export class AcceptedFigure {
  /** @param {Answer} answer @param {Interval} matched the value that it is a rounding of @param {NumberKey} key */
  constructor(answer, matched, key) {
    const mayHideDigits = (/** @type {Side} */ { literal }) =>
      key.isWorked && literal && digitsOf(literal) >= LONG_RESULT_DIGITS;
    const unrounded = matched.isNarrow(ONE_VALUE_DIGITS) ? [matched] : [];
    const sides = answer.sides.map((side) => (mayHideDigits(side) ? side.window() : side.value));

    this.answer = answer;
    this.key = Interval.stored(key.right[0]);
    /** Whether it follows from the student's own rounded figures, and does not match the key. */
    this.isRecomputed = !key.right.some((figure) => Interval.stored(figure).meets(matched));
    /** The values that a later step may have used: any side of the chain, or the value that it matched. */
    this.usable = [...sides, ...unrounded.filter((value) => !sides.some((side) => side.meets(value)))];
    /** What a calculator would have gone on with. */
    this.inCalculator = unrounded[0] ?? answer.result.value;
  }
}

/** The accepted figures that go into some formulas. */
export class Carried {
  #figures;

  /** @param {Sheet} sheet @param {Map<number, AcceptedFigure>} accepted by position @param {Formula[]} formulas */
  constructor(sheet, accepted, formulas) {
    const positions = new Set(formulas.flatMap((formula) => [...sheet.answersIn(formula)]));
    this.sheet = sheet;
    this.#figures = [...accepted].filter(([position]) => positions.has(position));
  }

  get figures() {
    return this.#figures.map(([, figure]) => figure);
  }

  /** Three choices: the first side of every chain, the last, and what the calculator held. */
  get asTyped() {
    return [
      this.#values(({ answer }) => answer.sides[0].value),
      this.#values(({ answer }) => answer.result.value),
      this.#values(({ inCalculator }) => inCalculator),
    ];
  }

  /** Whether some values are just the key's. @param {Values} values */
  areTheKeys(values) {
    return this.#figures.every(([position, { key }]) => values.get(position)?.meets(key));
  }

  /** One range that holds all that a formula can come to, or null. @param {Formula} formula */
  span(formula) {
    return this.sheet.bounds(
      formula,
      this.#values(({ usable }) => usable.reduce((a, b) => a.hull(b))),
    );
  }

  /** What a formula comes to with each combination of the figures' usable values. @param {Formula} formula */
  *valuesOf(formula) {
    for (const values of this.#combinations()) {
      const value = this.#range(formula, values);
      if (value) yield value;
    }
  }

  /** @param {(figure: AcceptedFigure) => Interval} choose @returns {Values} */
  #values(choose) {
    return new Map(this.#figures.map(([position, figure]) => [position, choose(figure)]));
  }

  /** If there are too many: every figure's first value, then every figure's second, and so on. @returns {Values[]} */
  #combinations() {
    const counts = this.figures.map(({ usable }) => usable.length);
    if (counts.reduce((a, b) => a * b, 1) > MOST_COMBINATIONS) {
      return Array.from({ length: Math.max(...counts) }, (_, choice) =>
        this.#values(({ usable }) => usable[Math.min(choice, usable.length - 1)]),
      );
    }
    let combinations = [new Map()];
    for (const [position, { usable }] of this.#figures) {
      combinations = combinations.flatMap((values) => usable.map((value) => new Map(values).set(position, value)));
    }
    return combinations;
  }

  /**
   * A formula's values where some figures are ranges. Interval arithmetic alone is too generous if a figure is used
   * twice, so this finds which way each figure moves the formula, and evaluates at the two extremes.
   * @param {Formula} formula
   * @param {Values} values
   */
  #range(formula, values) {
    const ranges = [...values].filter(([, value]) => !value.isNarrow(ONE_VALUE_DIGITS));
    if (ranges.length > MOST_RANGES) return this.sheet.bounds(formula, values);

    /** @param {typeof ranges} raised */
    const withHighEnds = (raised) => {
      const ends = new Map(values);
      for (const [position, { low }] of ranges) ends.set(position, new Interval(low));
      for (const [position, { high }] of raised) ends.set(position, new Interval(high));
      return this.sheet.value(formula, ends);
    };
    const allLow = withHighEnds([]);
    const oneHigh = ranges.map((range) => withHighEnds([range]));
    const rising = ranges.filter((_, index) => oneHigh[index] && allLow?.below(oneHigh[index]));
    const extremes = ranges.length > 1 ? [rising, ranges.filter((range) => !rising.includes(range))] : [];
    const corners = [allLow, ...oneHigh, ...extremes.map(withHighEnds)].filter((corner) => corner !== null);
    return corners.length > 0 ? corners.reduce((a, b) => a.hull(b)) : null;
  }
}
