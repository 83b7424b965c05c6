/* The curves of pause percentiles and of minimum mutator utilisation. */
/* global card, chart, decadeTicks, duration, element, groupBy, largest, percent */
/* exported curveCards */

/* Each point is a real pause at its exact percentile. x is the number of nines: 2 is the 99th percentile. */
function percentileCard(bands, { has_percentiles: hasPercentiles }) {
  const merged = groupBy(bands, ({ band }) => band).sort(([a], [b]) => a.band - b.band);
  const all = bands.reduce((sum, { count }) => sum + count, 0);
  let within = 0;
  const points = merged.map((group) => {
    within += group.reduce((sum, { count }) => sum + count, 0);
    // The 100th percentile has no place on a log scale, so the longest is drawn half a pause below it.
    const x = -Math.log10(Math.max(all - within, 0.5) / all);
    return { x, y: Math.log10(largest(group.map(({ ns }) => ns)) / 1e6), isLongest: within === all };
  }).filter(({ y }) => Number.isFinite(y));
  if (!hasPercentiles || points.length < 2) return null;

  const format = (nines) => `${Number((100 - 100 / 10 ** nines).toFixed(Math.max(0, Math.ceil(nines))))}%`;
  const length = (power) => duration(10 ** power);
  return card("percentiles", "Pause percentiles", chart({
    series: [{ name: "all pauses", style: 0, line: true, points }],
    x: { title: "percentile, log scale", format, ticker: decadeTicks(format) },
    y: {
      title: "Pause length, log scale",
      format: length,
      ticker: (low, high, pixels) => decadeTicks(length)(low, high, 3 * pixels),
    },
    pointer: { describe: ({ x, y, isLongest }) => [`${isLongest ? "all" : format(x)} of the pauses: ${length(y)} or less`] },
    options: {
      valueRange: [Math.floor(points[0].y), Math.floor(points.at(-1).y) + 1.2],
      dateWindow: [0, 1.02 * points.at(-1).x],
      includeZero: false,
    },
  }));
}

function utilisationCard({ utilisation, utilisation_is_bound: isBound }) {
  const points = utilisation.map(([ms, minimum]) => ({ x: Math.log10(ms), y: minimum }));
  const format = (power) => duration(10 ** power), bound = isBound ? "at most " : "";
  return points.length > 1 && card("utilisation", "Minimum mutator utilisation", chart({
    series: [{ name: isBound ? "worst window, at most" : "worst window", style: 0, line: true, points }],
    x: { title: "window length, log scale", format, ticker: decadeTicks(format) },
    y: { title: "Share left to the program", format: percent },
    pointer: { describe: ({ x, y }) => [`the worst ${format(x)} left ${bound}${percent(y)} to the program`] },
    options: { valueRange: [-0.04, 1.05] },
  }));
}

function curveCards(bands, figures) {
  return element("div", { className: "columns" }, percentileCard(bands, figures), utilisationCard(figures));
}
