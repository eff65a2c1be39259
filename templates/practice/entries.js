// The three ways to answer: a box for a figure, a list of labels, and room for what only the student can judge.

/** @import { Compared, ExpectedLabel, ExpectedNumber, Task } from "./data.js" */
/** @import { Verdict } from "./judge.js" */
/** @import { Attempt } from "./progress.js" */
import { content } from "./data.js";
import { copyOf, fill, find, findAll } from "./dom.js";
import { judge } from "./judge.js";
import { asRead } from "./mathml.js";
import { say } from "./phrases.js";
import { readings } from "./reading.js";

/**
 * It keeps `attempt.typed` up to date.
 * @typedef {object} Entry
 * @property {HTMLElement} form
 * @property {() => HTMLElement} control that takes the focus
 * @property {() => Verdict | "compared"} check
 */

/** @param {Task} task @param {Attempt} attempt @returns {Entry} */
export function entryFor(task, attempt) {
  switch (task.expects.type) {
    case "number":
      return numberEntry(task, task.expects, attempt);
    case "label":
      return labelEntry(task.expects, attempt);
    default:
      return comparedEntry(task.expects, attempt);
  }
}

/** @param {Task} task @param {ExpectedNumber} expected @param {Attempt} attempt @returns {Entry} */
function numberEntry(task, expected, attempt) {
  const form = copyOf("number");
  const box = /** @type {HTMLInputElement} */ (find(form, "input"));
  const reading = find(form, ".reading");
  find(form, '[data-types=":"]').hidden = !expected.isOdds;
  find(form, '[data-types="π"]').hidden = expected.isOdds ?? false;
  fill(find(form, ".symbol"), task.symbol);

  const showReading = () => {
    const [answer] = readings(box.value, expected, content.words);
    if (answer) reading.replaceChildren(`${say("read_as")} `, ...asRead(answer));
    else reading.replaceChildren(box.value.trim() ? say("not_yet") : advice(expected));
  };
  box.value = attempt.typed;
  showReading();
  box.oninput = () => {
    attempt.typed = box.value;
    showReading();
  };

  for (const key of findAll(form, ".keys button")) {
    key.onmousedown = (event) => event.preventDefault(); // the box keeps the focus, and a phone its keyboard
    key.onclick = () => {
      box.setRangeText(key.dataset.types ?? "", box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
      box.focus();
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
  }
  return { form, control: () => box, check: () => judge(box.value, expected, content.words) };
}

/** @param {ExpectedNumber} expected */
function advice({ isWhole, isOdds, digits }) {
  if (isWhole) return say("type_whole");
  if (isOdds) return say("type_odds");
  return digits ? say("type_digits", { count: digits }) : say("type_any");
}

/** @param {ExpectedLabel} expected @param {Attempt} attempt @returns {Entry} */
function labelEntry({ labels, right }, attempt) {
  const form = copyOf("labels");
  const buttons = labels.map((label, at) => {
    const option = copyOf("label");
    const button = /** @type {HTMLInputElement} */ (find(option, "input"));
    find(option, "span").textContent = label;
    find(form, ".options").append(option);
    button.disabled = attempt.ruledOut.includes(at);
    button.checked = label === attempt.typed;
    button.oninput = () => {
      attempt.typed = label;
    };
    return button;
  });

  /** @returns {Verdict} */
  const check = () => {
    const chosen = buttons.findIndex((button) => button.checked);
    if (chosen < 0) return { kind: "unread", cause: "unchosen" };
    if (right.includes(chosen)) return { kind: "right", cause: "right" };
    Object.assign(buttons[chosen], { checked: false, disabled: true });
    attempt.ruledOut.push(chosen);
    attempt.typed = "";
    return { kind: "wrong", cause: "other_label" };
  };
  const control = () => buttons.find((button) => button.checked) ?? buttons.filter((button) => !button.disabled)[0];
  return { form, control, check };
}

/** @param {Compared} expected @param {Attempt} attempt @returns {Entry} */
function comparedEntry({ isProse }, attempt) {
  const form = copyOf(isProse ? "prose" : "formula");
  const box = /** @type {HTMLTextAreaElement} */ (find(form, "textarea, input"));
  box.value = attempt.typed;
  box.oninput = () => {
    attempt.typed = box.value;
  };
  return {
    form,
    control: () => box,
    check: () => (box.value.trim() ? "compared" : { kind: "unread", cause: "blank" }),
  };
}
