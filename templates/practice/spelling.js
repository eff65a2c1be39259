// Rewrites the many spellings of an answer in the few signs that the grammar knows, as nbexplain/answers/spelling.py does.
// The rules and patterns are Python's own, and come with the page's data.

import { REWRITES } from "./rewrites.js";

/** @typedef {string | { rewrite: string }} Meaning a replacement such as "\1/\2", or the name of a function */
/** @typedef {{ name: string, pattern: string, meanings: Meaning[] }} Rule */
/** @typedef {"always" | "has_letters" | "odds" | "measured" | "unmeasured"} Condition */
/**
 * @typedef {object} SpellingData written by nbexplain/report/practice/shared_spelling.py
 * @property {Record<string, string>} lookalikes
 * @property {Record<string, string>} patterns those of nbexplain/answers/patterns.py, by name
 * @property {Rule[]} beforeFolding
 * @property {{ condition: Condition, rules: Rule[] }[]} stages
 */
/** @typedef {{ groups: string[], before: string }} Match its groups are numbered as in Python, and 0 is all of it */
/** @typedef {{ hasUnit?: boolean, isOdds?: boolean, isWhole?: boolean }} FigureKind */

export const LONGEST_ANSWER = 1000; // characters
const LONGEST_FOLDED = 2 * LONGEST_ANSWER; // one character may unfold into many
const MOST_SPELLINGS = 8;
const GROUP_NUMBERS = [1, 2, 3, 4, 5, 6, 7, 8, 9];

export class Spelling {
  #data;
  /** @type {Map<string, RegExp>} */
  #compiled = new Map();

  /** @param {SpellingData} data */
  constructor(data) {
    this.#data = data;
  }

  /** Each plain text that an answer may stand for, the likeliest first. @param {string} typed @param {FigureKind} kind */
  spellings(typed, { hasUnit = false, isOdds = false }) {
    let texts = [this.flatText(typed)];
    if (texts[0].length > LONGEST_FOLDED) return [];
    for (const { condition, rules } of this.#data.stages) {
      const hasLetters = this.has("LETTER", texts[0]);
      const holds = { always: true, has_letters: hasLetters, odds: isOdds, measured: hasUnit, unmeasured: !hasUnit };
      for (const rule of holds[condition] ? rules : []) texts = this.#rewritten(texts, rule);
    }
    return texts;
  }

  /** The text folded, once it says what its raised digits mean: x² is x^(2). @param {string} typed */
  flatText(typed) {
    let text = typed;
    for (const { pattern, meanings } of this.#data.beforeFolding) text = this.#applied(pattern, meanings[0], text);
    return this.folded(text);
  }

  /** In lower case, without accents or invisible characters, and with one form of each sign and gap. @param {string} text */
  folded(text) {
    const plain = (/** @type {string} */ character) => this.#data.lookalikes[character] ?? character;
    const visible = [...text]
      .map(plain)
      .join("")
      .replace(/\p{Cf}/gu, "");
    const lowered = [...visible.normalize("NFKC")].map(unaccented).map(plain).join("").toLowerCase();
    return lowered.replace(/\p{White_Space}+/gu, (gap) => (/[^ ]/.test(gap) ? "\n" : " ")).trim();
  }

  /** Whether the text has the pattern of this name. @param {string} name @param {string} text */
  has(name, text) {
    return text.search(this.#regExp(this.#data.patterns[name])) >= 0;
  }

  /** Each match of the pattern of this name. @param {string} name @param {string} text */
  findAll(name, text) {
    return this.#matches(this.#data.patterns[name], text);
  }

  /**
   * The text with each match of the pattern of this name replaced.
   * @param {string} name
   * @param {string | ((match: Match) => string)} replacement
   * @param {string} text
   */
  replace(name, replacement, text) {
    return this.#replaced(this.#data.patterns[name], replacement, text);
  }

  /** @param {string[]} texts @param {Rule} rule */
  #rewritten(texts, { pattern, meanings }) {
    if (texts.every((text) => text.search(this.#regExp(pattern)) < 0)) return texts;
    const rewritten = texts.flatMap((text) => meanings.map((meaning) => this.#applied(pattern, meaning, text)));
    const distinct = new Set(rewritten.map((text) => text.replace(/\s\s+/g, " ").trim()));
    return [...distinct].slice(0, MOST_SPELLINGS);
  }

  /** @param {string} pattern @param {Meaning} meaning @param {string} text */
  #applied(pattern, meaning, text) {
    if (typeof meaning === "string") return this.#replaced(pattern, meaning, text);
    return this.#replaced(pattern, (match) => REWRITES[meaning.rewrite](match, this), text);
  }

  /** @param {string} pattern @param {string | ((match: Match) => string)} replacement @param {string} text */
  #replaced(pattern, replacement, text) {
    let [result, end] = ["", 0];
    for (const match of this.#matches(pattern, text)) {
      result += match.before.slice(end);
      result += typeof replacement === "string" ? expanded(replacement, match) : replacement(match);
      end = match.before.length + match.groups[0].length;
    }
    return result + text.slice(end);
  }

  /** @param {string} pattern @param {string} text @returns {Match[]} */
  #matches(pattern, text) {
    return [...text.matchAll(this.#regExp(pattern))].map((match) => ({
      groups: [match[0], ...GROUP_NUMBERS.map((number) => match.groups?.[`g${number}`] ?? "")],
      before: text.slice(0, match.index),
    }));
  }

  /** @param {string} pattern */
  #regExp(pattern) {
    const compiled = this.#compiled.get(pattern) ?? new RegExp(pattern, "gu");
    this.#compiled.set(pattern, compiled);
    return compiled;
  }
}

/** One of Python's replacements, in which \1 is a group and \g<0> the whole match. @param {string} replacement @param {Match} match */
const expanded = (replacement, { groups }) => replacement.replace(/\\(\d)|\\g<0>/g, (_, number = 0) => groups[number]);

/** @param {string} character */
function unaccented(character) {
  const [base] = character.normalize("NFD");
  return /[A-Za-z]/.test(base) ? base : character;
}
