// Plain arithmetic, read by the grammar of nbexplain/exact/grammar.py and never evaluated as code.
//
//   sum     = product (("+" | "-") product)*
//   product = signed (("*" | "/" | nothing) signed)*
//   signed  = ("-" | "+")* power
//   power   = atom ("^" signed)?
//   atom    = number | unknown | "pi" | "e" | "(" sum ")" "%"? | function atom | "frac" atom atom

/** @import { Call, Expression, Literal } from "./expression.js" */

/** Each stands for one unknown, whatever its name, so that no rule takes it for a word or a sign. */
export const LETTERS = "\ue000\ue001\ue002\ue003\ue004\ue005";
const TOKEN = new RegExp(
  String.raw`\s*(?:(?<digits>\d+(?:[.,]\d+)*|[.,]\d+)` +
    String.raw`(?:e(?<e>[-+]?\d{1,9})(?!\d|[.,]\d)` +
    String.raw`|\s*\*\s*10\s*\^\s*(?<ten>\(\s*[-+]?\s*\d{1,9}\s*\)|[-+]?\s*\d{1,9})(?![\d.,]|\s*\^))?` +
    String.raw`(?<percent>\s*%)?|(?<word>sqrt|exp|ln|logten|logtwo|log|frac|phi|pi|e|[-+*/^()%${LETTERS}]))`,
  "y",
);
const FIGURE = new RegExp(`[0-9${LETTERS}]`);
const THOUSANDS = /^[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*$/;
/** @type {Record<string, Call>} */
const CALLS = { exp: "exp", phi: "phi", ln: "ln", log: "ln", logten: "logten", logtwo: "logtwo" };
const STARTS_FACTOR = ["(", "sqrt", "frac", "pi", "e", ...Object.keys(CALLS), ...LETTERS];
const MOST_DIGITS = 100;
const DEEPEST = 30;

/** @param {"sum" | "product"} kind @param {Expression[]} parts @returns {Expression} */
const joined = (kind, parts) => (parts.length > 1 ? { kind, parts } : parts[0]);

/** Reads one side of a chain, or throws a SyntaxError. */
export class Parser {
  #text;
  #choices;
  #doubts;
  #unknowns;
  #position = 0;
  #depth = 0;

  /**
   * @param {string} text
   * @param {string[]} choices the doubts in which it takes the less likely reading
   * @param {Set<string>} doubts where it notes what reads two ways
   * @param {string[]} unknowns in the order of the LETTERS that stand for them
   */
  constructor(text, choices, doubts, unknowns) {
    this.#text = text.trim();
    this.#choices = choices;
    this.#doubts = doubts;
    this.#unknowns = unknowns;
  }

  side({ beforePercent = false } = {}) {
    const expression = this.#sum();
    if (this.#position < this.#text.length || !FIGURE.test(this.#text)) throw new SyntaxError("not arithmetic");
    return beforePercent ? this.#withoutHundred(expression) : expression;
  }

  /** In 2/9·100 = 22.2%, the 100 only makes the percentage. @param {Expression} expression */
  #withoutHundred(expression) {
    if (expression.kind !== "product") return expression;
    const multipliers = expression.parts.filter((part) => part.kind !== "divisor");
    const hundred = multipliers.findLast((part) => part.kind === "number" && part.units === 100n && !part.exponent);
    if (!hundred || multipliers.length < 2 || this.#chooses("hundred")) return expression;
    const others = expression.parts.filter((part) => part !== hundred);
    if (others[0].kind === "divisor") throw new SyntaxError("nothing is left above the line");
    return joined("product", others);
  }

  /** @param {string} doubt */
  #chooses(doubt) {
    this.#doubts.add(doubt);
    return this.#choices.includes(doubt);
  }

  #token() {
    TOKEN.lastIndex = this.#position;
    return TOKEN.exec(this.#text);
  }

  #peek() {
    const token = this.#token();
    return token ? (token.groups?.word ?? "number") : "";
  }

  /** The next word, if it is one of these. @param {string[]} words */
  #take(...words) {
    const word = this.#peek();
    if (!words.includes(word)) return "";
    this.#position = TOKEN.lastIndex;
    return word;
  }

  /** @returns {Expression} */
  #sum() {
    const terms = [this.#product()];
    for (let sign = this.#take("+", "-"); sign; sign = this.#take("+", "-")) {
      terms.push(sign === "+" ? this.#product() : { kind: "negative", parts: [this.#product()] });
    }
    return joined("sum", terms);
  }

  #product() {
    const factors = [this.#signed()];
    for (let sign = this.#take("*", "/"); sign || this.#continues(); sign = this.#take("*", "/")) {
      factors.push(sign === "/" ? { kind: "divisor", parts: [this.#divisor()] } : this.#signed());
    }
    return joined("product", factors);
  }

  #divisor() {
    const factors = [this.#signed({ divides: true })];
    while (this.#continues() && this.#chooses("binding")) factors.push(this.#signed());
    return joined("product", factors);
  }

  /** Whether a factor follows with no sign. Two numbers in a row are no product. */
  #continues() {
    const word = this.#peek();
    return word === "number" ? this.#text[this.#position - 1] === ")" : STARTS_FACTOR.includes(word);
  }

  /** @returns {Expression} */
  #signed({ divides = false } = {}) {
    if (++this.#depth > DEEPEST) throw new SyntaxError("too deep");
    const sign = this.#take("-", "+");
    let found = sign ? this.#signed() : this.#power(divides);
    if (sign === "-") {
      found = found.kind === "number" ? { ...found, units: -found.units } : { kind: "negative", parts: [found] };
    }
    this.#depth -= 1;
    return found;
  }

  /** @param {boolean} divides @returns {Expression} */
  #power(divides) {
    if (this.#take("e")) return this.#powerOfE();
    const base = this.#atom(divides);
    return this.#take("^") ? { kind: "power", parts: [base, this.#signed()] } : base;
  }

  /** Pasted, e^-0.79 is e-0.79. @returns {Expression} */
  #powerOfE() {
    if (!this.#take("^") && !["-", "("].includes(this.#peek())) return { kind: "e" };
    const isBracketed = this.#peek() === "(";
    let exponent = this.#signed();
    while (!isBracketed && this.#peek() === "/" && this.#chooses("exponent")) {
      this.#take("/");
      exponent = { kind: "fraction", parts: [exponent, this.#divisor()] };
    }
    return { kind: "exp", parts: [exponent] };
  }

  /** @returns {Expression} */
  #atom(divides = false) {
    const unknown = this.#take(...LETTERS.slice(0, this.#unknowns.length));
    if (unknown) return { kind: "unknown", letter: this.#unknowns[LETTERS.indexOf(unknown)] };
    const word = this.#take("(", "pi", "frac", "sqrt", ...Object.keys(CALLS));
    switch (word) {
      case "":
        return this.#number(divides);
      case "(":
        return this.#bracketed();
      case "pi":
        return { kind: "pi" };
      case "frac":
        return { kind: "fraction", parts: [this.#argument(), this.#argument()] };
      case "sqrt":
        return this.#root();
      default:
        return { kind: CALLS[word], parts: [this.#argument()] };
    }
  }

  /** @returns {Expression} */
  #bracketed() {
    const inner = this.#sum();
    if (!this.#take(")")) throw new SyntaxError("a bracket is not closed");
    return this.#take("%") ? { kind: "percent", parts: [inner] } : inner;
  }

  /** √2π is nearly always √(2π). @returns {Expression} */
  #root() {
    const inner = this.#argument();
    const takesPi = this.#peek() === "pi" && !this.#chooses("root") && inner.kind === "number";
    return { kind: "sqrt", parts: [takesPi ? joined("product", [inner, this.#atom()]) : inner] };
  }

  #argument() {
    if (!["(", "number", "pi", ...LETTERS].includes(this.#peek()))
      throw new SyntaxError("a function lacks its argument");
    return this.#atom();
  }

  /** @param {boolean} divides @returns {Literal} */
  #number(divides) {
    const token = this.#token();
    if (!token?.groups?.digits) throw new SyntaxError("a number is missing");
    const { digits, e, ten, percent } = token.groups;
    const [whole, decimals] = this.#parts(digits);
    // 1/2·10^-3 is half a thousandth.
    const endsEarly = Boolean(ten) && divides && !decimals && !this.#chooses("binding");
    this.#position += endsEarly ? token[0].indexOf(digits) + digits.length : token[0].length;
    const written = endsEarly ? undefined : (e ?? ten?.replace(/[\s()]/g, ""));
    const power = written === undefined ? undefined : Number(written);
    const isPercent = Boolean(percent) && !endsEarly;
    const exponent = (power ?? 0) - decimals.length - (isPercent ? 2 : 0);
    const isDecimal = decimals !== "" || power !== undefined || isPercent;
    return { kind: "number", units: BigInt(whole + decimals), exponent, isDecimal, power, isPercent };
  }

  /** The digits before and after the decimal sign. @param {string} digits */
  #parts(digits) {
    if (digits.length > MOST_DIGITS) throw new SyntaxError("too many digits");
    const groups = digits.split(/[.,]/);
    if (groups.length === 1) return [digits, ""];
    if (THOUSANDS.test(digits) && (groups.length > 2 || this.#chooses("thousands"))) return [groups.join(""), ""];
    const decimals = groups[groups.length - 1];
    const isGrouped = THOUSANDS.test(digits.slice(0, -decimals.length - 1));
    if (groups.length > 2 && !isGrouped) throw new SyntaxError("two decimal signs");
    return [groups.slice(0, -1).join(""), decimals];
  }
}
