// Messages and progress bars, in a corner of the page. Their words come from the server.

import { all, one } from "./dom.js";

const BRIEFLY = 4000; // milliseconds
const CARRIED = "nbexplain-notes";
const corner = /** @type {HTMLElement} */ (document.getElementById("notices"));

/**
 * @param {string} text
 * @param {"note" | "bad"} tone
 */
export function notify(text, tone = "note") {
  for (const same of all("p", HTMLElement, corner)) if (same.textContent === text) same.parentElement?.remove();
  const notice = fromTemplate("notice");
  notice.classList.add(tone);
  one("p", HTMLElement, notice)?.append(text);
  one("button", HTMLElement, notice)?.addEventListener("click", () => notice.remove());
  corner.append(notice);
  return notice;
}

/** @param {"cancelled" | "copied"} key */
export function mention(key) {
  const notice = notify(corner.dataset[key] ?? "");
  setTimeout(() => notice.remove(), BRIEFLY);
}

/** @param {"offline" | "notDone" | "notCopied" | "tooLarge"} key */
export function complain(key) {
  return notify(corner.dataset[key] ?? "", "bad");
}

export function clearComplaints() {
  for (const notice of all(".bad", HTMLElement, corner)) notice.remove();
}

/** @param {() => void} cancel */
export function progressBar(cancel) {
  const notice = fromTemplate("progress");
  const [label, bar] = [one("span", HTMLElement, notice), one("progress", HTMLProgressElement, notice)];
  one("button", HTMLElement, notice)?.addEventListener("click", cancel);
  corner.append(notice);
  return {
    /** @param {{label?: string, done?: number, total?: number | null}} news */
    show(news) {
      if (label && label.textContent !== `${news.label}…`) label.textContent = `${news.label}…`;
      if (bar && news.total) bar.value = (news.done ?? 0) / news.total;
      else bar?.removeAttribute("value");
    },
    remove: () => notice.remove(),
  };
}

/** Notes for the page that is about to be opened. @param {string[]} notes */
export function carry(notes) {
  sessionStorage.setItem(CARRIED, JSON.stringify(notes));
}

export function showCarried() {
  for (const note of JSON.parse(sessionStorage.getItem(CARRIED) ?? "[]")) notify(note);
  sessionStorage.removeItem(CARRIED);
}

/** @param {string} id */
function fromTemplate(id) {
  return /** @type {HTMLElement} */ (one(`#${id}`, HTMLTemplateElement)?.content.firstElementChild?.cloneNode(true));
}
