// The page's reader and judge, with no page. It takes JSON on standard input, and answers each query in it.

import { readFileSync } from "node:fs";
import { judgeFormula } from "../../templates/practice/formula.js";
import { judge } from "../../templates/practice/judge.js";
import { readings } from "../../templates/practice/reading.js";

const { words, queries } = JSON.parse(readFileSync(0, "utf8"));

const written = ({ units, exponent }) => `${units}e${exponent}`;

function read(typed, sort) {
  const [answer] = readings(typed, sort, words);
  return answer?.sides.map(({ value, literal }) => [written(value.high), literal && written(literal)]) ?? null;
}

const verdict = (typed, expects) => (expects.type === "formula" ? judgeFormula : judge)(typed, expects, words);

const results = queries.map(({ answers, expects, sort }) =>
  answers.map((typed) => (expects ? verdict(typed, expects) : read(typed, sort))),
);
console.log(JSON.stringify(results));
