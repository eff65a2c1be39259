// The page's reader and judges, with no page. It takes JSON on standard input, and answers each query in it.

import { readFileSync } from "node:fs";
import { readAnswer } from "../../templates/practice/figures.js";
import { Spelling } from "../../templates/practice/spelling.js";
import { StudentWork } from "../../templates/practice/student-work.js";

const input = JSON.parse(readFileSync(0, "utf8"));
const spelling = new Spelling(input.spelling);

const written = ({ units, exponent }) => `${units}e${exponent}`;
const sidesOf = (answer) =>
  answer.sides.map(({ value, literal }) => [written(value.high), literal && written(literal)]);

// What a query may ask of each answer. `key` is the step's answer key; for the first two, only its kind of figure.
const QUESTIONS = {
  spellings: (typed, key) => spelling.spellings(typed, key),
  readings: (typed, key) => readAnswer(typed, key, spelling).map(sidesOf),
  verdict: (typed, key) => new StudentWork([{ expects: key }], input.terms, spelling).judge(typed),
};

const results = input.queries.map(({ ask, answers, key }) => answers.map((typed) => QUESTIONS[ask](typed, key)));
console.log(JSON.stringify(results));
