// A table of fields behaves as a spreadsheet does: arrows and Enter move, and a block of cells can be pasted.

import { all, on, one } from "./dom.js";
import { applyEdit, editOf } from "./edits.js";
import { stopTyping } from "./morph.js";
import { isTable, sendCells } from "./uploads.js";

/** @type {Record<string, [number, number]>} rows down, and cells to the right */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], Enter: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {HTMLElement} control
 * @param {number} down
 * @param {number} right
 */
function neighbour(control, down, right) {
  const [cell, table] = [control.closest("td, th"), control.closest("table")];
  if (!(cell instanceof HTMLTableCellElement) || !table) return undefined;
  const rows = all("tr:not(.fault-note)", HTMLTableRowElement, table);
  const row = rows.findIndex((candidate) => candidate.contains(cell));
  for (let at = row + down; rows[at]; at += down) {
    const next = rows[at]?.cells[cell.cellIndex + right];
    const found = next && one("input, :scope > button", HTMLElement, next);
    if (found || !down) return found;
  }
  return undefined;
}

/**
 * @param {HTMLElement} control
 * @param {KeyboardEvent} event
 */
async function onGridKey(control, event) {
  const [down, right] = MOVES[event.key] ?? [0, 0];
  const isText = control instanceof HTMLInputElement;
  if (!(down || right) || event.shiftKey || event.altKey || event.isComposing) return;
  if (isText ? right && !isAtEdge(control, right) : event.key === "Enter") return;
  event.preventDefault();
  const adder = one("#add-row", HTMLElement);
  if (event.key === "Enter" && adder && editOf(control).do === "set_cell" && !neighbour(control, 1, 0)) {
    await applyEdit(editOf(adder), adder.dataset.then);
    one("#grid tbody tr:last-child input", HTMLElement)?.focus();
    return;
  }
  const next = neighbour(control, down, right);
  next?.focus();
  if (next instanceof HTMLInputElement) next.select();
}

/**
 * @param {HTMLInputElement} input
 * @param {number} right
 */
function isAtEdge(input, right) {
  return right < 0 ? input.selectionStart === 0 : input.selectionEnd === input.value.length;
}

/**
 * Over the header, a block takes the place of the whole table.
 * @param {HTMLElement} input
 * @param {ClipboardEvent} event
 */
function onPaste(input, event) {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const [edit, form] = [editOf(input), one("#replace-table", HTMLFormElement)];
  if (edit.do === "set_cell" && /\t|\n./.test(text)) {
    event.preventDefault();
    stopTyping();
    applyEdit({ ...edit, do: "paste", value: text });
  } else if (edit.do === "rename_column" && form && isTable(text)) {
    event.preventDefault();
    sendCells(form, text);
  }
}

export function listenToGrids() {
  on("keydown", "[data-grid] :is(input, button)", onGridKey);
  on("paste", "[data-grid] input", onPaste);
}
