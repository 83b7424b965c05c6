/* Elements and numbers. Strings only ever become text nodes, and null is what was not measured. */
/* exported element, button, picker, quiet, card, notesCard, table, setHeading,
   number, duration, percent, bytes, plural, largest, groupBy */

const UNKNOWN = "n/a";

/* Children that are null or false are left out. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

function button(text, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, text);
}

function picker(label, names, onPick) {
  const select = element("select", { ariaLabel: label, onchange: () => onPick(select.selectedIndex) },
    names.map((name) => element("option", {}, name)));
  return select;
}

function quiet(text) {
  return element("p", { className: "quiet" }, text);
}

function card(id, title, ...children) {
  return element("section", { id }, element("h2", {}, title), ...children);
}

function notesCard(id, title, notes) {
  const list = element("ul", {}, notes.map((note) => element("li", {}, note)));
  return notes.length > 0 && Object.assign(card(id, title, list), { className: "notes" });
}

/* A column is { title, cell(row), numeric }. One that no row has a value for is left out. */
function table(columns, rows) {
  const known = (value) => value && value !== UNKNOWN;
  const shown = columns.filter((column) => rows.some((row) => known(column.cell(row))));
  const line = (tag, content) => element("tr", {},
    shown.map((column) => element(tag, { className: column.numeric ? "number" : "" }, content(column))));
  return element("div", { className: "scrolls", tabIndex: 0 }, element("table", {},
    element("thead", {}, line("th", (column) => column.title)),
    element("tbody", {}, rows.map((row) => line("td", (column) => column.cell(row))))));
}

function setHeading(title, ...details) {
  document.title = `${title} · pausewatch`;
  document.querySelector("header").replaceChildren(element("h1", {}, title), ...details.filter(Boolean));
}

const wholeFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const shortFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function number(value) {
  return value === null ? UNKNOWN : (value >= 100 ? wholeFormat : shortFormat).format(value);
}

function duration(ms) {
  if (ms === null) return UNKNOWN;
  return ms >= 1000 ? `${number(ms / 1000)} s` : `${number(ms)} ms`;
}

/* Almost all must not be rounded to all. */
function percent(share) {
  if (share === null) return UNKNOWN;
  return share > 0.999 && share < 1 ? ">99.9%" : `${number(100 * share)}%`;
}

function bytes(count) {
  if (count === null) return UNKNOWN;
  const power = Math.min(4, Math.floor(Math.log2(count || 1) / 10));
  return `${number(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function largest(values) {
  return values.reduce((a, b) => Math.max(a, b), -Infinity);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}
