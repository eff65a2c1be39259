// Patches the page to match a newer one, so that focus, scrolling and what is being typed are kept.

import { all, isField } from "./dom.js";
import { isTyping } from "./typing.js";

/** The control that has the focus, and the same control in the newer page. @type {[Element, Element] | null} */
let focused = null;

/**
 * @param {Element} old
 * @param {Element} fresh
 */
export function morphPage(old, fresh) {
  const control = document.activeElement;
  const edit = control?.getAttribute("data-edit");
  const twin = edit && all("[data-edit]", HTMLElement, fresh).find((other) => other.dataset.edit === edit);
  focused = control && twin ? [control, twin] : null;
  morph(old, fresh);
  if (twin && control instanceof HTMLElement && control !== document.activeElement) control.focus();
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function morph(old, fresh) {
  const value = isField(fresh) ? fresh.value : "";
  const keptValue = isField(old) && (old.hasAttribute("data-own-value") || isTyping(old)) ? old.value : null;
  const isTicked = old instanceof HTMLInputElement && old.checked;
  copyAttributes(old, fresh);
  if (old instanceof HTMLTemplateElement) old.innerHTML = fresh.innerHTML;
  else if (!old.matches("[data-document], [data-own-children]")) morphChildren(old, fresh);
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
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && name !== "open") old.setAttribute(name, value);
  }
}

/**
 * An old child is used again for the first new one of its identity. The one with the focus goes with its control.
 * @param {Element} old
 * @param {Element} fresh
 */
function morphChildren(old, fresh) {
  const holder = [...old.childNodes].find((child) => focused && child.contains(focused[0]));
  const heir = [...fresh.childNodes].find((child) => focused && child.contains(focused[1]));
  const isHandedOn = holder && heir && holder.nodeName === heir.nodeName;
  const unused = [...old.childNodes].filter((child) => !isHandedOn || child !== holder);
  /** @param {Node} child */
  const take = (child) => {
    const index = unused.findIndex((candidate) => identity(candidate) === identity(child));
    return index < 0 ? undefined : unused.splice(index, 1)[0];
  };
  const wanted = [...fresh.childNodes].map((child) => {
    const reused = isHandedOn && child === heir ? holder : take(child);
    if (reused instanceof Element && child instanceof Element) morph(reused, child);
    else if (reused && reused.nodeValue !== child.nodeValue) reused.nodeValue = child.nodeValue;
    return reused ?? child;
  });
  for (const child of unused) child.remove();
  let next = old.firstChild;
  for (const child of wanted) {
    // Text is moved rather than an element, which would reload its frame; and any element rather than the holder.
    while (child instanceof Element && child.parentNode === old && next instanceof Text) next = next.nextSibling;
    if (child === next) next = next.nextSibling;
    else if (isHandedOn && child === holder) next = holder.nextSibling;
    else old.insertBefore(child, next);
  }
}

/**
 * A control is never used again for another edit, which a click or a key meant for it would then make.
 * @param {Node} node
 */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const marks = [node.getAttribute("id"), node.getAttribute("data-edit"), node.hasAttribute("data-document")];
  return `${node.nodeName}#${marks.join("#")}`;
}
