/* The page of a comparison. */
/* global card, chart, duration, element, groupBy, largest, notesCard, number, percent, plural, quiet, setHeading,
   showCards, table, themeColour */
/* exported comparisonPage */

const WIDEST_RATIO = 8;

function amount(value, unit) {
  return value === null || !unit || unit === "count" ? number(value) : `${number(value)} ${unit}`;
}

function ratioText(ratio) {
  return ratio === null || ratio >= 100 || ratio < 0.1 ? number(ratio) : ratio.toFixed(3);
}

/* On a log scale from 1 / reach to reach. What lies beyond stops at the edge, as an arrow. */
function intervalBar({ ratio, low, high, verdict }, reach) {
  if (ratio === null) return null;
  const place = (value) => Math.min(100, Math.max(0, 50 + 50 * Math.log(value) / Math.log(reach)));
  const part = (className, value, text) => {
    const made = element("span", { className }, text);
    made.style.left = `${place(value)}%`;
    return made;
  };
  const range = low !== null && part("range", low), top = high ?? Infinity;
  if (range) range.style.width = `${place(top) - place(low)}%`;
  return element("div", { className: `interval ${verdict ?? ""}`, ariaHidden: "true" },
    part("one", 1), range, part("ratio", ratio),
    range && low < 1 / reach && part("", low, "◀"), range && top > reach && part("", top, "▶"));
}

function verdictText({ verdict, low, high, could_hide: couldHide }) {
  const disagrees = verdict === "inconclusive" && (low > 1 || (high !== null && high < 1));
  const words = couldHide === 0 ? "all equal" : `${verdict}${disagrees ? "*" : ""}`;
  return verdict && element("span", { className: verdict }, words);
}

function ratiosTable(rows, labels) {
  const [{ baseline, candidate }] = rows;
  const ends = rows.flatMap(({ ratio, low, high }) => [ratio, low, high]).filter(Boolean);
  const reach = Math.min(WIDEST_RATIO, 1.01 * largest([1.1, ...ends.map((end) => Math.max(end, 1 / end))]));
  const scale = element("div", { className: "scale" },
    [`${number(1 / reach)}× worse`, "1", `better ${number(reach)}×`].map((text) => element("span", {}, text)));
  const column = (title, cell) => ({ title, cell, numeric: true });
  return table([
    { title: "metric", cell: (row) => labels[row.metric] },
    { title: "verdict", cell: verdictText },
    column("ratio", (row) => ratioText(row.ratio)),
    { title: scale, cell: (row) => intervalBar(row, reach) },
    column("95% interval", ({ low, high }) => low !== null && `${ratioText(low)} to ${high === null ? "∞" : ratioText(high)}`),
    column(baseline, (row) => amount(row.baseline_mean, row.unit)),
    column(candidate, (row) => amount(row.candidate_mean, row.unit)),
    column("p", ({ p_adjusted: p }) => p !== null && (p < 0.001 ? "<0.001" : p.toFixed(3))),
    column("hides", ({ could_hide: share }) => share > 0 && (share >= 10 ? ">999%" : percent(share))),
    column("rounds", ({ rounds_needed: rounds }) => rounds !== null && (rounds >= 1000 ? "1000+" : String(rounds))),
  ], rows);
}

function meansTable(rows, labels) {
  return table([
    { title: "metric", cell: (row) => labels[row.metric] },
    { title: "mean", numeric: true, cell: (row) => amount(row.mean, row.unit) },
    { title: "95% interval", numeric: true, cell: (row) => row.margin !== null && `± ${amount(row.margin, row.unit)}` },
  ], rows);
}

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
    name: sides[group[0].side].name,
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

function benchmarkCard(rows, index, { comparison: { sides, clock }, runs, labels }) {
  const own = runs.filter(({ benchmark }) => benchmark === rows[0].benchmark);
  const onClock = clock === "cpu" ? "CPU time" : "Wall time";
  const tables = groupBy(rows, ({ candidate }) => candidate).flatMap((group) => {
    const [{ baseline, candidate }] = group, rounds = plural(largest(group.map((row) => row.rounds)), "round");
    return candidate === undefined ? [quiet(rounds), meansTable(group, labels)] : [
      quiet(`${rounds}. The ratio is ${baseline} / ${candidate}: above 1, ${candidate} is better.`),
      ratiosTable(group, labels),
    ];
  });
  return card(`benchmark-${index}`, rows[0].benchmark, tables, element("div", { className: "columns" },
    iterationsChart(own, sides, "time_ms", onClock), iterationsChart(own, sides, "pause_ms", `${onClock} in GC`)));
}

/* Sets the heading, and returns a function that draws the rest. */
function comparisonPage(data) {
  const { sides, comparisons, geometric_means: means, measurements, failures, notes } = data.comparison;
  const [baseline, ...candidates] = sides.map(({ name }) => name);
  const benchmarks = [means, comparisons, measurements].flatMap((rows) => groupBy(rows, (row) => row.benchmark));

  setHeading(candidates.length > 0 ? `${candidates.join(", ")} against ${baseline}` : baseline ?? "Nothing was measured",
    ...sides.map(({ name, command, runtime }) => (command || runtime) &&
      quiet(`${name}: ${[command, runtime].filter(Boolean).join(" · ")}`)));
  return () => showCards(() => [
    notesCard("failures", "Failed", failures.map(({ benchmark, side, reason }) => `${benchmark} on ${side}: ${reason}`)),
    notesCard("notes", "Before you rely on these figures", notes),
    ...benchmarks.map((rows, index) => benchmarkCard(rows, index, data)),
  ]);
}
