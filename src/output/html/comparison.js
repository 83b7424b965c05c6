/* The charts of a comparison's page. */
/* global chart, duration, groupBy, largest, number, plural, seriesColour, showCharts, smallest, themeColour */
/* exported comparisonPage */

function wholeTicks(low, high, pixels) {
  const step = Math.max(1, Math.ceil((high - low) * 50 / pixels)), ticks = [];
  for (let v = Math.ceil(low); v <= high; v += step) ticks.push({ v, label: String(v) });
  return ticks;
}

/* One point for each x of the values: their median, with the lowest and the highest. */
function medianPoints(values) {
  return groupBy(values, ({ x }) => x).map((group) => {
    const sorted = group.map(({ ms }) => ms).sort((a, b) => a - b), count = sorted.length;
    const median = (sorted[Math.floor((count - 1) / 2)] + sorted[Math.floor(count / 2)]) / 2;
    return { x: group[0].x, y: median, low: sorted[0], high: sorted.at(-1), count };
  }).sort((a, b) => a.x - b.x);
}

function shadeWarmupAndRanges(warmup, series) {
  return (context, area, graph) => {
    context.save();
    context.fillStyle = themeColour("page");
    if (warmup > 0) context.fillRect(area.x, area.y, graph.toDomXCoord(warmup + 0.5) - area.x, area.h);
    context.globalAlpha = 0.18;
    for (const { style, points } of series) {
      context.fillStyle = seriesColour(style);
      context.beginPath();
      for (const { x, high } of points) context.lineTo(...graph.toDomCoords(x, high));
      for (const { x, low } of [...points].reverse()) context.lineTo(...graph.toDomCoords(x, low));
      context.fill();
    }
    context.restore();
  };
}

/* A line for each side: by iteration, or by round where a round is a single iteration. */
function iterationsChart(runs, sides, field, title) {
  const byRound = runs.every((run) => run[field].length <= 1), firstRound = smallest(runs.map(({ round }) => round));
  const warmup = byRound ? 0 : smallest(runs.map((run) => run.warmup));
  const series = groupBy(runs, ({ side }) => side).map((group) => ({
    name: sides[group[0].side],
    style: group[0].side,
    line: true,
    points: medianPoints(group.flatMap((run) => run[field].map((ms, i) => ({ x: 1 + (byRound ? run.round - firstRound : i), ms })))
      .filter(({ ms }) => ms !== null)),
  })).filter(({ points }) => points.length > 0).sort((a, b) => a.style - b.style);
  const highest = largest(series.flatMap(({ points }) => points.map(({ high }) => high)));
  const across = byRound ? "round"
    : `iteration: the median of the rounds, in a band from lowest to highest${warmup > 0 ? "; warm-up is shaded" : ""}`;
  const figures = ({ y, low, high, count }) =>
    duration(y) + (count > 1 ? ` (${duration(low)} to ${duration(high)} in ${plural(count, "round")})` : "");
  const describe = (at) => [`${byRound ? "round" : "iteration"} ${at.x}`,
    ...series.flatMap(({ name, points }) => points.filter(({ x }) => x === at.x).map((point) => `${name}: ${figures(point)}`))];

  return series.some(({ points }) => points.length > 1) && chart({
    series,
    x: { title: across, format: number, ticker: wholeTicks },
    y: { title, format: duration },
    pointer: { describe, reach: Infinity },
    options: { underlayCallback: shadeWarmupAndRanges(warmup, series), valueRange: [0, 1.08 * highest || 1] },
  });
}

/* Returns a function that draws the charts. */
function comparisonPage({ runs, sides, clock }) {
  return () => showCharts(() => {
    for (const place of document.querySelectorAll("[data-benchmark]")) {
      const own = runs.filter(({ benchmark }) => benchmark === Number(place.dataset.benchmark));
      const charts = [iterationsChart(own, sides, "time_ms", clock), iterationsChart(own, sides, "pause_ms", `${clock} in GC`)];
      place.replaceChildren(...charts.filter(Boolean));
    }
  });
}
