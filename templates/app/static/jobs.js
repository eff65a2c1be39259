// Asking the server for work, and following it to its end.

import { mention, progressBar } from "./notices.js";

/**
 * @typedef {object} News
 * @property {"running" | "done" | "failed" | "cancelled"} state
 * @property {string} [id]
 * @property {string} [label]
 * @property {number} [done]
 * @property {number | null} [total]
 * @property {string} [message] why it failed
 * @property {boolean} [passing] whether it is worth another try
 * @property {string | null} [page] to go to
 * @property {string | null} [download]
 * @property {string[]} [notes]
 */

/**
 * It throws only if the server cannot be reached.
 * @param {string} address
 * @param {BodyInit} [body]
 * @returns {Promise<News>}
 */
export async function post(address, body) {
  return newsOf(await fetch(address, { method: "POST", body }));
}

/** @param {string} id */
export async function poll(id) {
  return newsOf(await fetch(`/jobs/${id}`));
}

/**
 * With a progress bar and a way to cancel, for as long as it runs.
 * @param {News} first
 */
export async function follow(first) {
  let news = first;
  if (news.state !== "running") return news;
  const id = news.id ?? "";
  let isCancelled = false;
  const bar = progressBar(() => {
    isCancelled = true;
    post(`/jobs/${id}/cancel`);
  });
  try {
    while (news.state === "running") {
      bar.show(news);
      news = await poll(id);
    }
  } finally {
    bar.remove();
  }
  if (isCancelled && news.state === "cancelled") mention("cancelled");
  return news;
}

/**
 * @param {Response} response
 * @returns {Promise<News>}
 */
async function newsOf(response) {
  const isOurs = response.headers.get("Content-Type") === "application/json";
  return isOurs ? response.json() : { state: "failed", message: response.statusText };
}
