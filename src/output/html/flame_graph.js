/* Draws a flame graph, callers above callees. It is one stop for Tab, and the arrow keys move within it. */
/* global button, element */
/* exported flameGraph, frameName */

const FLAME_ROW_PX = 22;
const NARROWEST_FLAME = 0.003;
const MOST_CALLERS = 3;

function frameName({ name, line }) {
  return line ? `${name}:${line}` : name;
}

/* The focus and its callers take the whole width. Of a deep stack, one box stands for the outer callers. */
function layOutFlames(focus) {
  const path = [];
  for (let call = focus; call; call = call.caller) path.push({ call, left: 0, width: 1 });
  const skipped = path.length - MOST_CALLERS - 2;
  if (skipped > 1) path.splice(MOST_CALLERS + 1, skipped, { ...path[MOST_CALLERS + 1], skipped });
  const boxes = path.reverse().map((box, depth) => ({ ...box, depth }));
  for (let i = boxes.length - 1; i < boxes.length; i++) {
    let { left } = boxes[i];
    for (const call of boxes[i].call.callees.sort((a, b) => b.total - a.total)) {
      const width = call.total / focus.total;
      if (width >= NARROWEST_FLAME) boxes.push({ call, left, width, depth: boxes[i].depth + 1 });
      left += width;
    }
  }
  return boxes;
}

/* Boxes are in the order of their rows, and from left to right within a row. */
function boxAfterKey(boxes, box, key) {
  const row = (step) => boxes.filter(({ depth }) => depth === box.depth + step);
  if (key === "ArrowUp") return row(-1).find(({ call }) => call === box.call.caller) ?? row(-1)[0];
  if (key === "ArrowDown") return row(1).find(({ call, width }) => call.caller === box.call || width === 1 && box.width === 1);
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  return step && row(0)[row(0).indexOf(box) + step];
}

/* describe(call) gives a call's figures, for onPoint(text) and for screen readers. */
function flameGraph(focus, { classOf, describe, onPick, onPoint }) {
  const boxes = layOutFlames(focus), graph = element("div", { role: "group", ariaLabel: "Calls" });
  for (const box of boxes) {
    const { call, left, width, depth, skipped } = box, title = describe(call);
    const onkeydown = (event) => {
      if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
      event.preventDefault();
      boxAfterKey(boxes, box, event.key)?.element.focus();
    };
    box.element = button(skipped ? `… ${skipped} more callers` : frameName(call.frame), () => onPick(call), {
      title, className: skipped ? "" : classOf(call.frame), tabIndex: call === focus ? 0 : -1,
      onkeydown, onfocus: () => onPoint(title), onpointerenter: () => onPoint(title),
    });
    Object.assign(box.element.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${depth * FLAME_ROW_PX}px` });
    if (call === focus) box.element.ariaCurrent = "true";
    graph.append(box.element);
  }
  graph.style.height = `${(boxes.at(-1).depth + 1) * FLAME_ROW_PX}px`;
  return element("div", { className: "flames", onpointerleave: () => onPoint(describe(focus)) }, graph);
}
