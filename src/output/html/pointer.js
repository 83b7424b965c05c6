/*
 * Reads out a chart's points to a mouse, a finger or the keyboard, and selects a range by dragging.
 * dygraphs only draws: its own readout goes by x alone, and so misses a tall point among small ones.
 */
/* global best, clamp, element */
/* exported chartPointer */

const REACH_PX = 40;
const LEAST_DRAG_PX = 8;

/* A function that gives a point's place in pixels, or null if it is outside the plot. */
function placer(graph) {
  const area = graph.getArea(), [left, right] = graph.xAxisRange(), [bottom, top] = graph.yAxisRange();
  return ({ x, y }) => (x < left || x > right ? null
    : [area.x + area.w * (x - left) / (right - left), area.y + area.h * (top - y) / (top - bottom)]);
}

function nearestPoint(graph, points, [atX, atY], reach) {
  const place = placer(graph);
  return best(points, (point) => {
    const [x, y] = place(point) ?? [Infinity, 0], distance = Math.hypot(x - atX, y - atY);
    return distance <= reach ? -distance : -Infinity;
  });
}

/* Left and right go by x, and up and down by height. The first key goes to the highest point. */
function pointAfterKey(graph, points, current, key) {
  const order = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowDown: ["y", -1], ArrowUp: ["y", 1] }[key];
  if (!order) return null;
  const [field, step] = order, shown = points.filter(placer(graph)).sort((a, b) => a[field] - b[field]);
  return shown.includes(current) ? shown[shown.indexOf(current) + step] ?? current : best(shown, ({ y }) => y);
}

/* Calls onZoom(from, to) after a drag, and onTap(event) after a press that was none. */
function followDrags(surface, figure, { onZoom, onTap }) {
  const band = surface.appendChild(element("div", { className: "selection", hidden: true }));
  const xOf = (event) => event.clientX - surface.getBoundingClientRect().left;
  let start = null;
  const ends = (event) => [start, clamp(xOf(event), 0, surface.clientWidth)].sort((a, b) => a - b);

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    start = xOf(event);
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", (event) => {
    if (start === null || !onZoom) return;
    const [from, to] = ends(event);
    band.hidden = to - from < LEAST_DRAG_PX;
    Object.assign(band.style, { left: `${from}px`, width: `${to - from}px` });
  });
  surface.addEventListener("pointerup", (event) => {
    if (start === null) return;
    const [from, to] = ends(event);
    if (to - from < LEAST_DRAG_PX) onTap(event);
    else onZoom?.(figure.graph.toDataXCoord(from), figure.graph.toDataXCoord(to));
  });
  surface.addEventListener("lostpointercapture", () => { [start, band.hidden] = [null, true]; });
}

/*
 * Returns the element that lies over the plot. Points are { x, y }, and describe(point) gives lines of text.
 * onPick(point) and onZoom(from, to) are optional. The element's mark(point) keeps a point read out.
 */
function chartPointer(figure, points, { describe, onPick, onZoom, reach = REACH_PX }) {
  const ring = element("div", { className: "ring", hidden: true }), readout = element("output", { hidden: true });
  const surface = element("div", { className: "pointer", tabIndex: 0, role: "application" }, ring, readout);
  let pointed = null, marked = null;

  surface.refresh = () => {
    const point = pointed ?? marked, place = point && placer(figure.graph)(point);
    ring.hidden = readout.hidden = !place;
    if (!place) return;
    const [x, y] = place;
    readout.replaceChildren(...describe(point).filter(Boolean).map((line) => element("div", {}, line)));
    ring.classList.toggle("marked", point === marked);
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
    // At the left edge it has all the room, so it is measured there.
    readout.style.left = 0;
    readout.style.left = `${clamp(x - readout.offsetWidth / 2, 0, surface.clientWidth - readout.offsetWidth - 1)}px`;
    readout.style.top = `${y < surface.clientHeight / 2 ? y + 14 : y - 14 - readout.offsetHeight}px`;
  };
  surface.mark = (point) => {
    [pointed, marked] = [null, point];
    surface.refresh();
  };
  const pointAt = (point) => {
    pointed = point;
    surface.refresh();
  };
  const pointUnder = ({ clientX, clientY }) => {
    const { left, top } = surface.getBoundingClientRect();
    return nearestPoint(figure.graph, points, [clientX - left, clientY - top], reach) ?? null;
  };
  const pick = onPick ?? surface.mark;

  followDrags(surface, figure, { onZoom, onTap: (event) => pick(pointUnder(event)) });
  surface.addEventListener("pointermove", (event) => pointAt(event.buttons ? null : pointUnder(event)));
  for (const type of ["pointerleave", "blur"]) surface.addEventListener(type, () => pointAt(null));
  surface.addEventListener("keydown", (event) => {
    const next = !event.altKey && !event.metaKey && pointAfterKey(figure.graph, points, pointed ?? marked, event.key);
    if (next) pointAt(next);
    else if (event.key === "Enter") pick(pointed ?? marked);
    else if (event.key === "Escape") pick(null);
    else return;
    event.preventDefault();
  });
  return surface;
}
