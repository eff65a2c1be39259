// The page's reader and judge, with no page. It takes JSON on standard input, and answers each query in it.

import { readFileSync } from "node:fs";
import { judge } from "../../templates/practice/judge.js";
import { readings } from "../../templates/practice/reading.js";

const { words, queries } = JSON.parse(readFileSync(0, "utf8"));

const written = ({ units, exponent }) => `${units}e${exponent}`;

function read(typed, sort) {
  const [answer] = readings(typed, sort, words);
  return answer?.sides.map(({ value, literal }) => [written(value.high), literal && written(literal)]) ?? null;
}

const results = queries.map(({ answers, expects, sort }) =>
  answers.map((typed) => (expects ? judge(typed, expects, words) : read(typed, sort))),
);
console.log(JSON.stringify(results));
