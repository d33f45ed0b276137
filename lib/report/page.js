// What a report's page does: its tables sort, copy and save, and a finding shows its evidence.
// A cell with a number has the attribute data-n, whose value is in the unit of its heading's
// data-unit, or else of its own. With no value, the number is the cell's text.

function addButton(parent, text, action) {
  const button = parent.appendChild(document.createElement("button"));
  button.textContent = text;
  button.addEventListener("click", () => action(button));
  return button;
}

const rowsOf = (table) => [...table.tBodies[0].rows];
const headingsOf = (table) => [...table.tHead.rows[0].cells];
const numberOf = (cell) => ("n" in cell.dataset ? parseFloat(cell.dataset.n || cell.textContent) : NaN);

// An empty first cell stands for the one above it, which holds only in the page's own order.
function fillFirstColumn(table) {
  let above = "";
  for (const { cells } of rowsOf(table)) above = cells[0].textContent ||= above;
}

// Cells with no value come last, in either direction.
function sortBy(table, heading) {
  const isNumeric = heading.classList.contains("number");
  const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : isNumeric;
  const collator = new Intl.Collator("en", { numeric: true });
  const isMissing = (cell) => (isNumeric ? isNaN(numberOf(cell)) : cell.textContent === "-");
  const compare = (a, b) => (isNumeric ? numberOf(a) - numberOf(b) : collator.compare(a.textContent, b.textContent));
  fillFirstColumn(table);
  const cells = rowsOf(table).map((row) => row.cells[heading.cellIndex]);
  cells.sort((a, b) => isMissing(a) - isMissing(b) || (isDescending ? compare(b, a) : compare(a, b)));
  table.tBodies[0].append(...cells.map((cell) => cell.parentNode));
  for (const other of headingsOf(table)) other.ariaSort = null;
  heading.ariaSort = isDescending ? "descending" : "ascending";
}

// A figure that is only a bound, or covers a part of the time, keeps the words that say so. Text
// that a spreadsheet would take for a formula or a quotation gets an apostrophe before it.
function exportCell(cell) {
  const text = cell.textContent.replace(/\s+/g, " ").trim();
  if (text === "-") return "";
  if (cell.dataset.n && !/[\u2265(]/.test(text)) return String(numberOf(cell));
  return /^[=+\-@"]/.test(text) && !("n" in cell.dataset) ? `'${text}` : text;
}

function toTsv(table, rows = rowsOf(table)) {
  const headings = headingsOf(table).filter((heading) => !("picture" in heading.dataset));
  const name = ({ textContent, dataset }) => textContent.replace(/^[=+\-@"]/, "'$&") + (dataset.unit ? ` (${dataset.unit})` : "");
  fillFirstColumn(table);
  // Where each row has a unit of its own, those make a last column.
  const unitOf = (within) => within.querySelector("td[data-unit]")?.dataset.unit;
  const last = (text) => (unitOf(table) === undefined ? [] : [text ?? ""]);
  const lines = rows.map((row) => [...headings.map(({ cellIndex }) => exportCell(row.cells[cellIndex])), ...last(unitOf(row))]);
  return [[...headings.map(name), ...last("unit")], ...lines].map((line) => `${line.join("\t")}\n`).join("");
}

// Shows the reader that columns lie out of sight.
function addScrollCue(box, header) {
  const cue = Object.assign(header.appendChild(document.createElement("span")), { textContent: "scrolls sideways \u2192" });
  new ResizeObserver(() => (cue.hidden = box.scrollWidth <= box.clientWidth + 1)).observe(box);
  cue.className = "cue";
}

for (const box of document.querySelectorAll(".table")) {
  const table = box.firstElementChild;
  const header = box.previousElementSibling;
  for (const heading of headingsOf(table).filter(({ textContent }) => textContent)) {
    const text = heading.textContent;
    heading.replaceChildren();
    addButton(heading, text, () => sortBy(table, heading)).title = "Sort by this column";
  }
  addButton(header, "Copy", async (button) => {
    await navigator.clipboard.writeText(toTsv(table));
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  addButton(header, "TSV", () => {
    const href = URL.createObjectURL(new Blob([toTsv(table)], { type: "text/tab-separated-values" }));
    const download = `${header.firstChild.textContent.toLowerCase().replaceAll(" ", "-")}.tsv`;
    Object.assign(document.createElement("a"), { href, download }).click();
  });
  addScrollCue(box, header);
}

// A selection of several cells is copied as whole rows, so that each lands under its heading.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const within = selection.rangeCount ? selection.getRangeAt(0).commonAncestorContainer : null;
  if (!within?.matches?.(".table, table, tbody, tr")) return;
  const table = within.closest(".table").firstElementChild;
  const rows = rowsOf(table).filter((row) => selection.containsNode(row, true));
  event.clipboardData.setData("text/plain", toTsv(table, rows));
  event.preventDefault();
});

// Marks the rows that have a key of the evidence, and none that speaks against it.
function markRows(evidence) {
  for (const table of document.querySelectorAll("table")) {
    const keys = headingsOf(table).filter(({ dataset }) => dataset.name in evidence);
    const agrees = (row) => keys.every(({ dataset, cellIndex }) => evidence[dataset.name].includes(row.cells[cellIndex].textContent));
    for (const row of rowsOf(table)) row.classList.toggle("marked", keys.length > 0 && agrees(row));
    const [box, first] = [table.parentNode, table.querySelector(".marked")];
    if (first) box.scrollTop = first.offsetTop - box.clientHeight / 2;
  }
}

const plot = document.querySelector(".tplot:has(template)");
for (const finding of plot ? document.querySelectorAll(".findings > li") : []) {
  const evidence = {};
  for (const { value, textContent } of finding.querySelectorAll("data")) (evidence[value] ??= []).push(textContent);
  addButton(finding.lastElementChild, "Show in the plots", () => {
    markRows(evidence);
    plot.dispatchEvent(new CustomEvent("tplot-show", { detail: { from: +finding.dataset.from, to: +finding.dataset.to, evidence } }));
  });
}
plot?.addEventListener("tplot-reset", () => markRows({}));

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((details) => (details.open = true)));
