// Intervals that are certain to hold a value. What has no value, such as 1/0 or √−1, throws a RangeError.

/** @import { Decimal, Direction } from "./decimal.js" */
import {
  asFloat,
  compare,
  decimal,
  exp,
  ln,
  magnitudeOf,
  negated,
  over,
  plus,
  signOf,
  times,
  toPlaces,
  trimmed,
} from "./decimal.js";

const LARGEST_WHOLE_EXPONENT = 2 ** 50; // of a power that is worked by multiplying
export const ONE_VALUE_DIGITS = 30; // an interval whose ends agree in so many is one value, and not a range

export class Interval {
  /** @param {Decimal} low @param {Decimal} high */
  constructor(low, high = low) {
    this.low = low;
    this.high = high;
  }

  /** @param {bigint | number} units */
  static of(units, exponent = 0) {
    return new Interval(decimal(units, exponent));
  }

  /** A figure of the page's data. One that ends in ~ is rounded. @param {string} figure */
  static stored(figure) {
    const [units, exponent] = figure.replace("~", "").split("e");
    const doubt = figure.endsWith("~") ? 1n : 0n;
    const end = (/** @type {bigint} */ offset) => decimal(BigInt(units) + offset, Number(exponent));
    return new Interval(end(-doubt), end(doubt));
  }

  /** 1 or −1; or 0 if the interval holds 0. */
  get sign() {
    if (signOf(this.low) > 0) return 1;
    return signOf(this.high) < 0 ? -1 : 0;
  }

  /** Whether the ends agree in so many digits. @param {number} digits */
  isNarrow(digits) {
    const width = plus(this.high, negated(this.low), 1);
    return signOf(width) === 0 || (this.sign !== 0 && magnitudeOf(width) < magnitudeOf(this.low) - digits);
  }

  /** Rounded or cut off to decimal places. A value on a boundary goes away from zero. @param {number} places */
  rounded(places, cuts = false) {
    const [low, high] = [this.low, this.high].map((end) => toPlaces(end, places, cuts));
    if (!this.isNarrow(ONE_VALUE_DIGITS)) return new Interval(low, high);
    return new Interval(this.sign < 0 ? low : high);
  }

  /** @param {Interval} other */
  below(other) {
    return compare(this.high, other.low) < 0;
  }

  /** @param {Interval} other */
  meets(other) {
    return !this.below(other) && !other.below(this);
  }

  /** The smallest interval that holds both. @param {Interval} other */
  hull(other) {
    const ends = [this.low, this.high, other.low, other.high].sort(compare);
    return new Interval(ends[0], ends[3]);
  }

  /** The values that this one is within so many per cent of. @param {number} percent */
  within(percent) {
    return this.times(Interval.of(100)).over(new Interval(decimal(100 - percent), decimal(100 + percent)));
  }

  negated() {
    return new Interval(negated(this.high), negated(this.low));
  }

  /** @param {Interval} other */
  plus(other) {
    return new Interval(plus(this.low, other.low, -1), plus(this.high, other.high, 1));
  }

  /** @param {Interval} other */
  times(other) {
    if (this.sign > 0 && other.sign > 0)
      return new Interval(times(this.low, other.low, -1), times(this.high, other.high, 1));
    return this.#atCorners(times, other);
  }

  /** @param {Interval} other */
  over(other) {
    if (other.sign === 0) throw new RangeError("division by 0");
    if (this.sign > 0 && other.sign > 0)
      return new Interval(over(this.low, other.high, -1), over(this.high, other.low, 1));
    return this.#atCorners(over, other);
  }

  /** @param {Interval} exponent @returns {Interval} */
  power(exponent) {
    const isWhole = compare(exponent.low, exponent.high) === 0 && trimmed(exponent.low).exponent >= 0;
    const repeats = asFloat(exponent.low);
    if (isWhole && Math.abs(repeats) < LARGEST_WHOLE_EXPONENT) return this.#repeated(repeats);
    if (signOf(this.low) === 0 && signOf(this.high) === 0) return this;
    return this.ln().times(exponent).exp();
  }

  sqrt() {
    return this.power(Interval.of(5, -1));
  }

  exp() {
    return new Interval(exp(this.low, -1), exp(this.high, 1));
  }

  ln() {
    return new Interval(ln(this.low, -1), ln(this.high, 1));
  }

  /** @param {number} repeats @returns {Interval} */
  #repeated(repeats) {
    if (repeats < 0) return Interval.of(1).over(this.#repeated(-repeats));
    if (repeats === 0) return Interval.of(1);
    const half = this.#repeated(Math.floor(repeats / 2));
    return repeats % 2 ? half.times(half).times(this) : half.times(half);
  }

  /** @param {(a: Decimal, b: Decimal, direction: Direction) => Decimal} operation @param {Interval} other */
  #atCorners(operation, other) {
    const corners = (/** @type {Direction} */ direction) =>
      [this.low, this.high]
        .flatMap((a) => [other.low, other.high].map((b) => operation(a, b, direction)))
        .sort(compare);
    return new Interval(corners(-1)[0], corners(1)[3]);
  }
}

/** The interval that holds one number alone. @param {Decimal} number */
export const point = (number) => new Interval(number);
