// Whether the numbers in a student's arithmetic are among those that the page's data list for the step.

/** @import { Fraction, TypedNumber } from "./expression.js" */
/** @import { Side } from "./matching.js" */
import { abs, decimal, digitsOf } from "./decimal.js";
import { Interval, point } from "./interval.js";
import { windowOf } from "./matching.js";

export class AllowedNumbers {
  #figures;
  #all;

  /**
   * @param {string[]} figures that the step rests on, and constants
   * @param {string[]} byProducts what a student may come upon by another route
   */
  constructor(figures, byProducts) {
    this.#figures = figures.map(Interval.stored);
    this.#all = [...this.#figures, ...byProducts.map(Interval.stored)];
  }

  /** Whether every number of a side is allowed. @param {Side} side */
  include(side) {
    const paired = side.fractions
      .filter((fraction) => this.#hasFraction(fraction))
      .flatMap(({ top, bottom }) => [top, bottom]);
    const isPaired = (/** @type {TypedNumber} */ { isDecimal, units }) =>
      !isDecimal && paired.includes(Number(abs(units)));
    return side.literals.every((literal) => this.#hasNumber(literal) || isPaired(literal));
  }

  /** A fraction that is not of counts, or of halves, has its numbers looked for one by one. @param {Fraction} fraction */
  #hasFraction({ top, bottom }) {
    const halves = [top, bottom].map((term) => Math.abs(2 * term));
    if (!halves.every(Number.isInteger)) return true;
    const value = Interval.of(halves[0]).over(Interval.of(halves[1]));
    return this.#all.some((figure) => figure.meets(value));
  }

  /** @param {TypedNumber} literal */
  #hasNumber(literal) {
    if (literal.units === 0n) return true;
    const unsigned = decimal(abs(literal.units), literal.exponent);
    const isLong = digitsOf(literal) >= 2; // one digit would meet some by-product by chance
    const standsFor = literal.isDecimal || isLong ? windowOf(unsigned) : point(unsigned);
    return (isLong ? this.#all : this.#figures).some((figure) => figure.meets(standsFor));
  }
}
