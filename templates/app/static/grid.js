// A table of fields behaves as a spreadsheet does: arrows, Tab and Enter move, and a block of cells can be pasted.

import { all, on, one } from "./dom.js";
import { applyEdit, editOf } from "./edits.js";
import { showPage } from "./forms.js";
import { newId } from "./outbox.js";
import { stopTyping } from "./typing.js";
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
  const rows = all("tr:not(.fault-note, .removed)", HTMLTableRowElement, table);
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
function onGridKey(control, event) {
  const [down, right] = MOVES[event.key] ?? [0, 0];
  const isText = control instanceof HTMLInputElement;
  if (!(down || right) || event.shiftKey || event.altKey || event.isComposing) return;
  if (isText ? right && !isAtEdge(control, right) : event.key === "Enter") return;
  event.preventDefault();
  const next = neighbour(control, down, right);
  if (next) enter(next);
  else if (event.key === "Enter" && control instanceof HTMLInputElement) finishColumn(control);
}

/**
 * Tab goes from field to field, past the buttons and lists between them, which the next keys typed would work.
 * After the last row it adds another, unless that row is empty.
 * @param {HTMLElement} input
 * @param {KeyboardEvent} event
 */
function onTab(input, event) {
  const inputs = all("tr:not(.removed) input", HTMLElement, input.closest("table") ?? input);
  const next = inputs[inputs.indexOf(input) + (event.shiftKey ? -1 : 1)];
  const isFilled = all("input", HTMLInputElement, input.closest("tr") ?? input).some((cell) => cell.value.trim());
  if (next) enter(next);
  else if (!event.shiftKey && isFilled && endsTable(input)) addRow();
  else return;
  event.preventDefault();
}

/**
 * Whether a field on the last row in view is a cell of a table that can grow there.
 * @param {HTMLElement} input
 */
function endsTable(input) {
  const isLastRow = input.closest("tr")?.cells[0]?.textContent === one("#grid tbody", HTMLElement)?.dataset.rows;
  const isLastPage = isLastRow || !one("#next-rows", HTMLElement);
  return editOf(input).do === "set_cell" && isLastPage && Boolean(one("#add-row", HTMLElement));
}

/**
 * @param {HTMLElement} input
 * @param {KeyboardEvent} event
 */
function onFieldKey(input, event) {
  if (event.isComposing || event.ctrlKey || event.metaKey) return;
  if (event.key === "Tab" && !event.altKey) onTab(input, event);
  else if (event.key === "Escape") {
    const after = input.closest(".scroller")?.nextElementSibling;
    if (after) one("button, a", HTMLElement, after)?.focus();
  } else if (event.key === "ArrowDown" && event.altKey) {
    event.preventDefault();
    one("select", HTMLElement, input.closest("th[scope=col], tr") ?? input)?.focus();
  }
}

/**
 * Enter has no cell to go to. Whatever happens instead, the next key must not join the text of this one.
 * @param {HTMLInputElement} input
 */
function finishColumn(input) {
  if (endsTable(input)) addRow();
  else if (editOf(input).do === "set_cell") input.blur();
  else input.select();
}

/**
 * Move to a cell. The first rows of the next page are here already, hidden, so that no key waits for that page.
 * @param {HTMLElement} control
 */
function enter(control) {
  const row = control.closest("tr");
  if (row?.hidden) {
    row.hidden = false;
    showPage(one("#next-rows", HTMLAnchorElement)?.href);
  }
  control.focus();
  if (control instanceof HTMLInputElement) control.select();
}

/** Add a row to the page at once, and tell the server its id. Its template has %1% for that, and %2% for its number. */
function addRow() {
  const [button, template] = [one("#add-row", HTMLElement), one("#new-row", HTMLTemplateElement)];
  const body = one("#grid tbody", HTMLElement);
  if (!button || !template || !body) return;
  const [id, number] = [newId(), Number(body.dataset.rows) + 1];
  body.dataset.rows = String(number);
  body.insertAdjacentHTML("beforeend", template.innerHTML.replaceAll("%1%", id).replaceAll("%2%", `${number}`));
  applyEdit({ ...editOf(button), value: id }, button.dataset.then);
  one("tr:last-child input", HTMLElement, body)?.focus();
}

/**
 * The server empties the samples when a real figure comes. So does the page, before the next key can join one.
 * @param {HTMLElement} input
 */
function clearSamples(input) {
  for (const sample of all("input.sample", HTMLInputElement, input.closest("table") ?? input)) {
    sample.classList.remove("sample");
    if (sample !== input) sample.value = "";
  }
}

/**
 * @param {HTMLInputElement} input
 * @param {number} right
 */
function isAtEdge(input, right) {
  return right < 0 ? input.selectionStart === 0 : input.selectionEnd === input.value.length;
}

/**
 * Over the header, a line of cells names the columns, and a block is another table.
 * @param {HTMLElement} input
 * @param {ClipboardEvent} event
 */
function onPaste(input, event) {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const [edit, form] = [editOf(input, text), one("#replace-table", HTMLFormElement)];
  const isName = edit.do === "rename_column";
  if (isName && form && isTable(text)) sendCells(form, text);
  else if (isName && text.includes("\t")) applyEdit({ ...edit, do: "paste_names" });
  else if (edit.do === "set_cell" && /\t|\n./.test(text)) applyEdit({ ...edit, do: "paste" });
  else return;
  event.preventDefault();
  stopTyping();
  if (input instanceof HTMLInputElement) input.select();
}

export function listenToGrids() {
  on("keydown", "[data-grid] :is(input, button)", onGridKey);
  on("keydown", "[data-grid] input", onFieldKey);
  on("paste", "[data-grid] input", onPaste);
  on("click", "#add-row", addRow);
  on("input", "[data-grid] td input", clearSamples);
  on("focusin", "input.sample", (input) => input instanceof HTMLInputElement && input.select());
}
