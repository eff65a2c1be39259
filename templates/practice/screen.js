// Keeping things in sight on a screen that a keyboard may half cover.

const MARGIN = 8; // pixels
const CRAMPED_HEIGHT = 520; // pixels; a phone has no more while its keyboard is up
const LEAST_KEYBOARD_HEIGHT = 120; // pixels; a browser's own bars take less

const height = () => visualViewport?.height ?? innerHeight;

export const isCramped = () => height() < CRAMPED_HEIGHT;

/** @param {Element} element @param {ScrollLogicalPosition} block */
export function bringIntoView(element, block = "nearest") {
  element.scrollIntoView({ block });
  // An iPhone's keyboard covers the page without making it shorter.
  const { top, bottom } = element.getBoundingClientRect();
  const edge = visualViewport?.offsetTop ?? 0;
  const covered = Math.min(bottom + MARGIN - edge - height(), top - edge);
  if (covered > 0) scrollBy(0, covered);
}

/** Call a listener as the keyboard opens, in place of any earlier one. @param {() => void} listener */
export function whenKeyboardOpens(listener) {
  if (!visualViewport) return;
  let before = height();
  visualViewport.onresize = () => {
    if (before - height() > LEAST_KEYBOARD_HEIGHT) listener();
    before = height();
  };
}
