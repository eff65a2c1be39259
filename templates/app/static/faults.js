// The problem's error, shown at the cell or the field that it is about.

import { all, on, one } from "./dom.js";
import { showPage } from "./forms.js";

/** The first of the places that the error names which is on the page. */
function faultyPlace() {
  /** @type {string[]} */
  const anchors = JSON.parse(one("#fault", HTMLElement)?.dataset.anchors ?? "[]");
  const places = all("[data-at]", HTMLElement).filter((place) => !place.closest("tr[hidden]"));
  const placeOf = (/** @type {string} */ anchor) =>
    places.find((place) => place.dataset.at === anchor) ??
    places.find((place) => place.matches("td input") && place.dataset.at?.startsWith(`${anchor}/`));
  return anchors.map(placeOf).find(Boolean);
}

function markFault() {
  const [place, fault] = [faultyPlace(), one("#fault", HTMLElement)];
  if (!place || !fault) return;
  const note = document.createElement("p");
  note.id = "fault-cause";
  note.textContent =
    (place.matches(".source, #grid") ? fault.firstElementChild?.textContent : fault.dataset.cause) ?? "";
  place.classList.add("at-fault");
  if (place.matches("input, select, textarea")) {
    place.setAttribute("aria-invalid", "true");
    place.setAttribute("aria-describedby", note.id);
  }
  for (const details of all("details", HTMLDetailsElement)) details.open ||= details.contains(place);

  const row = place.closest("tr");
  const holder = document.createElement(row ? "tr" : "div");
  holder.className = "fault-note";
  if (holder instanceof HTMLTableRowElement) Object.assign(holder.insertCell(), { colSpan: 100 }).append(note);
  else holder.append(note);
  if (place.matches(".source")) place.parentElement?.before(holder);
  else (row ?? place.closest(".fields > *") ?? place).after(holder);
}

function goToFault() {
  const place = faultyPlace();
  const control = place?.matches("input, select, textarea") ? place : place && one("input, select", HTMLElement, place);
  const line = Number(one("#fault", HTMLElement)?.dataset.line);
  if (place instanceof HTMLTextAreaElement && line) {
    const before = place.value.split("\n").slice(0, line);
    const end = before.join("\n").length;
    place.setSelectionRange(end - (before.at(-1)?.length ?? 0), end);
  }
  place?.scrollIntoView({ block: "center" });
  control?.focus();
}

export function showFaults() {
  document.addEventListener("redrawing", () => one(".fault-note", HTMLElement)?.remove());
  document.addEventListener("drawn", markFault);
  on("click", "[data-show-fault]", async (control, event) => {
    event.preventDefault();
    const address = control.getAttribute("href") ?? control.dataset.showFault; // of its problem, or its page of rows
    if (address) await showPage(address);
    goToFault();
  });
}
