// Starting a job on the server, and following it to its end.

import { progressBar, showBriefly } from "./notices.js";

const TOO_LARGE = 413;

/**
 * @typedef {object} JobStatus
 * @property {"running" | "done" | "failed" | "cancelled"} state
 * @property {string} [id]
 * @property {string} [label]
 * @property {number} [done]
 * @property {number | null} [total]
 * @property {string} [message] why it failed
 * @property {boolean} [transient] whether it is worth another try
 * @property {string | null} [page] to go to
 * @property {string | null} [download]
 * @property {string[]} [notes]
 * @property {string[]} [refused] why some review decisions were not saved
 */

/**
 * Start a job. This throws only if the server cannot be reached.
 * @param {string} address
 * @param {BodyInit} [body]
 * @returns {Promise<JobStatus>}
 */
export async function post(address, body) {
  return statusOf(await fetch(address, { method: "POST", body }));
}

/** @param {string} id */
export async function poll(id) {
  return statusOf(await fetch(`/jobs/${id}`));
}

/**
 * Wait for a job to end, showing a progress bar and a button to cancel it.
 * @param {JobStatus} first
 */
export async function follow(first) {
  let status = first;
  if (status.state !== "running") return status;
  const id = status.id ?? "";
  let isCancelled = false;
  const bar = progressBar(() => {
    isCancelled = true;
    post(`/jobs/${id}/cancel`);
  });
  try {
    while (status.state === "running") {
      bar.show(status);
      status = await poll(id);
    }
  } finally {
    bar.remove();
  }
  if (isCancelled && status.state === "cancelled") showBriefly("cancelled");
  return status;
}

/**
 * @param {Response} response
 * @returns {Promise<JobStatus>}
 */
async function statusOf(response) {
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (isJson) return response.json();
  // The answer is not the app's own, and so is not in the visitor's language.
  const { tooLarge, badReply } = document.getElementById("notices")?.dataset ?? {};
  return { state: "failed", message: response.status === TOO_LARGE ? tooLarge : badReply };
}
