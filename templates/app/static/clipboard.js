// Buttons with `data-copy` put a field's text, or a picture, on the clipboard.

import { on } from "./dom.js";
import { showBriefly, showError } from "./notices.js";

/** @param {HTMLElement | null} source */
async function copy(source) {
  if (source instanceof HTMLImageElement) {
    const picture = fetch(source.src).then((response) => response.blob());
    await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
  } else if (source instanceof HTMLInputElement || source instanceof HTMLTextAreaElement) {
    source.select();
    // Browsers keep their clipboard interface from an app that is shared over plain HTTP.
    if (isSecureContext) await navigator.clipboard.writeText(source.value);
    else if (!document.execCommand("copy")) throw new Error("not copied");
  }
}

export function listenForCopies() {
  on("click", "[data-copy]", (button) =>
    copy(document.getElementById(button.dataset.copy ?? "")).then(
      () => showBriefly("copied"),
      () => showError("notCopied"),
    ),
  );
}
