// Tabs of the practice page, with no browser. Each line of standard input is an action, and gets a line of JSON back.

import { createInterface } from "node:readline";
import { Progress } from "../../templates/practice/progress.js";
import { Outcome } from "../../templates/practice/run.js";
import { suspended } from "../../templates/practice/scorm.js";

let content;
const tabs = [];

// Each takes the tab's progress, and does what the page does on that action.
const ACTIONS = {
  answer({ run }, typed) {
    const verdict = run.work.judge(typed);
    run.attempt.typed = typed;
    if (verdict.kind === "right") run.settle(run.outcomeIfRight);
    return verdict;
  },
  verdicts: ({ run }, answers) => answers.map((typed) => run.work.judge(typed)),
  reveal({ run }) {
    run.attempt.typed = "";
    run.settle(Outcome.REVEALED);
  },
  hint({ run }) {
    run.attempt.hints += 1;
  },
  skip: ({ run }) => run.takeAnother(),
  back: ({ run }) => run.goTo(run.skipped),
  erase: (progress) => progress.erase(),
  merge: (progress, saved) => progress.merge(saved),
  saved: (progress) => progress.saved,
  suspended: (progress) => suspended(progress),
  state({ run, score }) {
    const { round, outcomes, typed, skipped = null, isRepeat, finished, attempt } = run;
    return { round, outcomes, typed, skipped, isRepeat, finished, hints: attempt.hints, score };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [action, tab, argument] = JSON.parse(line);
  let result;
  if (action === "load") content = argument;
  else if (action === "open") result = tabs.push(new Progress(content, argument)) - 1;
  else result = ACTIONS[action](tabs[tab], argument);
  console.log(JSON.stringify(result ?? null));
}
