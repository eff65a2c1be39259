// The page's own words, in its language.

import { content } from "./data.js";

/** With two decimals at most, and the page's decimal sign. @param {number} value */
export const figure = (value) => String(Math.round(value * 100) / 100).replace(".", content.decimalSign);

/**
 * A phrase with its {places} filled in. `count` picks between its forms `one` and `other`.
 * @param {string} key
 * @param {Record<string, string | number>} [details]
 */
export function say(key, details = {}) {
  const phrase = content.phrases[key] ?? content.phrases[`${key}.${details.count === 1 ? "one" : "other"}`];
  return phrase.replace(/\{(\w+)\}/g, (place, name) => {
    const detail = details[name] ?? place;
    return typeof detail === "number" ? figure(detail) : detail;
  });
}
