// The functions of nbexplain/answers/rewrites.py, which says what each is for. A rule of spelling calls one by its name.

/** @import { Match, Spelling } from "./spelling.js" */
import { REPEATS } from "./grammar.js";

const BAR = "\u0305"; // follows each digit that repeats

/** @param {string} text @param {string} character */
const count = (text, character) => text.split(character).length - 1;

/** @type {Record<string, (match: Match, spelling: Spelling) => string>} */
export const REWRITES = {
  lowered_fraction: ({ groups: [fraction] }, spelling) => ` ${spelling.folded(fraction)}`,

  exponent: ({ groups: [, raised] }) => `^(${raised.replaceAll("¯", "-").replace(/[·˙]/g, ".")})`,

  without_remark({ groups: [bracketed, inside] }, spelling) {
    const remark = spelling.replace("HARMLESS_REMARK", "aside", inside);
    return spelling.has("ORDINARY_WORD", remark) && !spelling.has("MAY_CHANGE_THE_ANSWER", remark) ? " " : bracketed;
  },

  without_units: ({ groups: [units] }, spelling) => (spelling.has("UNIT", units) ? "" : units),

  denial: ({ groups: [, namedClass] }) => namedClass || "≠",

  quotient: ({ groups: [, top, bottom] }) => `(${top})/(${bottom.replace(/\.+$/, "")})`,

  colon({ before }, spelling) {
    const followsName = spelling.has("LETTER", before.slice(before.lastIndexOf("=") + 1));
    return followsName || count(before, "(") > count(before, ")") ? "=" : ":";
  },

  barred: ({ groups: [, digits] }) => digits.replace(/\D/g, "").replace(/\d/g, `$&${BAR}`),

  repeating({ groups: [, whole, fixed, barred] }) {
    const period = barred.replaceAll(BAR, "");
    const top = BigInt(whole + fixed + period) - BigInt(whole + fixed);
    const bottom = "9".repeat(period.length) + "0".repeat(fixed.length);
    return `(${top}${REPEATS}${bottom})`;
  },

  mixed: ({ groups: [typed, whole, top, bottom] }) =>
    BigInt(top) < BigInt(bottom) ? `(${whole}+${top}/${bottom})` : typed,

  joined: ({ groups: [digits] }) => digits.replaceAll(" ", ""),
};
