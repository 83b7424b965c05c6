/* The charts and the picker of a report's page. */
/* global card, chart, decadeTicks, duration, element, groupBy, largest, number, percent, picker, profileCard,
   showCharts, timelineCard */
/* exported reportPage */

/* Each point is a real pause at its exact percentile. x is the number of nines: 2 is the 99th percentile. */
function percentileCard(bands, { has_percentiles: hasPercentiles }) {
  const merged = groupBy(bands, ({ band }) => band).sort(([a], [b]) => a.band - b.band);
  const all = bands.reduce((sum, { count }) => sum + count, 0);
  let within = 0;
  const points = merged.map((group) => {
    within += group.reduce((sum, { count }) => sum + count, 0);
    // The 100th percentile has no place on a log scale, so the longest is drawn half a pause below it.
    return [-Math.log10(Math.max(all - within, 0.5) / all), largest(group.map(({ ns }) => ns)) / 1e6];
  }).filter(([, ms]) => ms > 0);
  if (!hasPercentiles || points.length < 2) return null;

  const format = (nines) => `${Number((100 - 100 / 10 ** nines).toFixed(Math.max(0, Math.ceil(nines))))}%`;
  const decades = [Math.floor(Math.log10(points[0][1])), Math.floor(Math.log10(points.at(-1)[1])) + 1];
  return card("percentiles", "Pause percentiles", chart({
    series: [{ name: "pause", style: 0, line: true, points: points.map(([x, ms]) => [x, Math.log10(ms)]) }],
    x: { title: "percentile, log scale", format, ticker: decadeTicks(format) },
    y: {
      title: "Pause length, log scale",
      format: (power) => duration(10 ** power),
      ticker: (low, high, pixels) => decadeTicks((power) => duration(10 ** power))(low, high, 3 * pixels),
    },
    options: { valueRange: [decades[0], decades[1] + 0.2], dateWindow: [0, 1.02 * points.at(-1)[0]], includeZero: false },
  }));
}

function utilisationCard({ utilisation }) {
  const points = utilisation.map(([ms, minimum]) => [Math.log10(ms), minimum]);
  const format = (power) => duration(10 ** power);
  return points.length > 1 && card("utilisation", "Minimum mutator utilisation", chart({
    series: [{ name: "left", style: 0, line: true, points }],
    x: { title: "window length, log scale", format, ticker: decadeTicks(format) },
    y: { title: "Share of the worst window left to the program", format: percent },
    options: { valueRange: [-0.04, 1.05] },
  }));
}

function chartCards(data, processes, figures) {
  const ids = new Set(processes.map(({ id }) => id));
  // Process 0 stands for all those that are not listed.
  if (processes.length > 1) ids.add(0);
  const series = data.timeline.series.filter(({ process }) => ids.has(process));
  const bands = data.timeline.bands.filter(([process]) => ids.has(process))
    .map(([, band, count, ns]) => ({ band, count, ns }));
  const roundedToZero = bands.reduce((sum, { ns, count }) => sum + (ns === 0 ? count : 0), 0);
  return [
    timelineCard({ ...data.timeline, series }, processes, roundedToZero),
    element("div", { className: "columns" }, percentileCard(bands, figures), utilisationCard(figures)),
    profileCard(data.profile, data.process_count > 1),
  ].filter(Boolean);
}

/* Puts a copy of each card under `source` in the place of the card with the same number. */
function replaceCards(source) {
  for (const made of source.querySelectorAll("[data-card]")) {
    document.querySelector(`main [data-card="${made.dataset.card}"]`).replaceWith(made.cloneNode(true));
  }
}

/* Adds the picker and the links to the time axis, and returns a function that draws the charts. */
function reportPage(data) {
  const { processes } = data, main = document.querySelector("main"), ofAllProcesses = main.cloneNode(true);
  let chosen = null;
  const draw = () => showCharts(() => document.getElementById("charts")
    .replaceChildren(...chartCards(data, chosen ? [chosen] : processes, chosen ?? data.total)));

  main.addEventListener("click", ({ target: { dataset: { startMs, lengthMs } } }) => {
    if (startMs) document.getElementById("timeline")?.reveal(Number(startMs), Number(lengthMs));
  });
  if (processes.length > 1) {
    const choices = [`All ${number(data.process_count)} processes`, ...processes.map(({ choice }) => choice)];
    document.querySelector("header").append(picker("Process", choices, (index) => {
      chosen = processes[index - 1];
      replaceCards(chosen ? document.getElementById(`process-${chosen.id}`).content : ofAllProcesses);
      draw();
    }));
  }
  return draw;
}
