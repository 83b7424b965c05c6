/* Makes elements. Strings only ever become text nodes, so users' text cannot turn into markup. */
/* exported element, button, picker, quiet, card, groupBy */

/* Children that are null or false are left out. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

function button(text, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, text);
}

/* The address says what is picked, so the browser must not put back an earlier choice. */
function picker(label, names, onPick) {
  const select = element("select", { ariaLabel: label, autocomplete: "off", onchange: () => onPick(select.selectedIndex) },
    names.map((name) => element("option", {}, name)));
  return select;
}

function quiet(text) {
  return element("p", { className: "quiet" }, text);
}

function card(id, title, ...children) {
  return element("section", { id }, element("h2", {}, title), ...children);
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
