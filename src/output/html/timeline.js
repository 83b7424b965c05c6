/* The charts over time. They zoom together, and one point of them can be marked. */
/* global Dygraph, bytes, card, changeView, chart, duration, groupBy, largest, number, offset, plural, quiet,
   seriesColour, smallest, timeAxis, timeTicks, zoomControls */
/* exported timelinePlans, timelineCard */

const KINDS = ["minor", "major", "sync", "pause"];
const MOST_HEAPS = 6;

const LENGTH_CHARTS = [
  { id: "pauses", unit: "ns", title: "Pause length", tabs: ["overview", "pauses"] },
  { id: "stalls", unit: "stall ns", title: "Allocation stalls: a thread waits for memory", style: 3, tabs: ["overview", "pauses"] },
  { id: "stops", unit: "safepoint ns", title: "Stops that are not GC", style: 4, tabs: ["overview", "pauses"] },
  { id: "concurrent", unit: "concurrent ns", title: "Concurrent phases: the program runs on", style: 2, tabs: ["overview", "pauses"] },
  { id: "request-lengths", unit: "request ns", title: "Request length", style: 2, tabs: ["overview", "requests"] },
];

const byteAxis = {
  format: bytes,
  ticker: (low, high, pixels, option, graph) =>
    Dygraph.numericTicks(low, high, pixels, (name) => name === "labelsKMG2" || option(name), graph),
};
const SIZE_CHARTS = [
  { id: "process-memory", unit: "memory", title: "Memory of the process", y: byteAxis },
  { id: "heap", unit: "bytes", title: "Heap", y: byteAxis },
  { id: "slots", unit: "slots", title: "Live objects after GC", y: { format: number } },
];
/* With several processes a line is a process, so each chart has one measure. */
const SIZE_CHARTS_OF_SEVERAL = [
  { id: "process-memory", name: "RSS", title: "RSS", y: byteAxis },
  { id: "heap-used", name: "used after GC", title: "Heap used after GC", y: byteAxis },
  { id: "heap", name: "size", title: "Heap size", y: byteAxis },
  { id: "slots", name: "live after GC", title: "Live objects after GC", y: { format: number } },
];

function lengthPlans({ series, details }, labels) {
  return LENGTH_CHARTS.map(({ unit, style, ...plan }) => ({
    ...plan,
    y: { format: duration },
    lasts: true,
    series: groupBy(series.filter((each) => each.unit === unit), ({ name }) => name).map((group) => ({
      name: group[0].name,
      style: style ?? KINDS.indexOf(group[0].name),
      points: group.flatMap(({ process, points }) => points.map(([ns, length, detail]) =>
        ({ x: ns / 1e9, y: length / 1e6, detail: details[detail], process: labels.get(process) }))),
    })).sort((a, b) => a.style - b.style),
  }));
}

function sizeLine({ points }, name, style) {
  return { name, style, line: true, points: points.map(([ns, value]) => ({ x: ns / 1e9, y: value })) };
}

/* Of several processes, those with the largest heaps are drawn, each in one colour on every chart. */
function sizePlans({ series }, processes) {
  if (processes.length === 1) {
    return SIZE_CHARTS.map((plan) => ({
      ...plan, series: series.filter(({ unit }) => unit === plan.unit).map((each, style) => sizeLine(each, each.name, style)),
    }));
  }
  const peak = ({ points }) => largest(points.map(([, value]) => value));
  const ranked = ["bytes", "slots", "memory"].flatMap((unit) =>
    series.filter((each) => each.unit === unit).sort((a, b) => peak(b) - peak(a)).map(({ process }) => process));
  const largestIds = [...new Set(ranked)].slice(0, MOST_HEAPS), drawn = processes.filter(({ id }) => largestIds.includes(id));
  return SIZE_CHARTS_OF_SEVERAL.map((plan) => ({
    ...plan,
    remark: processes.length > MOST_HEAPS && `Only the ${MOST_HEAPS} largest heaps are drawn. Pick a process for its own.`,
    series: drawn.flatMap(({ id, label }, style) =>
      series.filter(({ process, name }) => process === id && name === plan.name).map((each) => sizeLine(each, label, style))),
  }));
}

/* What each chart of a tab shows, for the timeline's series of those processes. */
function timelinePlans(timeline, processes, tab) {
  const labels = new Map(processes.map(({ id, label }) => [id, label])), hasSeries = ({ series }) => series.length > 0;
  const sizes = () => sizePlans(timeline, processes).filter(hasSeries);
  if (tab === "memory") return sizes();

  const lengths = lengthPlans(timeline, labels).filter(hasSeries), own = lengths.filter(({ tabs }) => tabs.includes(tab));
  if (tab === "overview") return [...own, ...sizes().slice(0, 1)];
  return tab === "requests" && own.length > 0 ? [...own, ...lengths.filter(({ id }) => id === "pauses")] : own;
}

function wholeTime(series, processes) {
  const times = series.flatMap(({ points }) => [points[0][0] / 1e9, points.at(-1)[0] / 1e9]);
  for (const { start_ms: start, elapsed_ms: elapsed } of processes) {
    if (start !== null && elapsed !== null) times.push(start / 1000, (start + elapsed) / 1000);
  }
  const first = smallest(times), last = Math.max(largest(times), first + 0.001);
  // A mark on the very edge would be cut in half.
  const margin = (last - first) / 100;
  return [first - margin, last + margin];
}

/* A line runs from each mark to the end of its pause or request, where that is long enough to see. */
function drawDurations(series) {
  return (context, area, graph) => {
    const [from, to] = graph.xAxisRange(), pixelsPerMs = area.w / (to - from) / 1000;
    context.save();
    context.globalAlpha = 0.45;
    for (const { style, points } of series) {
      context.fillStyle = seriesColour(style);
      for (const { x, y } of points) {
        if (y * pixelsPerMs < 4 || x > to || x + y / 1000 < from) continue;
        const left = graph.toDomXCoord(Math.max(x, from));
        context.fillRect(left, graph.toDomYCoord(y) - 1, graph.toDomXCoord(Math.min(x + y / 1000, to)) - left, 2);
      }
    }
    context.restore();
  };
}

function timeChart({ id, title, series, y, lasts }, axis, timeTitle) {
  const figure = chart({
    id,
    series,
    x: { title: timeTitle, format: offset, ticker: timeTicks },
    y: { title, ...y },
    pointer: {
      describe: (point) => [`${point.name}: ${y.format(point.y)}`, point.detail,
        [point.process, `at ${offset(point.x)}`].filter(Boolean).join(" · ")],
      onPick: (point) => changeView({ mark: point && [id, point.x, point.y].join() }, { replace: true }),
      onZoom: axis.zoom,
    },
    options: { dateWindow: axis.shown, ...lasts && { underlayCallback: drawDurations(series) } },
  });
  figure.ondblclick = axis.reset;
  return figure;
}

/* The value of `mark` for a table's link to a pause or a request. */
function markOfLink(link) {
  const id = link.closest("#slowest-requests") ? "request-lengths" : "pauses";
  return { id, x: link.dataset.startNs / 1e9, y: link.dataset.lengthNs / 1e6 };
}

/* Thinning may have left out a point that a table lists, so the tables are searched too. */
function markedPoint(figure, { mark = "" }) {
  const [id, x, y] = mark.split(","), isIt = (point) => point.x === Number(x) && point.y === Number(y);
  if (id !== figure.id) return null;
  const listed = [...document.querySelectorAll("[data-start-ns]")].map(markOfLink).find((each) => each.id === id && isIt(each));
  return figure.points.find(isIt) ?? (listed ? { ...listed, name: "in the table" } : null);
}

/* Null if nothing has a time. The card's update(view) follows the address, and reveal(link) a table's link. */
function timelineCard(timeline, { processes, tab, view, roundedToZero }) {
  const plans = timelinePlans(timeline, processes, tab), interval = timeline.interval_ms;
  if (plans.length === 0) return null;
  const axis = timeAxis(wholeTime(timeline.series, processes));
  axis.read(view);
  const charts = plans.map((plan) => timeChart(plan, axis, "time since the recording or log began"));
  const remark = plans.find((plan) => plan.remark)?.remark;
  const made = card("timeline", "Over time", zoomControls(axis), charts,
    interval && quiet(`Thinned: each series shows the highest point of every ${duration(interval)}. ` +
      "For every point of a shorter time, report with --since and --until."),
    tab !== "memory" && roundedToZero > 0 && quiet(`Not drawn: ${plural(roundedToZero, "pause")} that the log rounds to zero.`),
    remark && quiet(remark));

  made.update = (next) => {
    const before = axis.shown.join();
    axis.read(next);
    for (const figure of charts) {
      if (axis.shown.join() !== before) figure.graph.updateOptions({ dateWindow: axis.shown });
      figure.pointer.mark(markedPoint(figure, next));
    }
  };
  made.reveal = (link) => {
    const { id, x, y } = markOfLink(link), margin = Math.max((id === "pauses" ? 10 : 3) * y, 10 * interval) / 1000;
    const figure = charts.find((each) => each.id === id);
    changeView({ zoom: axis.zoomOf(x - margin, x + y / 1000 + margin), mark: [id, x, y].join() });
    figure?.pointer.focus({ preventScroll: true });
    figure?.scrollIntoView({ block: "center" });
  };
  return made;
}
