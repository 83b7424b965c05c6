/*
 * Elements and number formats for charts and the flame graph. Tables and sentences come ready-made in the HTML.
 * Strings only ever become text nodes, and null is what was not measured.
 */
/* exported element, button, picker, quiet, card, number, duration, percent, bytes, plural, largest, groupBy */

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

const wholeFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const shortFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function number(value) {
  return value === null ? UNKNOWN : (value >= 100 ? wholeFormat : shortFormat).format(value);
}

function duration(ms) {
  if (ms === null) return UNKNOWN;
  return ms >= 1000 ? `${number(ms / 1000)} s` : `${number(ms)} ms`;
}

/* A share just under 1 must not be rounded to 100%. */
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
