/* A flame graph and the annotated source, by one weight type. Amounts are arrays, indexed by `weight`. */
/* global button, bytes, card, duration, element, largest, number, percent, picker, quiet */
/* exported profileCard */

const FLAME_ROW_PX = 22;
const NARROWEST_FLAME = 0.003;
const CONTEXT_LINES = 3;

function amountText(amount, unit) {
  if (unit === "ms") return duration(amount);
  return unit === "bytes" ? bytes(amount) : `${number(amount)} ${amount === 1 ? unit.replace(/s$/, "") : unit}`;
}

function linkCalls(calls) {
  const linked = calls.map((call) => ({ ...call, callees: [] }));
  for (const call of linked.slice(1)) {
    call.caller = linked[call.caller];
    call.caller.callees.push(call);
  }
  return linked[0];
}

/* The focus and its callers take the whole width. */
function layOutFlames(focus, weight) {
  const boxes = [];
  for (let call = focus; call; call = call.caller) boxes.unshift({ call, left: 0, width: 1 });
  boxes.forEach((box, depth) => { box.depth = depth; });
  for (let i = boxes.length - 1; i < boxes.length; i++) {
    let { left } = boxes[i];
    for (const call of boxes[i].call.callees.sort((a, b) => b.total[weight] - a.total[weight])) {
      const width = call.total[weight] / focus.total[weight];
      if (width >= NARROWEST_FLAME) boxes.push({ call, left, width, depth: boxes[i].depth + 1 });
      left += width;
    }
  }
  return boxes;
}

function flameGraph({ root, focus, weight, unit }, onPick) {
  const boxes = layOutFlames(focus, weight);
  const graph = element("div", { className: "flames" }, boxes.map(({ call, left, width, depth }) => {
    const name = call.line ? `${call.name}:${call.line}` : call.name, amount = call.total[weight];
    const title = `${name}, ${amountText(amount, unit)}, ${percent(amount / root.total[weight])}`;
    const box = button(name, () => onPick(call), { title, className: call.line ? "has-line" : "" });
    Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${depth * FLAME_ROW_PX}px` });
    if (call === focus) box.ariaCurrent = "true";
    return box;
  }));
  graph.style.height = `${(largest(boxes.map(({ depth }) => depth)) + 1) * FLAME_ROW_PX}px`;
  return graph;
}

/* The numbers of the lines to list, with null where some are skipped. */
function excerpt(charged, lineCount) {
  const wanted = new Set(charged);
  for (const centre of charged) {
    const last = Math.min(lineCount, centre + CONTEXT_LINES);
    for (let n = Math.max(1, centre - CONTEXT_LINES); n <= last; n++) wanted.add(n);
  }
  return [...wanted].sort((a, b) => a - b).flatMap((n, i) => (i > 0 && !wanted.has(n - 1) ? [null, n] : [n]));
}

function sourceListing(file, { root, focus, weight }) {
  const text = file.text?.replace(/\n$/, "").split("\n") ?? [];
  const charged = new Map(file.lines.filter(({ total }) => total[weight]).map((line) => [line.number, line]));
  const share = (n, part) => (charged.get(n)?.[part][weight] ?? 0) / root.total[weight];
  const shareText = (n, part) => share(n, part) > 0 && percent(share(n, part));
  const numbers = excerpt([...charged.keys()], text.length);
  const row = (tag, cells) => element("tr", {}, cells.map((cell, i) => element(tag, { className: i < 3 ? "number" : "" }, cell)));
  const rows = numbers.map((n) => {
    const made = row("td", [shareText(n, "self"), shareText(n, "total"), String(n ?? "⋮"), n && text[n - 1]]);
    made.style.background = `color-mix(in srgb, var(--series-1) ${50 * Math.sqrt(share(n, "self"))}%, transparent)`;
    if (focus.file === file.id && focus.line === n) made.ariaCurrent = "true";
    return made;
  });
  const listing = element("div", { className: "source", tabIndex: 0 }, element("table", {},
    element("thead", {}, row("th", ["self", "total", "line", "source"])), element("tbody", {}, rows)));

  return [listing, file.text === null && quiet("This file's text is not in the page.")].filter(Boolean);
}

function sourceView(allFiles, view) {
  const { root, focus, weight } = view;
  const files = allFiles.filter(({ lines }) => lines.some(({ total }) => total[weight]))
    .sort((a, b) => b.self[weight] - a.self[weight]);
  if (files.length === 0) return [];
  const listing = element("div");
  const show = (index) => listing.replaceChildren(...sourceListing(files[index], view));
  const select = picker("File", files.map(({ name, self }) => `${percent(self[weight] / root.total[weight])} · ${name}`), show);

  select.selectedIndex = Math.max(0, files.findIndex(({ id }) => id === focus.file));
  show(select.selectedIndex);
  return [element("h3", {}, "Source"), element("div", { className: "controls" }, select), listing];
}

function profileCard({ weights, calls, files }, ofSeveralProcesses) {
  const root = linkCalls(calls), body = element("div");
  if (weights.length === 0) return null;
  const switches = weights.map((type) => button(type.title, () => show(type, root)));

  function show(type, focus) {
    const view = { root, focus, weight: type.index, unit: type.unit };
    const pick = (call) => {
      show(type, call);
      body.querySelector(".flames [aria-current]").focus({ preventScroll: true });
      const row = body.querySelector(".source [aria-current]");
      row?.closest(".source").scrollTo(0, row.offsetTop - 100);
    };
    switches.forEach((choice, i) => { choice.ariaPressed = String(weights[i] === type); });
    body.replaceChildren(
      quiet(`${type.total}${ofSeveralProcesses ? ", of all processes" : ""}. The width of a call shows ${type.meaning}. ` +
        "Callers are above. Pick a call to widen it and see its line."),
      flameGraph(view, pick), ...sourceView(files, view));
  }
  show(weights[0], root);
  return card("profile", "Flame graph", element("div", { className: "controls" }, switches), body);
}
