/* The card with the flame graph and the source. It shows the `by`, `call`, `fold`, `search`, `file` and `line` of the view. */
/* global best, button, bytes, callingLine, card, changeView, duration, element, flameGraph, foldedTree, frameName, indexOfCall,
   largest, number, percent, quiet, scrollToMarkedLine, searchTree, sourceView, weighTree, wholeTree */
/* exported profileCard */

/* They are large, so each is made once, when it is first needed. */
const trees = {};

function amountText(amount, unit) {
  if (unit === "ms") return duration(amount);
  return unit === "bytes" ? bytes(amount) : `${number(amount)} ${amount === 1 ? unit.replace(/s$/, "") : unit}`;
}

/* What the view selects of one process's samples, or of all. */
function profileState(profile, samplesByWeight, types, view) {
  const type = types.find(({ name }) => name === view.by) ?? types[0], samples = samplesByWeight[type.name];
  const folds = !type.is_native && (view.fold ? view.fold === "1" : type.has_app);
  const whole = trees.whole ??= wholeTree(profile), tree = folds ? trees.folded ??= foldedTree(whole, profile) : whole;
  for (const each of new Set([whole, tree])) weighTree(each, samples.ends);

  const chosen = tree.of[Number(view.call)] ?? tree.calls[0];
  let focus = chosen;
  while (focus.caller && !focus.total) focus = focus.caller;
  const found = searchTree(whole, profile.files, view.search ?? "");
  return { type, samples, folds, whole, tree, chosen, focus, found, all: whole.calls[0].total };
}

function figuresText(amount, { type, all }, isLowerBound) {
  return `${isLowerBound ? "at least " : ""}${amountText(amount, type.unit)}, ${percent(amount / all)}`;
}

/* Calls that were too narrow for the page may belong to a match, or to a frame that folding joins. */
function searchText(state, view) {
  const { found, samples, folds, tree } = state;
  if (!view.search) return "";
  if (!found.widest) return "No match.";
  const isFoldedAway = folds && !tree.calls.some(({ frame, total }) => total > 0 && found.matches.has(frame));
  return `Matches: ${figuresText(found.total, state, samples.narrow > 0)}${isFoldedAway ? ", in folded frames" : ""}. ` +
    "Enter goes to the widest.";
}

function pickCall(index, changes) {
  changeView({ call: index || null, file: null, line: null, ...changes });
}

function flamesOf(profile, state, onPick) {
  const { focus, chosen, found, folds, samples, type } = state, readout = element("p", { className: "call" });
  const describe = (call) => `${frameName(call.frame)}: ${figuresText(call.total, state, folds && samples.narrow > 0 && call.caller)}`;
  const classOf = (frame) => {
    if (found.matches.has(frame)) return "match";
    return frame.line && (!type.has_app || profile.files[frame.file].is_app) ? "has-line" : "";
  };
  readout.append(describe(focus));
  return [
    flameGraph(focus, { classOf, describe, onPick, onPoint: (text) => readout.replaceChildren(text) }),
    readout,
    chosen !== focus && quiet(`${frameName(chosen.frame)} has no samples here, so its nearest caller is shown.`),
  ];
}

function sourceOf(profile, { samples, focus, all }, view) {
  const heaviest = best(samples.files, ({ lines }) => largest(lines.map(([, self]) => self)));
  const named = samples.files.find(({ file }) => String(file) === view.file);
  const line = named?.lines.find(([n]) => String(n) === view.line)?.[0];
  const place = named ? { file: named.file, line } : focus.caller ? callingLine(focus) : { file: heaviest?.file };
  // Until a call is picked, line numbers without their text are not worth the room.
  if (!heaviest || (!named && !focus.caller && !profile.files[place.file].text)) return [];
  return sourceView(profile.files, samples.files, all, {
    place: place ?? {}, onPickFile: (file) => changeView({ file, line: null }),
  });
}

/* In the tables of top lines, a "path:line" that fits one file becomes a link to its source. */
function linkTopLines(table, profile, samples, reveal) {
  for (const cell of table.querySelectorAll("td:not(.number)")) {
    const [text, path, line] = cell.textContent.match(/^(?:\.\.\.\/)?(.+):(\d+)$/) ?? [];
    const fitting = text ? samples.files.filter(({ file }) => `/${profile.files[file].name}`.endsWith(`/${path}`)) : [];
    if (fitting.length === 1) cell.replaceChildren(button(text, () => reveal(fitting[0].file, line), { className: "link" }));
  }
}

/* Null if the tab has no samples. The card's update(view) follows the address. */
function profileCard(profile, samplesByWeight, tab, whose) {
  const types = profile.weights.filter((type) => type.tab === tab.dataset.tab && samplesByWeight[type.name]);
  if (types.length === 0) return null;
  let state;
  const switches = types.map(({ name, title }) => button(title, () => changeView({ by: name })));
  const fold = element("input", { type: "checkbox", autocomplete: "off", onchange: () => changeView({ fold: Number(fold.checked) }) });
  const search = element("input", {
    type: "search", ariaLabel: "Search calls", placeholder: "Search calls and files", autocomplete: "off",
    oninput: () => changeView({ search: search.value || null }, { replace: true }),
    onkeydown({ key }) {
      const { found: { widest }, whole, tree } = state, index = whole.calls.indexOf(widest);
      if (key === "Enter" && widest) pickCall(index, tree.of[index].frame !== widest.frame && { fold: 0 });
    },
  });
  const about = quiet(""), matches = element("output", { className: "quiet" }), flames = element("div"), source = element("div");
  const controls = element("div", { className: "controls" }, types.length > 1 && element("div", { className: "switch" }, switches),
    search, !types[0].is_native && element("label", {}, fold, " Only the application's frames"), matches);
  const made = card("profile", "Flame graph", controls, about, flames, source);

  const onPick = (call) => {
    pickCall(indexOfCall(call, state.tree, state.whole));
    flames.querySelector("[aria-current]").focus({ preventScroll: true });
    for (const part of [source, flames]) part.scrollIntoView({ block: "nearest" });
  };
  const revealLine = (file, line) => {
    changeView({ file, line });
    source.querySelector(".source").focus({ preventScroll: true });
    source.scrollIntoView({ block: "nearest" });
  };
  made.update = (view) => {
    const pickerHadFocus = document.activeElement.matches("#profile select");
    state = profileState(profile, samplesByWeight, types, view);
    const { type, samples } = state;
    switches.forEach((choice, i) => { choice.ariaPressed = String(types[i] === type); });
    fold.checked = state.folds;
    if (search.value !== (view.search ?? "")) search.value = view.search ?? "";
    matches.textContent = searchText(state, view);
    about.textContent = `${samples.total}${whose}. The width of a call shows ${type.meaning}. ` +
      "Callers are above. Pick a call to widen it and see its line.";
    flames.replaceChildren(...flamesOf(profile, state, onPick).filter(Boolean));
    source.replaceChildren(...sourceOf(profile, state, view));
    scrollToMarkedLine(source);
    if (pickerHadFocus) source.querySelector("select")?.focus();
    for (const table of tab.querySelectorAll("[data-weight]")) table.hidden = table.dataset.weight !== type.name;
  };
  for (const table of tab.querySelectorAll("[data-weight]")) {
    linkTopLines(table, profile, samplesByWeight[table.dataset.weight], revealLine);
  }
  return made;
}
