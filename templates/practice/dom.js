// The few things that every view does with the document.

/** @import { Html } from "./data.js" */
import { content } from "./data.js";

/** An element that page.j2 or views.j2 is sure to have. @param {ParentNode} within @param {string} selector */
export function find(within, selector) {
  const match = within.querySelector(selector);
  if (!(match instanceof HTMLElement)) throw new Error(`practice/page.j2 or views.j2 has no ${selector}`);
  return match;
}

/** @param {ParentNode} within @param {string} selector */
export const findAll = (within, selector) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** A copy of one of the templates in views.j2. @param {string} name */
export function copyOf(name) {
  const template = /** @type {HTMLTemplateElement} */ (find(document, `template#${name}`));
  return find(document.importNode(template.content, true), "*");
}

// What scrolls is a stop for the keyboard, and what fits is not.
const scrolling = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const overflows = target.scrollWidth > target.clientWidth + 1 || target.scrollHeight > target.clientHeight + 1;
    if (overflows) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

/** Put in some HTML that Python wrote, and escaped. @param {HTMLElement} element @param {Html} html */
export function fill(element, html) {
  element.innerHTML = html.map((position) => content.pieces[position]).join("");
  for (const step of findAll(element, "[id]")) step.removeAttribute("id"); // a step may be shown twice
  for (const fraction of findAll(element, "[data-rows]")) fraction.removeAttribute("tabindex");
  for (const box of findAll(element, ".table, .equation")) scrolling.observe(box);
  return element;
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function element(tag, className, ...children) {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}

/** Say something to a screen reader alone. @param {string} text */
export function announce(text) {
  find(document, "#announcer").replaceChildren(element("p", "", text));
}

/**
 * Make a double click on a button act once. Its second click would land on whatever the first has put in its place.
 * @param {HTMLElement} within
 * @param {(button: Element, click: PointerEvent) => boolean} isRepeatable whether it is meant to be pressed twice running
 */
export function ignoreSecondClicks(within, isRepeatable) {
  let isAfterButton = false;
  /** @param {MouseEvent} event */
  const guard = (event) => {
    if (event.detail > 1 && isAfterButton) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click" && event.target instanceof Element) {
      const button = event.target.closest("button");
      isAfterButton = button !== null && !isRepeatable(button, /** @type {PointerEvent} */ (event));
    }
  };
  within.addEventListener("mousedown", guard, { capture: true });
  within.addEventListener("click", guard, { capture: true });
  within.addEventListener("input", () => {
    isAfterButton = false; // a new answer is on its way
  });
}
