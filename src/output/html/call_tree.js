/*
 * The tree of calls, whole or folded. A call is { frame, caller, callees, total }, and a frame { name, file, line }.
 * The address names a call by its index in the whole tree, and a tree's `of` gives the call that stands for it there.
 */
/* global best */
/* exported wholeTree, foldedTree, weighTree, indexOfCall, callingLine, searchTree */

/* Without --app or a Rails application, the application is whatever lies outside these. */
const LIBRARY_PATH = /\/(gems|vendor|node_modules|lib\/ruby)\/|^(<internal:|uri:classloader:|(java|javax|jdk|sun|org\/jruby)\/)/;
const TEMPLATE_METHOD = /#<Class>#_.*_\d+_\d+$/;

function addCall(calls, caller, frame) {
  const call = { frame, caller, callees: [], total: 0 };
  caller?.callees.push(call);
  calls.push(call);
  return call;
}

/* Rails makes up a name for each template's method, and another in each process. Its file names it better. */
function withTemplatesNamed(frames, files) {
  const templates = new Map();
  return frames.map((frame) => {
    const { name, file, line } = frame, place = `${file}:${line}`;
    if (!line || !TEMPLATE_METHOD.test(name)) return frame;
    if (!templates.has(place)) templates.set(place, { name: files[file].name.split("/").slice(-2).join("/"), file, line });
    return templates.get(place);
  });
}

function wholeTree({ frames: given, files, calls: pairs }) {
  const frames = withTemplatesNamed(given, files), calls = [];
  addCall(calls, null, { name: "all" });
  for (let i = 0; i < pairs.length; i += 2) addCall(calls, calls[pairs[i]], frames[pairs[i + 1]]);
  return { frames, calls, of: calls };
}

/* Keeps the application's frames, and below the last of them only the frame that it called. */
function foldedTree(whole, { files, weights, calls: pairs }) {
  const hasApp = weights.some((type) => type.has_app), outside = { name: "[outside the application]" };
  const ownFiles = files.map((file) => (hasApp ? file.is_app : !LIBRARY_PATH.test(file.name)));
  const calls = [], of = [addCall(calls, null, whole.calls[0].frame)], innermostOwn = [...of];
  const callee = (caller, frame) => caller.callees.find((each) => each.frame === frame) ?? addCall(calls, caller, frame);

  for (let i = 1; i < whole.calls.length; i++) {
    const { frame } = whole.calls[i], caller = pairs[2 * i - 2], own = innermostOwn[caller];
    if (ownFiles[frame.file]) of[i] = callee(own, frame);
    else of[i] = of[caller] === own ? callee(own, own.caller ? frame : outside) : of[caller];
    innermostOwn[i] = ownFiles[frame.file] ? of[i] : own;
  }
  return { calls, of };
}

/* Sets each call's total, from the amounts that end in the calls of the whole tree. */
function weighTree({ calls, of }, ends) {
  for (const call of calls) call.total = 0;
  for (const [index, amount] of ends) of[index].total += amount;
  for (let i = calls.length - 1; i > 0; i--) calls[i].caller.total += calls[i].total;
}

/* The index of the heaviest call of the whole tree that a call of `tree` stands for. */
function indexOfCall(call, tree, whole) {
  return best(whole.calls.keys(), (i) => (tree.of[i] === call ? whole.calls[i].total : -Infinity));
}

/* A C function has no line of its own, so this is the frame of the nearest caller that has one. */
function callingLine(call) {
  while (call && !call.frame.line) call = call.caller;
  return call?.frame;
}

/* The frames that have the text in their name or path; their calls' total, each sample once; and the widest call. */
function searchTree(whole, files, text) {
  const wanted = text.toLowerCase(), has = (name) => name.toLowerCase().includes(wanted);
  const matches = new Set(whole.frames.filter(({ name, file }) => text && (has(name) || has(files[file]?.name ?? ""))));
  const outermost = [], open = matches.size > 0 ? [whole.calls[0]] : [];
  for (const call of open) {
    if (matches.has(call.frame)) outermost.push(call);
    else for (const callee of call.callees) if (callee.total > 0) open.push(callee);
  }
  return { matches, total: outermost.reduce((sum, { total }) => sum + total, 0), widest: best(outermost, ({ total }) => total) };
}
