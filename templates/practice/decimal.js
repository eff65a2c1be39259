// Decimals of 60 digits and any size. A far tail is beyond floating point, and so is the gap between 1 and a posterior.

/** @typedef {{ units: bigint, exponent: number }} Decimal units × 10^exponent */
/** @typedef {-1 | 1} Direction in which a result is rounded */

const DIGITS = 60;
const LARGEST_EXPONENT = 1e15;

/** @param {bigint | number} units */
export function decimal(units, exponent = 0) {
  if (Math.abs(exponent) > LARGEST_EXPONENT) throw new RangeError("too large or too small");
  return { units: BigInt(units), exponent };
}

/** @param {number} exponent */
const tenTo = (exponent) => 10n ** BigInt(exponent);

/** @param {bigint} units */
export const abs = (units) => (units < 0n ? -units : units);

/** @param {Decimal} x */
export const digitsOf = (x) => (x.units === 0n ? 0 : abs(x.units).toString().length);

/** @param {Decimal} x */
export const signOf = (x) => Math.sign(Number(x.units));

/** The power of ten of the leading digit. @param {Decimal} x */
export const magnitudeOf = (x) => x.exponent + digitsOf(x) - 1;

/** @param {Decimal} x */
export const negated = (x) => decimal(-x.units, x.exponent);

/** @param {Decimal} x */
export const asFloat = (x) => Number(`${x.units}e${x.exponent}`);

/** The number as text that reads back with the same digits, such as 0.0270 or 27e-40. @param {Decimal} x */
export function plain({ units, exponent }) {
  if (exponent === 0) return `${units}`;
  if (exponent > 0 || exponent < -DIGITS / 2) return `${units}e${exponent}`;
  const digits = `${abs(units)}`.padStart(1 - exponent, "0");
  return `${units < 0n ? "-" : ""}${digits.slice(0, exponent)}.${digits.slice(exponent)}`;
}

/** The units at another exponent, cut off if it is greater. @param {Decimal} x @param {number} exponent */
function unitsAt(x, exponent) {
  const shift = x.exponent - exponent;
  if (x.units === 0n || shift < -digitsOf(x)) return 0n;
  return shift >= 0 ? x.units * tenTo(shift) : x.units / tenTo(-shift);
}

/** Negative, 0 or positive, as a is below, at or above b. @param {Decimal} a @param {Decimal} b */
export function compare(a, b) {
  if (signOf(a) !== signOf(b) || signOf(a) === 0) return signOf(a) - signOf(b);
  if (magnitudeOf(a) !== magnitudeOf(b)) return (magnitudeOf(a) - magnitudeOf(b)) * signOf(a);
  const exponent = Math.min(a.exponent, b.exponent);
  return Number(unitsAt(a, exponent) - unitsAt(b, exponent));
}

/** @param {bigint} top @param {bigint} bottom which is positive @param {Direction} direction */
function divided(top, bottom, direction) {
  const rest = top % bottom;
  return top / bottom + (rest * BigInt(direction) > 0n ? BigInt(direction) : 0n);
}

/** The number rounded to DIGITS digits. @param {Decimal} x @param {Direction} direction */
function shortened(x, direction) {
  const excess = digitsOf(x) - DIGITS;
  return excess > 0 ? decimal(divided(x.units, tenTo(excess), direction), x.exponent + excess) : x;
}

/** The number rounded or cut off to decimal places; a half goes away from zero. @param {Decimal} x @param {number} places */
export function toPlaces(x, places, cuts = false) {
  if (x.exponent >= -places) return x;
  return decimal((unitsAt(x, -places - 1) + (cuts ? 0n : 5n * BigInt(signOf(x)))) / 10n, -places);
}

/** The number to so many significant digits; a half goes away from zero. @param {Decimal} x @param {number} digits */
export function significant(x, digits) {
  const exponent = magnitudeOf(x) - digits + 1;
  const rounded = decimal(unitsAt(toPlaces(x, -exponent), exponent), exponent);
  return digitsOf(rounded) > digits ? decimal(rounded.units / 10n, exponent + 1) : rounded;
}

/** The number without the zeros at its end. @param {Decimal} x @returns {Decimal} */
export function trimmed(x) {
  if (x.units === 0n) return decimal(0);
  return x.units % 10n === 0n ? trimmed(decimal(x.units / 10n, x.exponent + 1)) : x;
}

/** @param {Decimal} a @param {Decimal} b @param {Direction} direction @returns {Decimal} */
export function plus(a, b, direction) {
  if (a.units === 0n || b.units === 0n) return a.units === 0n ? b : a;
  if (magnitudeOf(a) < magnitudeOf(b)) return plus(b, a, direction);
  // If a term is too small to show in the sum, only its sign matters.
  const least = Math.min(a.exponent, magnitudeOf(a) - DIGITS) - 2;
  const term = magnitudeOf(b) < least ? decimal(signOf(b), least) : b;
  const exponent = Math.min(a.exponent, term.exponent);
  return shortened(decimal(unitsAt(a, exponent) + unitsAt(term, exponent), exponent), direction);
}

/** @param {Decimal} a @param {Decimal} b @param {Direction} direction */
export const times = (a, b, direction) => shortened(decimal(a.units * b.units, a.exponent + b.exponent), direction);

/** @param {Decimal} a @param {Decimal} b @param {Direction} direction */
export function over(a, b, direction) {
  const shift = DIGITS + digitsOf(b);
  const units = divided(a.units * BigInt(signOf(b)) * tenTo(shift), abs(b.units), direction);
  return shortened(decimal(units, a.exponent - b.exponent - shift), direction);
}

// The two series are summed in fixed point, with digits to spare for their own error.
const PLACES = 2 * DIGITS;
const UNIT = tenTo(PLACES);
const SERIES_ERROR = tenTo(DIGITS / 2);

/** ln x = 2(z + z³/3 + z⁵/5 + …), where z = (x − 1)/(x + 1). @param {bigint} x from 1 to 10 */
function lnSeries(x) {
  const z = ((x - UNIT) * UNIT) / (x + UNIT);
  let sum = 0n;
  for (let power = z, n = 1n; power !== 0n; power = (power * z * z) / (UNIT * UNIT), n += 2n) sum += power / n;
  return 2n * sum;
}

const LN_TEN = lnSeries(10n * UNIT);

/** @param {Decimal} x @param {Direction} direction */
export function ln(x, direction) {
  if (signOf(x) <= 0) throw new RangeError("no logarithm");
  if (compare(x, decimal(1)) === 0) return decimal(0);
  const magnitude = magnitudeOf(x);
  const units = lnSeries(unitsAt(x, magnitude - PLACES)) + BigInt(magnitude) * LN_TEN;
  return shortened(decimal(units + BigInt(direction) * SERIES_ERROR, -PLACES), direction);
}

/** @param {Decimal} x @param {Direction} direction */
export function exp(x, direction) {
  if (x.units === 0n) return decimal(1);
  if (Math.abs(asFloat(x)) > LARGEST_EXPONENT) throw new RangeError("too large or too small");
  const whole = unitsAt(x, -PLACES);
  const rest = whole % LN_TEN;
  let sum = 0n;
  for (let term = UNIT, n = 1n; term !== 0n; term = (term * rest) / (UNIT * n), n += 1n) sum += term;
  return shortened(decimal(sum + BigInt(direction) * SERIES_ERROR, Number(whole / LN_TEN) - PLACES), direction);
}
