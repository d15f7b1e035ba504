// Numbers as text, and the parts of a page. Every string enters the page as a text node.

const main = document.querySelector("main");

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function digits(value) {
  const rounded = Number(value.toPrecision(3));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e5);
  return plain ? String(rounded) : rounded.toExponential().replace("+", "");
}

const counted = (count, noun) => `${count} ${noun}${Number(count) === 1 ? "" : "s"}`;
const inPoints = (share) => (100 * share).toFixed(2).replace("-0.00", "0.00");
const percent = (share, places = 2) => `${(100 * share).toFixed(places)}%`;
const span = (interval, format) => `${format(interval.low)} to ${format(interval.high)}`;
const spaced = (name) => name.replaceAll("_", " ").replace(/\bsram\b/, "SRAM");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const least = (values) => values.reduce((first, second) => Math.min(first, second), Infinity);
const greatest = (values) => values.reduce((first, second) => Math.max(first, second), -Infinity);

// The multiple of a unit that suits `value`.
function unitFor(value, symbol) {
  if (symbol === "m²") return { size: 1e-6, name: "mm²" };
  const prefixes = ["a", "f", "p", "n", "µ", "m", "", "k", "M", "G"];
  const step = value > 0 ? Math.max(-6, Math.min(3, Math.floor(Math.log10(value) / 3 + 1e-9))) : 0;
  return { size: 1000 ** step, name: prefixes[step + 6] + symbol };
}

function quantity(value, symbol) {
  const spans = symbol === "s" ? [[31557600, "y"], [86400, "d"], [3600, "h"], [1, "s"]] : [];
  const long = spans.find(([size]) => value >= size);
  const { size, name } = long ? { size: long[0], name: long[1] } : unitFor(value, symbol);
  return `${digits(value / size)} ${name}`;
}

function addHeading(title, summary, notes) {
  document.title = `${title} · hdxbar`;
  add(main, "h1", title);
  add(main, "p", summary);
  for (const note of notes) add(main, "p", note, "note");
}

// Each figure is a name, a value and a remark.
function addFigures(figures) {
  const row = add(main, "div", "", "figures");
  for (const [name, value, remark] of figures) {
    const box = add(row, "div", "", "figure");
    add(box, "p", name);
    add(box, "strong", value);
    add(box, "p", remark);
  }
}

function addSection(title) {
  if (title) add(main, "h2", title);
  return add(main, "div", "", "charts");
}

function addDetails(title, open = false) {
  const details = add(main, "details");
  details.open = open;
  add(details, "summary", title);
  return details;
}

function addTable(title, columns, rows, open = false) {
  const table = add(addDetails(title, open), "table");
  for (const cells of [columns, ...rows]) {
    const row = add(table, "tr");
    for (const cell of cells) add(row, cells === columns ? "th" : "td", cell);
  }
}

function addChoice(parent, name, options, selected, onChange) {
  const select = add(add(parent, "label", `${name} `), "select");
  for (const option of options) add(select, "option", option);
  select.selectedIndex = selected;
  select.addEventListener("change", () => onChange(select.selectedIndex));
}

// `result` is any object with the header of a result.
function addCredits({ hdxbar_version: version, hdxbar_commit: commit }) {
  add(main, "p", `Made by hdxbar ${version}${commit ? `, commit ${commit}` : ""}. Charts are drawn by Vega.`);
}

function addSettings(config, settings, result) {
  add(main, "h2", "Settings and prices");
  add(addDetails("Settings that differ from the defaults", true), "pre", config || "None.");
  const entries = Object.entries(settings);
  const prices = entries
    .filter(([key]) => key.startsWith("technology.") && key.endsWith(".provenance"))
    .map(([key]) => key.slice(0, -".provenance".length));
  addTable("Prices and their provenance", ["Price", "Value (SI)", "Provenance", "Source"],
    prices.map((key) =>
      [key, settings[key], settings[`${key}.provenance`], settings[`${key}.source`]]));
  addTable("Every other setting", ["Key", "Value (SI)"],
    entries.filter(([key]) => !prices.some((price) => key === price || key.startsWith(`${price}.`))));
  addCredits(result);
}
