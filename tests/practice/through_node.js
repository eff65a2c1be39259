// The page's reader and judge, with no page. It takes JSON on standard input, and answers each query in it.

import { readFileSync } from "node:fs";
import { judge } from "../../templates/practice/judge.js";
import { readings } from "../../templates/practice/reading.js";

const { words, queries } = JSON.parse(readFileSync(0, "utf8"));

const written = ({ units, exponent }) => `${units}e${exponent}`;

function read(typed, hasUnit) {
  const [answer] = readings(typed, { words, hasUnit });
  return answer?.sides.map(({ value, literal }) => [written(value.high), literal && written(literal)]) ?? null;
}

const results = queries.map(({ answers, expects, hasUnit }) =>
  answers.map((typed) => (expects ? judge(typed, expects, words) : read(typed, hasUnit))),
);
console.log(JSON.stringify(results));
