// Keeping things in sight on a screen that a keyboard may half cover.

const MARGIN = 8; // pixels
const SHORT = 520; // pixels; a phone has no more while its keyboard is up
const KEYBOARD = 120; // the least that one takes; a browser's own bars take less

const height = () => visualViewport?.height ?? innerHeight;

export const isCramped = () => height() < SHORT;

/** @param {Element} element @param {ScrollLogicalPosition} block */
export function bringIntoView(element, block = "nearest") {
  element.scrollIntoView({ block });
  // An iPhone's keyboard covers the page without making it shorter.
  const { top, bottom } = element.getBoundingClientRect();
  const edge = visualViewport?.offsetTop ?? 0;
  const covered = Math.min(bottom + MARGIN - edge - height(), top - edge);
  if (covered > 0) scrollBy(0, covered);
}

/** It takes the place of any earlier listener. @param {() => void} listener */
export function whenKeyboardOpens(listener) {
  if (!visualViewport) return;
  let before = height();
  visualViewport.onresize = () => {
    if (before - height() > KEYBOARD) listener();
    before = height();
  };
}
