// Forms with `data-job` start a job, and those with `data-choices` change what the page shows.

import { all, borrowedValue, isField, on, one } from "./dom.js";
import { catchUp } from "./editing.js";
import { follow, poll, post } from "./jobs.js";
import { carry, clearComplaints, complain, notify } from "./notices.js";
import { saved } from "./outbox.js";
import { redraw } from "./page.js";

/** @type {Map<string, number>} how many jobs are running for each address */
const busy = new Map();
let lastDue = "";

/**
 * @param {HTMLFormElement} form
 * @param {FormData} fields
 */
export async function run(form, fields = new FormData(form)) {
  const { action } = form;
  const isOnce = form.hasAttribute("data-once") || form.querySelector("button:focus") !== null;
  if (isOnce && busy.has(action)) return;
  clearComplaints();
  const bytes = [...fields.values()].reduce((sum, value) => sum + new Blob([value]).size, 0);
  if (bytes > Number(document.body.dataset.uploadBytes)) {
    complain("tooLarge");
    return;
  }
  count(action, 1);
  try {
    await saved();
    await conclude(await follow(await post(action, fields)));
  } catch {
    complain("notDone");
  } finally {
    count(action, -1);
  }
}

/** A page may show something that is out of date. It is made again, but not once more if that is cancelled. */
export function runWhatIsDue() {
  const form = one("form[data-due]", HTMLFormElement);
  const due = form?.dataset.due ?? "";
  if (due === lastDue) return;
  lastDue = due;
  if (form?.hasAttribute("data-live")) catchUp();
  else if (form) run(form);
}

/** @param {string} [address] */
export async function show(address) {
  try {
    await saved();
    await redraw(address);
    runWhatIsDue();
  } catch {
    complain("offline");
  }
}

/** Of a job that began before this page was loaded. @param {string} id */
export async function rejoin(id) {
  await conclude({ ...(await follow(await poll(id))), page: null });
}

/** @param {import("./jobs.js").News} news */
async function conclude(news) {
  const target = new URL(news.page ?? location.href, location.href);
  if (target.pathname !== location.pathname) {
    carry(news.notes ?? []);
    location.assign(target);
    return;
  }
  if (news.message) notify(news.message, "bad");
  for (const note of news.notes ?? []) notify(note);
  if (news.download) Object.assign(document.createElement("a"), { href: news.download, download: "" }).click();
  if (news.state === "done") await show(target.href);
}

/**
 * @param {string} action
 * @param {number} change
 */
function count(action, change) {
  const running = (busy.get(action) ?? 0) + change;
  if (running) busy.set(action, running);
  else busy.delete(action);
  document.body.classList.toggle("busy", busy.size > 0);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
function submit(form, button) {
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const fields = new FormData(form, button);
  const borrowed = button && borrowedValue(button);
  if (button instanceof HTMLButtonElement && typeof borrowed === "string") fields.set(button.name, borrowed);
  for (const input of all("input[type=file]", HTMLInputElement, form)) input.value = ""; // so that it can be chosen again
  run(form, fields);
}

/** @param {HTMLFormElement} form */
function choose(form) {
  if (!form.reportValidity()) return;
  const address = new URL(location.href);
  for (const [name, value] of new FormData(form)) address.searchParams.set(name, String(value));
  show(address.href);
}

export function listenForForms() {
  on("submit", "form", (form, event) => {
    event.preventDefault();
    if (form instanceof HTMLFormElement && form.hasAttribute("data-job")) submit(form, event.submitter);
  });
  on("change", "[data-submits]", (field) => isField(field) && field.form?.requestSubmit());
  on("change", "form[data-choices]", (form) => form instanceof HTMLFormElement && choose(form));
  on("click", "a[data-soft]", (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    show(link.getAttribute("href") ?? undefined);
  });
}
