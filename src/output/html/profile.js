/* A flame graph and the annotated source, weighed by CPU samples or by the pauses a line set off. */
/* global button, card, duration, element, largest, percent, picker, plural, quiet, table */
/* exported profileCard */

const FLAME_ROW_PX = 22;
const NARROWEST_FLAME = 0.003;
const CONTEXT_LINES = 3;
const WEIGHTS = {
  cpu: { title: "CPU", format: (samples) => plural(samples, "sample"), meaning: "Samples of CPU time" },
  gc: { title: "GC", format: duration, meaning: "Pause time, charged to the line that set it off" },
};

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

function flameGraph({ root, focus, weight }, onPick) {
  const boxes = layOutFlames(focus, weight);
  const graph = element("div", { className: "flames" }, boxes.map(({ call, left, width, depth }) => {
    const name = call.line ? `${call.name}:${call.line}` : call.name, amount = call.total[weight];
    const title = `${name}, ${WEIGHTS[weight].format(amount)}, ${percent(amount / root.total[weight])}`;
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
  const shareColumn = (part) => ({ title: part, numeric: true, cell: (n) => share(n, part) > 0 && percent(share(n, part)) });
  const numbers = excerpt([...charged.keys()], text.length);
  const listing = table([
    shareColumn("self"),
    shareColumn("total"),
    { title: "line", numeric: true, cell: (n) => String(n ?? "⋮") },
    { title: "source", cell: (n) => n && text[n - 1] },
  ], numbers);

  listing.classList.add("source");
  listing.querySelectorAll("tbody tr").forEach((row, i) => {
    row.style.background = `color-mix(in srgb, var(--series-1) ${50 * Math.sqrt(share(numbers[i], "self"))}%, transparent)`;
    if (focus.file === file.id && focus.line === numbers[i]) row.ariaCurrent = "true";
  });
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

function profileCard({ calls, files, report }) {
  const root = linkCalls(calls), body = element("div");
  const weights = Object.keys(WEIGHTS).filter((weight) => root.total[weight] > 0);
  if (weights.length === 0) return null;
  const switches = weights.map((weight) => button(WEIGHTS[weight].title, () => show(weight, root), { value: weight }));

  function show(weight, focus) {
    const view = { root, focus, weight }, { meaning, format } = WEIGHTS[weight];
    const pick = (call) => {
      show(weight, call);
      body.querySelector(".flames [aria-current]").focus({ preventScroll: true });
      const row = body.querySelector(".source [aria-current]");
      row?.closest(".source").scrollTo(0, row.offsetTop - 100);
    };
    for (const choice of switches) choice.ariaPressed = String(choice.value === weight);
    body.replaceChildren(
      quiet(`${meaning}: ${format(root.total[weight])}${report.processes.length > 1 ? ", of all processes" : ""}. ` +
        "Callers are above. Pick a call to widen it and see its line."),
      flameGraph(view, pick), ...sourceView(files, view));
  }
  show(weights[0], root);
  return card("profile", "Where the time goes", element("div", { className: "controls" }, switches), body);
}
