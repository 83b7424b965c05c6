/* Pauses and the heap on one time axis, which zooms for all of them at once. */
/* global Dygraph, bytes, button, card, chart, duration, element, groupBy, largest, number, plural, quiet */
/* exported timelineCard, KINDS */

const KINDS = ["minor", "major", "sync", "other"];
const MOST_HEAPS = 6;
const secondsFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });

function lengthSeries(all, wanted) {
  return groupBy(all.filter(({ unit }) => unit === wanted), ({ name }) => name).map((group) => ({
    name: group[0].name,
    style: Math.max(KINDS.indexOf(group[0].name), 0),
    points: group.flatMap(({ points }) => points.map(([ns, length]) => [ns / 1e9, length / 1e6])),
  })).sort((a, b) => a.style - b.style);
}

function highestFirst(all, unit) {
  const peak = ({ points }) => largest(points.map(([, value]) => value));
  return all.filter((series) => series.unit === unit).sort((a, b) => peak(b) - peak(a));
}

function heapLine({ name, points }, style, prefix = "") {
  return { name: prefix + name, style, line: true, points: points.map(([ns, value]) => [ns / 1e9, value]) };
}

/* Of several processes, one line each for the largest heaps, in the same colour on every chart. */
function heapSeries(all, unit, processes) {
  if (processes.length === 1) {
    return all.filter((series) => series.unit === unit).map((series, style) => heapLine(series, style));
  }
  const ranked = ["bytes", "slots", "memory"].flatMap((each) => highestFirst(all, each)).map(({ process }) => process);
  const drawn = [...new Set(ranked)].slice(0, MOST_HEAPS), candidates = highestFirst(all, unit);
  return processes.filter(({ id }) => drawn.includes(id)).flatMap(({ id, label }, style) => {
    const series = candidates.find(({ process, name }) => process === id && (unit !== "memory" || name === "RSS"));
    return series ? [heapLine(series, style, `${label}: `)] : [];
  });
}

function timeAxis(whole) {
  let shown = whole;
  const axis = {
    figures: [],
    show(from, to) {
      const width = Math.min(Math.max(to - from, 1e-4), whole[1] - whole[0]);
      const start = Math.min(Math.max(from, whole[0]), whole[1] - width);
      shown = [start, start + width];
      for (const { graph } of axis.figures) graph.updateOptions({ dateWindow: shown });
    },
    /* Each end moves by so many widths. */
    move(left, right) {
      const width = shown[1] - shown[0];
      axis.show(shown[0] + left * width, shown[1] + right * width);
    },
    reset: () => axis.show(...whole),
  };
  return axis;
}

/* A drag always selects time, and a finger is left to scroll the page. */
function zoomOptions(axis, whole) {
  const { mousedown, willDestroyContextMyself } = Dygraph.defaultInteractionModel;
  return {
    dateWindow: whole,
    interactionModel: { mousedown, willDestroyContextMyself, dblclick: axis.reset },
    zoomCallback: (from, to) => axis.show(from, to),
  };
}

function zoomControls(axis) {
  return element("div", { className: "controls" },
    button("Zoom in", () => axis.move(0.25, -0.25)),
    button("Zoom out", () => axis.move(-0.5, 0.5)),
    button("←", () => axis.move(-0.5, -0.5), { ariaLabel: "Earlier" }),
    button("→", () => axis.move(0.5, 0.5), { ariaLabel: "Later" }),
    button("Reset", axis.reset),
    element("span", { className: "quiet" }, "or drag across a chart"));
}

function wholeTime(series, processes) {
  const times = series.flatMap(({ points }) => [points[0][0] / 1e9, points.at(-1)[0] / 1e9]);
  for (const { start_ms: start, elapsed_ms: elapsed } of processes) {
    if (start !== null && elapsed !== null) times.push(start / 1000, (start + elapsed) / 1000);
  }
  const first = -largest(times.map((time) => -time)), last = Math.max(largest(times), first + 0.001);
  // A mark on the very edge would be cut in half.
  const margin = (last - first) / 100;
  return [first - margin, last + margin];
}

/* Null if nothing has a time. The card's reveal(ms, ms) zooms to a pause. */
function timelineCard({ series, interval_ms: interval }, processes, roundedToZero) {
  if (series.length === 0) return null;
  const whole = wholeTime(series, processes), axis = timeAxis(whole);
  const x = { title: "time since the recording or log began", format: (s) => `${secondsFormat.format(s)} s` };
  const byteTicks = (low, high, pixels, option, graph) =>
    Dygraph.numericTicks(low, high, pixels, (name) => name === "labelsKMG2" || option(name), graph);

  axis.figures = [
    { id: "pauses", series: lengthSeries(series, "ns"), y: { title: "Pause length", format: duration } },
    { id: "request-lengths", series: lengthSeries(series, "request ns"), y: { title: "Request length", format: duration } },
    { id: "heap", series: heapSeries(series, "bytes", processes), y: { title: "Heap", format: bytes, ticker: byteTicks } },
    { id: "slots", series: heapSeries(series, "slots", processes), y: { title: "Live objects after GC", format: number } },
    { id: "memory", series: heapSeries(series, "memory", processes),
      y: { title: processes.length === 1 ? "Memory of the process" : "RSS", format: bytes, ticker: byteTicks } },
  ].filter((plan) => plan.series.length > 0).map((plan) => chart({ ...plan, x, options: zoomOptions(axis, whole) }));

  const made = card("timeline", "Over time", zoomControls(axis), axis.figures,
    interval && quiet(`Thinned: each series shows the highest point of every ${duration(interval)}. ` +
      "For every pause of a shorter time, report with --since and --until."),
    roundedToZero > 0 && quiet(`Not drawn: ${plural(roundedToZero, "pause")} that the log rounds to zero.`),
    processes.length > MOST_HEAPS && quiet(`Only the ${MOST_HEAPS} largest heaps are drawn. Pick a process for its own.`));
  made.reveal = (startMs, lengthMs) => {
    const margin = Math.max(10 * lengthMs, interval * 10);
    axis.show((startMs - margin) / 1000, (startMs + margin) / 1000);
    made.scrollIntoView();
  };
  return made;
}
