import { listenForCopies } from "./copying.js";
import { showDocuments } from "./documents.js";
import { all } from "./dom.js";
import { listenForDrops } from "./dropping.js";
import { listenForEdits } from "./editing.js";
import { showFaults } from "./faults.js";
import { listenForForms, rejoin, runWhatIsDue, show } from "./forms.js";
import { listenToGrids } from "./grid.js";
import { showCarried } from "./notices.js";
import { hasUnsent } from "./outbox.js";
import { listenForMarking } from "./verifying.js";

function showDates() {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of all("time[data-seconds]", HTMLElement)) {
    time.textContent = format.format(1000 * Number(time.dataset.seconds));
  }
}

listenForEdits();
listenForForms();
listenForDrops();
listenToGrids();
listenForCopies();
listenForMarking();
showFaults();
showDocuments();
showCarried();
document.addEventListener("drawn", showDates);
document.dispatchEvent(new Event("drawn"));

if (hasUnsent()) show();
else runWhatIsDue();
for (const id of document.body.dataset.running?.match(/\w+/g) ?? []) rejoin(id);

// The work may have changed in another tab, or since this page was left.
document.addEventListener("visibilitychange", () => document.hidden || show());
