// The student's progress: the score, the steps that go wrong most, and the mistakes that keep coming back.

/** @import { Progress } from "./progress.js" */
/** @import { Run } from "./run.js" */
/** @import { Store } from "./storage.js" */
import { content } from "./data.js";
import { copyOf, element, fill, find } from "./dom.js";
import { say } from "./phrases.js";

const SHAKY = 2 / 3; // a kind of step that is unaided less often than this needs more practice

/** @param {Progress} progress @param {Store["place"]} place where it is kept */
export function overview(progress, place) {
  const view = copyOf("overview");
  const { score, runs } = progress;
  find(view, ".finished").textContent = `${runs.reduce((sum, run) => sum + run.finished, 0)}`;
  find(view, ".score").textContent = score === null ? "–" : say("percentage", { figure: Math.round(score * 100) });
  find(view, ".topics").append(...runs.flatMap(topicsOf));
  find(view, ".mistakes").append(...mistakesOf(progress));
  find(view, ".kept").textContent = say(`kept.${place}`);
  return view;
}

/** A problem's kinds of step, the weakest first. @param {Run} run */
function topicsOf({ problem, topics }) {
  const tallies = Object.entries(topics).map(([topic, [unaided, ended]]) => ({ topic: Number(topic), unaided, ended }));
  const rows = tallies
    .sort((a, b) => a.unaided / a.ended - b.unaided / b.ended)
    .map(({ topic, unaided, ended }) => {
      const row = copyOf("topic");
      fill(find(row, ".title"), problem.topics[topic]);
      find(row, ".tally").textContent = say("tally", { unaided, ended });
      find(row, ".bar span").style.width = `${(100 * unaided) / ended}%`;
      row.classList.toggle("is-shaky", unaided / ended < SHAKY);
      return row;
    });
  if (rows.length === 0) return [];
  const heading = problem.heading.length > 0 ? [fill(element("h4", ""), problem.heading)] : [];
  return [...heading, element("ul", "", ...rows)];
}

/** The student's mistakes, the commonest first. @param {Progress} progress */
function mistakesOf({ mistakes }) {
  const rows = Object.entries(mistakes)
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => {
      const meaning = fill(element("span", "title"), content.mistakes[name]);
      return element("li", count > 1 ? "is-shaky" : "", meaning, element("span", "tally", say("times", { count })));
    });
  return rows.length > 0 ? [element("ul", "", ...rows)] : [];
}
