// What Python worked out for this page. nbexplain/report/practice/data.py writes it, and leaves out what is false or empty.

/** @typedef {number[]} Html positions among the pieces */
/** @typedef {{ value: string, figures: string[] | null, byProducts?: string[] }} Right */
/** @typedef {[value: string, names: string[], feedback: Html]} Mistake */
/** @typedef {[top: number, bottom: number, feedback: Html]} Counted */
/**
 * @typedef {object} ExpectedNumber
 * @property {"number"} type
 * @property {Right[]} right
 * @property {Mistake[]} mistakes
 * @property {Counted[]} counted
 * @property {number} [digits]
 * @property {boolean} [zeroRounds]
 * @property {boolean} [isSigned]
 * @property {boolean} [hasUnit]
 * @property {boolean} [isOdds]
 * @property {boolean} [isWhole]
 * @property {boolean} [isShare]
 * @property {boolean} [isWorked]
 */
/** @typedef {(string | null)[]} Values of a formula at each point, where it has one */
/** @typedef {[letter: string, names: string[]]} Unknown */
/**
 * @typedef {object} ExpectedFormula
 * @property {"formula"} type
 * @property {Unknown[]} unknowns
 * @property {string[][]} points
 * @property {Values[]} right
 * @property {[values: Values, names: string[], feedback: Html][]} mistakes
 * @property {number} [digits]
 * @property {boolean} [isOdds]
 */
/** @typedef {{ type: "label", labels: string[], right: number[] }} ExpectedLabel */
/** @typedef {{ type: "compared", isProse?: boolean }} Compared */
/** @typedef {{ kind: "formula" | "rows" | "substitution", html: Html, rows?: number[], among?: number[] }} Hint */
/**
 * @typedef {object} Task
 * @property {string} name
 * @property {Html} title
 * @property {Html} symbol
 * @property {number} topic
 * @property {number} points
 * @property {ExpectedNumber | ExpectedFormula | ExpectedLabel | Compared} expects
 * @property {Hint[]} hints
 * @property {Html} answer
 * @property {Html} line
 * @property {boolean} [usesData]
 * @property {boolean} [isPlain]
 */
/** @typedef {{ question: Html, observed: Html, tasks: Task[] }} Part */
/** @typedef {{ statement: Html, data: Html, parts: Part[], solution: Html }} Exercise */
/**
 * @typedef {object} Problem
 * @property {number} number
 * @property {Html} heading
 * @property {string} language
 * @property {Html} before
 * @property {Html} after
 * @property {Html[]} topics
 * @property {Exercise[]} exercises
 */
/**
 * @typedef {object} Content
 * @property {string} id
 * @property {Problem[]} problems
 * @property {string[]} pieces
 * @property {Record<string, Html>} mistakes
 * @property {Record<string, string>} phrases
 * @property {Record<string, string[]>} words
 * @property {string} decimalSign
 */

/** @type {Content} */
export const content = JSON.parse(document.getElementById("content")?.textContent ?? "");
