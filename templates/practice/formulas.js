// Reads a formula in declared unknowns, such as 2^k/(2^k + n − 1), as nbexplain/answers/formulas.py does.

/** @import { FormulaKey, Unknown } from "./data.js" */
/** @import { Doubts } from "./grammar.js" */
/** @import { Match, Spelling } from "./spelling.js" */
import { sidesOf } from "./chains.js";
import { eachReading, orNull, Parser, UNKNOWN_SIGNS } from "./grammar.js";
import { LONGEST_ANSWER } from "./spelling.js";

const FUNCTIONS = ["sqrt", "frac", "exp", "log", "phi", "ln", "pi", "e"];

/**
 * Each way to read a chain of formulas, the likeliest first. What comes before them only names the answer.
 * @param {string} typed
 * @param {FormulaKey} key
 * @param {Spelling} spelling
 */
export function formulaReadings(typed, { unknowns, isOdds }, spelling) {
  if (typed.length > LONGEST_ANSWER || [...UNKNOWN_SIGNS].some((sign) => typed.includes(sign))) return [];
  const letters = unknowns.map(([letter]) => letter);
  return withUnknownSigns(typed, unknowns, spelling)
    .flatMap((text) => spelling.spellings(text, { isOdds }))
    .flatMap((text) => eachReading((doubts) => parseChain(sidesOf(text), letters, doubts, spelling)));
}

/** @param {string[]} sides @param {string[]} letters @param {Doubts} doubts @param {Spelling} spelling */
function parseChain(sides, letters, doubts, spelling) {
  const formulas = [];
  for (const [position, side] of sides.entries()) {
    const mayBeName = formulas.length === 0 && position < sides.length - 1;
    if (mayBeName && spelling.has("NAME_MADE_OF_UNKNOWNS", side)) continue;
    const formula = orNull(() => new Parser(side, doubts, letters).side());
    if (formula) formulas.push(formula);
    else if (formulas.length > 0 || spelling.has("INEQUALITY", side)) return [];
  }
  return formulas;
}

/**
 * The text with each unknown as its own sign. There are two if an x between brackets may be a product.
 * @param {string} typed
 * @param {Unknown[]} unknowns
 * @param {Spelling} spelling
 */
function withUnknownSigns(typed, unknowns, spelling) {
  const signs = new Map(
    unknowns.flatMap(([, names], position) => names.map((name) => [name, UNKNOWN_SIGNS[position]])),
  );
  const names = [...signs.keys(), ...FUNCTIONS].sort((a, b) => b.length - a.length);
  const escaped = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const nameOrNumber = new RegExp([...escaped, "[0-9]+"].join("|"), "g");

  /** np is n·p, and a word with any other letter stays a word. @param {Match} match */
  const asSigns = ({ groups: [word] }) => {
    const letters = word.replace("\\", "");
    const pieces = letters.match(nameOrNumber) ?? [];
    return pieces.join("") === letters ? pieces.map((piece) => signs.get(piece) ?? piece).join("") : word;
  };

  let text = spelling.replace("RAISED_UNKNOWN", ({ groups: [raised] }) => `^(${spelling.folded(raised)})`, typed);
  text = spelling.replace("SUBSCRIPT", "\\1", spelling.flatText(text));
  text = spelling.replace("X_BETWEEN_NUMBERS", "*", text);
  const texts = new Set([text, spelling.replace("X_BETWEEN_BRACKETS", "*", text)]);
  return [...texts].map((each) => spelling.replace("WORD", asSigns, each));
}
