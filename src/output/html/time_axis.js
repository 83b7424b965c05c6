/* The time axis that the charts over time share, in seconds. Its zoom is in the address. */
/* global button, changeView, clamp, element, offset */
/* exported timeAxis, timeTicks, zoomControls */

const NARROWEST_S = 1e-4;
const TICK_STEPS_S = [1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1].flatMap((step) => [step, 2 * step, 5 * step])
  .concat(10, 15, 30, [1, 2, 5, 10, 15, 30].map((minutes) => 60 * minutes), [1, 2, 3, 6, 12, 24].map((hours) => 3600 * hours));
const LABEL_CHARACTER_PX = 7;

/* The finest round step whose labels have room. */
function timeTicks(low, high, pixels) {
  const fits = (step) => {
    const widest = Math.max(...[0, 1, 2].map((i) => offset((Math.floor(high / step) - i) * step, 6).length));
    return pixels * step / (high - low) >= LABEL_CHARACTER_PX * widest + 36;
  };
  const step = TICK_STEPS_S.find(fits) ?? 86400 * Math.ceil((high - low) / 86400 / 2), ticks = [];
  for (let i = Math.max(0, Math.ceil(low / step)); i * step <= high && ticks.length < 100; i++) {
    ticks.push({ v: i * step, label: offset(i * step, 6) });
  }
  return ticks;
}

/* `whole` is the range that it shows without a zoom. */
function timeAxis(whole) {
  const fitted = (from, to) => {
    const width = clamp(to - from, NARROWEST_S, whole[1] - whole[0]), start = clamp(from, whole[0], whole[1] - width);
    return [start, start + width];
  };
  const axis = {
    shown: whole,
    read({ zoom = "" }) {
      const [from, to] = zoom.split(",").map(Number);
      axis.shown = Number.isFinite(to - from) && from < to ? fitted(from, to) : whole;
    },
    /* The value for the address. */
    zoomOf: (from, to) => (to - from >= whole[1] - whole[0] ? null : fitted(from, to).map((s) => Number(s.toFixed(6))).join()),
    zoom: (from, to) => changeView({ zoom: axis.zoomOf(from, to) }),
    /* Each end moves by so many widths. */
    move(left, right) {
      const [from, to] = axis.shown;
      axis.zoom(from + left * (to - from), to + right * (to - from));
    },
    reset: () => changeView({ zoom: null, mark: null }),
  };
  return axis;
}

function zoomControls(axis) {
  return element("div", { className: "controls" },
    button("Zoom in", () => axis.move(0.25, -0.25)),
    button("Zoom out", () => axis.move(-0.5, 0.5)),
    button("←", () => axis.move(-0.5, -0.5), { ariaLabel: "Earlier" }),
    button("→", () => axis.move(0.5, 0.5), { ariaLabel: "Later" }),
    button("Reset", axis.reset),
    element("span", { className: "quiet" }, "Drag across a chart to zoom. Pick a point to mark it."));
}
