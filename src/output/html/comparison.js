/* The charts of a comparison's page. */
/* global chart, duration, groupBy, largest, number, showCharts, themeColour */
/* exported comparisonPage */

function shadeWarmup(warmup) {
  return (context, area, graph) => {
    context.fillStyle = themeColour("page");
    if (warmup > 0) context.fillRect(area.x, area.y, graph.toDomXCoord(warmup + 0.5) - area.x, area.h);
  };
}

function wholeTicks(low, high, pixels) {
  const step = Math.max(1, Math.ceil((high - low) * 50 / pixels)), ticks = [];
  for (let v = Math.ceil(low); v <= high; v += step) ticks.push({ v, label: String(v) });
  return ticks;
}

/* A line for each round; or, where a round is a single iteration, a line for each side. */
function iterationsChart(runs, sides, field, title) {
  const byRound = runs.every((run) => run[field].length <= 1);
  const firstRound = -largest(runs.map(({ round }) => -round));
  const warmup = byRound ? 0 : -largest(runs.map((run) => -run.warmup));
  const series = groupBy(runs, (run) => (byRound ? run.side : run)).map((group) => ({
    name: sides[group[0].side],
    style: group[0].side,
    line: true,
    points: group.flatMap((run) => run[field].map((ms, i) => [1 + (byRound ? run.round - firstRound : i), ms]))
      .filter(([, ms]) => ms !== null),
  })).filter(({ points }) => points.length > 0).sort((a, b) => a.style - b.style);
  const across = byRound ? "round" : `iteration, a line for each round${warmup > 0 ? "; warm-up is shaded" : ""}`;

  return series.some(({ points }) => points.length > 1) && chart({
    series,
    x: { title: across, format: number, ticker: wholeTicks },
    y: { title, format: duration },
    options: { underlayCallback: shadeWarmup(warmup), strokeWidth: 1 },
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
