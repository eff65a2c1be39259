// The usual spellings of an answer, rewritten in the few signs that the grammar knows.
// These are rules of nbexplain/exact/spelling.py, in its order. What it reads by other rules is refused here.

/** @typedef {string | ((...found: string[]) => string)} Meaning */
/** @typedef {[pattern: string, meaning: Meaning, lessLikely?: Meaning]} Rule */
/** @typedef {Record<string, string[]>} Words lists of the words that an answer may hold */
/** @typedef {{ hasUnit?: boolean, isOdds?: boolean, isWhole?: boolean }} Sort of figure that is asked for */

import { LETTERS } from "./grammar.js";

const raw = String.raw;
const AS_TYPED = "$&";
const REFUSED = "?";
const MOST_SPELLINGS = 8;
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const START = raw`(?<![\d.,])`; // of a number
const END = raw`(?!\d|[.,]\d)`;
const SIDE_START = raw`(?:^|(?<==)|(?<==\s))`;
const SIDE_END = raw`(?=\s?(?:=|$))`;
const MANTISSA = raw`${START}(\d[.,]\d+)`;
const EXPONENT = raw`(?:\(\s?([-+]?)\s?(\d{1,3})\s?\)|([-+]?)\s?(\d{1,3})${END})`;
const NEGATIVE_EXPONENT = raw`\s?(?:\(\s?-\s?(\d{1,3})\s?\)|-\s?(\d{1,3})${END})`;
const NUMBER = raw`${START}\d+(?:[.,]\d+)?`;
const FRACTION = raw`${NUMBER}/\d+(?!\d)`;
const FIGURE = raw`${NUMBER}(?:/\d+| ?%)?`;
const SHARE = raw`(?:[-\d.,/*^()%${LETTERS}]|(?<=\d)e(?=-?\d)|(?<=[*/]) (?![*/%])| (?=[*/%]))+`; // one side of some odds
const RATIO = raw`(\d+(?:[.,]\d+)?):(\d+(?:[.,]\d+)?)`;
const PRINTED = raw`(-?\d[\d.]*(?:e[-+]?\d+)?)`; // a number, as a program prints it
const TERMS = raw`[\d.,+* ]+`;

/** @type {Meaning} */
const joined = (found) => found.replaceAll(" ", "");

/** @type {Meaning} */
const mixed = (found, whole, top, bottom) => (Number(top) < Number(bottom) ? `(${whole}+${top}/${bottom})` : found);

/** They come before folding, which would turn raised digits into plain ones. @type {Rule[]} */
const LEVELS = [
  [`(?<![${RAISED}])[${RAISED}]+[⁄∕/][₀-₉]+`, (found) => ` ${found.normalize("NFKC")}`],
  [raw`\^?((?:[-−](?=[${RAISED}]))?[${RAISED}⁻⁺]+(?:[.,·][${RAISED}]+)?)`, (_, to) => `^(${to.replace("·", ".")})`],
  ["[¼-¾⅐-⅞]", " $& "],
];

const DTYPE = "(?:, ?dtype=[a-z0-9.]+)?";

/** @type {Rule[]} */
const SIGNS = [
  [raw`(?:(?:np|numpy)\.)?(?:float(?:32|64)?|array|tensor|decimal|mpf)\([[']*${PRINTED}[\]']*${DTYPE}\)`, "$1"],
  [raw`\b(?:np|numpy|math)\.(?=log|exp|sqrt|pi)`, ""],
  [raw`(?:fraction|rational)\((-?\d+), ?(\d+)\)`, "$1/$2"],
  [raw`\\(?:left|right)(?!arrow)|\$`, " "],
  [raw`\{([.,])\}`, "$1"],
  [raw`\\[dt]?frac\s?(\d)\s?(\d)`, "frac($1)($2)"],
  [raw`\\[dt]?(frac|sqrt|phi|pi|exp|ln|log|%)`, "$1"],
  ["[{[]", "("],
  [raw`[}\]]`, ")"],
  [raw`\*\*`, "^"],
  [raw`\\cdot|\\times|[×⋅∗]`, "*"],
  ["[∙•]", "·"],
  [raw`\\div|[÷⁄∕]`, "/"],
  ["√", "sqrt"],
  ["π", "pi"],
  ["φ", "phi"],
  [raw`(?<=[\d)%])\s?x\s?(?=[\d(.,]|frac|sqrt|exp|e\^)`, "*"],
  [raw`(?<=\d)'(?=\d)`, ","],
  [raw`[≈≃≅]|\\approx|~=|=~|==|~(?=\s?[-\d.,])`, "="],
];

/** @param {string[]} entries */
const anyOf = (entries) => `(?<![a-z])(?:${entries.join("|")})(?![a-z])`;

/** @param {Words} words @returns {Rule[]} */
const wordRules = (words) => [
  [`${anyOf(words.percent)}(?! ?[=:])`, "%"],
  [raw`(?<![\d.,/])(\d+) ${anyOf(words.out_of)} (\d+)(?!\d|[.,/]\d)`, "$1/$2"],
  [anyOf(words.root), "sqrt"],
];

/** 7:5 is their quotient. @param {Words} words @returns {Rule[]} */
const oddsRules = (words) => [
  [raw`\(${RATIO}\)`, "($1/$2)"],
  [raw`${SIDE_START}${RATIO}(?= ?\*)`, "($1/$2)", AS_TYPED], // prior odds times a factor
  [raw`${SIDE_START}(${SHARE}) ?(?:[:∶]|${anyOf(words.odds_against)}) ?(${SHARE}?)\.*${SIDE_END}`, "($1)/($2)"],
];

/** @type {Rule[]} */
const PUNCTUATION = [
  [raw`(?<=[\d)%])\s?(?:\.+|[,;])${SIDE_END}`, ""],
  [raw`^- (?=\d)`, AS_TYPED, ""],
];

/** A mean of 79.1 % is 79.1, sooner than 0.791. @type {Rule[]} */
const UNITS = [
  [raw`%\s?[\d%^(]`, REFUSED],
  [raw`(?<=[\d)]) ?%`, "", AS_TYPED],
];

/** @type {Rule[]} */
const DIGITS = [
  [raw`${SIDE_START}0(?: [.,] ?|[.,] )\d{2,}${END}`, joined],
  [raw`(?<=[.,])\d{3}(?: \d{3})+(?=\s?(?:=|$))`, joined],
  [raw`(?<![\d.,])(?<!\d )[1-9]\d{0,2}(?: \d{3})+(?!\d| ?/| \d)`, joined],
  [raw`(?<![\d.,/])(0)·(\d+)(?![\d.,/^])`, "$1.$2", AS_TYPED],
  [raw`(?<![\d.,/^·])(\d+)·(\d+)(?![\d.,/^·])`, AS_TYPED, "$1.$2"],
  ["·", "*"],
  [raw`(?<![\d.,/^])(?<![\d/^] )(\d{1,20}) (\d{1,2})/(\d{1,20})(?!\d|[.,]\d| ?[/^])`, mixed],
];

/** @type {Rule[]} */
const POWERS_OF_TEN = [
  [raw`(?<=\d)\s(?:\.\s)?(?=10\s?\^)`, "*"],
  [raw`(?<=\d)\.(?=10\^\(?-)|(,\d+)\.(?=10\^)`, "$1*"],
  [raw`${MANTISSA}\s?\*\s?10\s?e\^?${NEGATIVE_EXPONENT}`, AS_TYPED, "$1e-$2$3"],
  [raw`(?<=\d)e\s?${EXPONENT}`, "e$1$2$3$4"],
  [raw`(?<=\d)\s?\*?\s?(?<!\d)e\s?${EXPONENT}`, "e$1$2$3$4", "*e^($1$2$3$4)"],
  [raw`(?<=\d)\s?\*\s?10${NEGATIVE_EXPONENT}`, "*10^(-$1$2)", AS_TYPED],
  [raw`${MANTISSA}\s?-(0[1-9])${SIDE_END}`, "$1e-$2", AS_TYPED],
  [raw`${MANTISSA}\s?exp\s?-\s?(\d{1,3})${END}`, "$1e-$2", "$1*exp(-$2)"],
  [raw`${MANTISSA}\s?(?:\^|\*?\s?e\^|exp)${NEGATIVE_EXPONENT}${SIDE_END}`, AS_TYPED, "$1e-$2$3"],
];

/** @type {Rule[]} */
const ARITHMETIC = [
  // 0.1(6) may repeat, and 79 frac(1)(9) may be mixed.
  [raw`${SIDE_START}\d+(?:[.,]\d+\(\d+\)(?=\s?(?:%|=|$))|\s?frac\(\d+\)\(\d+\)${SIDE_END})`, REFUSED],
  [raw`log_?\(?(10|2)\)?(?=\(| \d)`, (_, base) => (base === "10" ? "logten" : "logtwo")],
  [raw`(?<=\))\s?\.\s?(?=\(|frac)|(?<=[\d)]) \. (?=[\d(])|(?<=\d)\.(?=\((?!\d+\)))`, "*"],
  [raw`(?:(?<=/)(\d+)|(\)))\.(?=\d+/)`, "$1$2*", AS_TYPED],
  [raw`(?<!/)(${FRACTION})\s?/\s?(${FRACTION})(?![.,/^])`, "($1)/($2)", AS_TYPED],
  [raw`${SIDE_START}(${FRACTION})\s?%${SIDE_END}`, "($1)%", AS_TYPED],
  // 2+1/9+3, where the fraction's bar did the work of brackets.
  [raw`${SIDE_START}(?=[^=+]*\+)(${TERMS})/(${TERMS})${SIDE_END}`, AS_TYPED, "($1)/($2)"],
  [`${SIDE_START}(${FIGURE}) [-/] (${FIGURE})$`, AS_TYPED, "$1=$2"],
  [raw`(?<=[\d%])\s\(([^()]*)\)$`, "=$1", AS_TYPED], // 9/14 (0.64)
];

/**
 * Each plain text that an answer may stand for, the likeliest first.
 * @param {string} typed
 * @param {Sort} sort
 * @param {Words} words
 */
export function spellings(typed, { hasUnit, isOdds }, words) {
  const [odds, units] = [isOdds ? oddsRules(words) : [], hasUnit ? UNITS : []];
  const rules = [SIGNS, wordRules(words), odds, PUNCTUATION, units, DIGITS, POWERS_OF_TEN, ARITHMETIC];
  return rules.flat().reduce(rewritten, [folded(typed)]);
}

/** On one level, in lower case, without accents or invisible characters, and with one form of each sign. @param {string} typed */
export function folded(typed) {
  const [text] = LEVELS.reduce(rewritten, [typed]);
  const plain = text.replace(/[´`‘’′]/g, "'").normalize("NFKD");
  return plain
    .replace(/(?<=[a-z])\p{M}|\p{Cf}/giu, "")
    .replace(/[−–—‒‐‑]/g, "-")
    .replace(/\s+/g, " ")
    .toLowerCase()
    .trim();
}

/** @param {string[]} texts @param {Rule} rule */
function rewritten(texts, [pattern, ...meanings]) {
  const spelling = new RegExp(pattern, "g");
  // Either kind of meaning will do for replace(), whose two signatures the checker will not try together.
  const found = texts.flatMap((text) => meanings.map((one) => text.replace(spelling, /** @type {string} */ (one))));
  return [...new Set(found.map((text) => text.replace(/\s\s+/g, " ").trim()))].slice(0, MOST_SPELLINGS);
}
