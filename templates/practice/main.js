// The page: it takes up the student's progress where that was left, and shows the current exercise.

import { content } from "./data.js";
import { element, find, ignoreSecondClicks } from "./dom.js";
import { ExerciseView } from "./exercise.js";
import { overview } from "./overview.js";
import { say } from "./phrases.js";
import { Progress } from "./progress.js";
import { keepPlaceOfTab, openStore, placeOfTab, savedIn } from "./storage.js";

const store = openStore(content.id);
const dialog = /** @type {HTMLDialogElement} */ (find(document, "dialog"));
const progress = new Progress(content, savedIn(store.read()));
progress.returnTo(placeOfTab(content.id));

/** Take in what another tab has saved. The view is drawn anew once any action under way has ended. @param {string | null} text */
function takeIn(text) {
  if (progress.merge(savedIn(text))) queueMicrotask(redraw);
  if (text) drawStanding();
}

function keep() {
  takeIn(store.read());
  store.write(progress);
  keepPlaceOfTab(content.id, progress.place);
}

function changed() {
  keep();
  drawStanding();
}

function drawStanding() {
  find(document, "#forgetful").hidden = store.place !== "nowhere";
  for (const [position, button] of [...find(document, "nav").children].entries()) {
    button.setAttribute("aria-current", `${position === progress.problemPosition}`);
    find(button, ".tick").hidden = progress.runs[position].finished === 0;
  }
}

/** A platform is not called at each key: it gets what is half typed as the student leaves. */
function drafted() {
  if (store.place !== "platform") keep();
}

function show() {
  const view = new ExerciseView(progress, { changed, drafted, open });
  find(document, "main").replaceChildren(view.element);
  view.start();
  return view;
}

function redraw() {
  const wasInStep = document.activeElement?.closest(".card");
  const view = show();
  if (wasInStep) view.focusStep();
}

/** @param {number} problem */
function open(problem) {
  progress.problemPosition = problem;
  changed();
  show().focus();
}

function listProblems() {
  const buttons = content.problems.map(({ number }, position) => {
    const tick = element("span", "tick", element("span", "unseen", ` (${say("finished")})`));
    const button = element("button", "", say("problem", { number }), tick);
    button.onclick = () => open(position);
    return button;
  });
  Object.assign(find(document, "nav"), { hidden: buttons.length < 2 }).append(...buttons);
}

function showOverview() {
  find(dialog, ".overview").replaceWith(overview(progress, store.place));
  // A platform has attempts of its own, which the lecturer may have limited.
  Object.assign(find(dialog, ".forget"), { hidden: store.place === "platform", open: false });
  dialog.showModal();
}

function forget() {
  dialog.close();
  takeIn(store.read());
  progress.erase();
  open(0);
}

find(document, "#show-progress").onclick = showOverview;
find(dialog, ".dismiss").onclick = () => dialog.close();
find(dialog, ".forget button").onclick = forget;
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close()); // on its backdrop
// A sign may be typed twice, and a finger taps quickly through the hints.
ignoreSecondClicks(document.body, (button, { pointerType }) =>
  button.matches(pointerType === "touch" ? ".keys *, .help" : ".keys *"),
);
addEventListener("pagehide", () => {
  takeIn(store.read());
  store.close(progress);
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // the store has been closed
listProblems();
show();
changed();
store.watch(takeIn);
