// Patches the page to match a newer one, so that focus, scrolling and what is being typed are kept.

import { isField } from "./dom.js";

/** The field that is being typed in, whose text is newer than the server's. @type {EventTarget | null} */
let typing = null;

export function stopTyping() {
  typing = null;
}

document.addEventListener("input", (event) => (typing = event.target), { capture: true });
document.addEventListener("focusout", stopTyping);

/**
 * @param {Element} old
 * @param {Element} fresh
 */
export function morph(old, fresh) {
  const value = isField(fresh) ? fresh.value : "";
  const keptValue = isField(old) && keepsItsValue(old, fresh) ? old.value : null;
  const isTicked = old instanceof HTMLInputElement && old.checked;
  copyAttributes(old, fresh);
  if (!old.hasAttribute("data-document")) morphChildren(old, fresh);
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) {
    if (old.type === "file") return;
    old.checked = old.hasAttribute("data-own-value") ? isTicked : fresh.checked;
  }
  if (isField(old) && old.value !== (keptValue ?? value)) old.value = keptValue ?? value;
  if (old instanceof HTMLSelectElement && old.selectedIndex < 0) old.value = value;
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function keepsItsValue(old, fresh) {
  const isTyped = old === typing && !(old instanceof HTMLSelectElement);
  return (
    old.hasAttribute("data-own-value") || (isTyped && old.getAttribute("data-edit") === fresh.getAttribute("data-edit"))
  );
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && name !== "open") old.setAttribute(name, value);
  }
}

/**
 * An old child is used again for the first new one of its kind and id.
 * @param {Element} old
 * @param {Element} fresh
 */
function morphChildren(old, fresh) {
  const unused = [...old.childNodes];
  const wanted = [...fresh.childNodes].map((child) => {
    const index = unused.findIndex((candidate) => identity(candidate) === identity(child));
    const [reused] = index < 0 ? [] : unused.splice(index, 1);
    if (reused instanceof Element && child instanceof Element) morph(reused, child);
    else if (reused && reused.nodeValue !== child.nodeValue) reused.nodeValue = child.nodeValue;
    return reused ?? child;
  });
  for (const child of unused) child.remove();
  let next = old.firstChild;
  for (const child of wanted) {
    // Text is moved rather than an element, which would lose its focus or reload its frame.
    while (child instanceof Element && child.parentNode === old && next instanceof Text) next = next.nextSibling;
    if (child === next) next = next.nextSibling;
    else old.insertBefore(child, next);
  }
}

/** @param {Node} node */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName}#${node.getAttribute("id")}${node.hasAttribute("data-document")}`;
}
