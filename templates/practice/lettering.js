// A formula in declared unknowns, such as 2^k/(2^k + n − 1), read as nbexplain/exact/lettered.py reads it.

/** @import { ExpectedFormula, Unknown } from "./data.js" */
/** @import { Words } from "./spelling.js" */
import { LETTERS } from "./grammar.js";
import { chainsIn, LONGEST } from "./reading.js";
import { folded, spellings } from "./spelling.js";

const FUNCTIONS = ["sqrt", "frac", "exp", "log", "phi", "ln", "pi", "e"];
const RAISED = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᵅ";
const POWER = new RegExp(`[⁻⁺⁰¹²³⁴-⁹]*[${RAISED}][⁻⁺⁰¹²³⁴-⁹${RAISED}]*`, "g");
// Such as p(x) =, also where p and x are unknowns.
const NAMES = new RegExp(String.raw`^(?:(?!e)[\p{L}${LETTERS}](?: ?\([^()]*\))? ?= ?)+`, "u");

/**
 * Each way to parse a chain of formulas, the likeliest first, with null for a way that fails.
 * @param {string} typed
 * @param {ExpectedFormula} expected
 * @param {Words} words
 */
export function formulasIn(typed, { unknowns, isOdds }, words) {
  if (typed.length > LONGEST || [...LETTERS].some((sign) => typed.includes(sign))) return [];
  const letters = unknowns.map(([letter]) => letter);
  return lettered(typed, unknowns)
    .flatMap((text) => spellings(text, { isOdds }, words))
    .flatMap((text) => chainsIn(text.replace(NAMES, ""), letters));
}

/**
 * With each unknown as its own sign. An x between two numbers is a product, and between brackets it may be.
 * @param {string} typed
 * @param {Unknown[]} unknowns
 */
function lettered(typed, unknowns) {
  const signs = new Map(unknowns.flatMap(([, names], at) => names.map((name) => [name, LETTERS[at]])));
  const known = [...signs.keys(), ...FUNCTIONS].sort((a, b) => b.length - a.length);
  const piece = new RegExp([...known, "[0-9]+"].join("|"), "g");

  /** np is n·p, and a word with any other letter stays a word. @param {string} word */
  const inSigns = (word) => {
    const bare = word.replace("\\", "");
    const pieces = bare.match(piece) ?? [];
    return pieces.join("") === bare ? pieces.map((own) => signs.get(own) ?? own).join("") : word;
  };

  const text = folded(typed.replace(POWER, (raised) => `^(${raised.normalize("NFKC")})`))
    .replace(/(?<=\p{L})_\{?(\d+)\}?/gu, "$1")
    .replace(/(?<=\d) ?x ?(?=\d)/g, "*");
  const ways = new Set([text, text.replace(/(?<=[\d)]) ?x ?(?=[\d(])/g, "*")]);
  return [...ways].map((way) => way.replace(/\\?\p{L}[\p{L}\p{N}]*/gu, inSigns));
}
