/* The page of a recording or log. */
/* global KINDS, button, bytes, card, chart, decadeTicks, duration, element, groupBy, largest, notesCard, number,
   percent, picker, plural, profileCard, quiet, setHeading, showCards, table, timelineCard */
/* exported reportPage */

/* A runtime that rounds its total prints 0 for anything below its resolution. */
function pausedTime({ total_ms: total, total_resolution_ms: resolution, count }) {
  if (total !== 0 || count === 0) return duration(total);
  return resolution ? `< ${duration(resolution)}` : duration(null);
}

function tiles({ pauses, stopped, collections, heap, own, ...figures }) {
  const atLeast = figures.lower_bounds ? "≥ " : "";
  const tile = (label, value, format, detail) => value !== null && element("div", { className: "tile" },
    label, element("strong", {}, format(value)), element("span", { className: "quiet" }, detail));
  const bound = (format) => (value) => atLeast + format(value);
  const share = figures.gc_share || (pauses.count === 0 ? figures.gc_share : null);
  const timeTile = (label, itsShare, ms, text) => (itsShare === null
    ? tile(label, ms || null, bound(duration), "share of the time unknown")
    : tile(label, itsShare, bound(percent), `${text} of ${duration(figures.elapsed_ms)}`));
  const times = [
    timeTile("Time paused", share, pauses.total_ms, pausedTime(pauses)),
    stopped?.safepoints && timeTile("Time stopped", stopped.share, stopped.total_ms, duration(stopped.total_ms)),
  ];

  return element("div", { className: "tiles" },
    stopped?.well_above_pauses ? times.reverse() : times,
    tile("Longest pause", pauses.max_ms || null, bound(duration), pauses.count && `of ${plural(pauses.count, "pause")}`),
    tile("99th percentile", pauses.p99_ms || null, duration, pauses.p50_ms && `median ${duration(pauses.p50_ms)}`),
    tile("Collections", collections.count, bound(number), collections.major !== null && `${number(collections.major)} major`),
    tile("Largest heap", heap.peak_bytes, bytes, heap.objects_per_second && `${number(heap.objects_per_second)} objects a second`),
    tile("Maximum residency", own.max_residency_bytes ?? null, bytes, own.allocated_bytes && `${bytes(own.allocated_bytes)} allocated`),
    tile("Productivity", own.productivity ?? null, percent, "of CPU time"),
    tile("Allocation stalls", figures.stalls?.total_ms ?? null, duration, figures.stalls && plural(figures.stalls.count, "stall")),
    tile("Concurrent GC", figures.concurrent?.total_ms ?? null, duration, "beside the program"));
}

/* Each point is exact: so many pauses were no longer than this one. x counts the nines of its percentile. */
function percentileCard(bands, { pauses }) {
  const merged = groupBy(bands, ({ band }) => band).sort(([a], [b]) => a.band - b.band);
  const all = bands.reduce((sum, { count }) => sum + count, 0);
  let within = 0;
  const points = merged.map((group) => {
    within += group.reduce((sum, { count }) => sum + count, 0);
    // The longest is every percentile above that of the pause before it.
    return [-Math.log10(Math.max(all - within, 0.5) / all), largest(group.map(({ ns }) => ns)) / 1e6];
  }).filter(([, ms]) => ms > 0);
  if (pauses.p50_ms === null || points.length < 2) return null;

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

function utilisationCard({ utilisation, pauses, stopped }) {
  const points = utilisation.filter(({ minimum }) => minimum !== null)
    .map(({ window_ms: ms, minimum }) => [Math.log10(ms), minimum]);
  const format = (power) => duration(10 ** power);
  return points.length > 1 && (stopped ?? pauses).max_ms > 0 && card("utilisation", "Minimum mutator utilisation", chart({
    series: [{ name: "left", style: 0, line: true, points }],
    x: { title: "window length, log scale", format, ticker: decadeTicks(format) },
    y: { title: "Share of the worst window left to the program", format: percent },
    options: { valueRange: [-0.04, 1.05] },
  }));
}

function kindsCard({ by_kind: byKind, ...all }) {
  const rows = KINDS.filter((kind) => byKind[kind]?.count || byKind[kind]?.pauses.count)
    .map((kind) => ({ kind, ...byKind[kind] }));
  if (rows.length !== 1) rows.push({ ...all, kind: "all", count: all.collections.count });
  const column = (title, cell) => ({ title, cell, numeric: true });
  const length = (title, key) => column(title, ({ pauses }) => duration(pauses[key] || null));
  return card("kinds", "By kind", table([
    { title: "kind", cell: ({ kind }) => kind },
    column("collections", ({ count }) => number(count)),
    column("mark", ({ mark }) => duration(mark.wall_ms)),
    column("sweep", ({ sweep }) => duration(sweep.wall_ms)),
    column("pauses", ({ pauses }) => number(pauses.count)),
    column("paused", ({ pauses }) => pausedTime(pauses)),
    length("median", "p50_ms"), length("p99", "p99_ms"), length("longest", "max_ms"),
  ], rows));
}

function safepointsCard({ stopped }) {
  if (!stopped?.safepoints) return null;
  const { gc, operations, ...all } = stopped.safepoints;
  const rows = [{ ...gc, name: "GC" }, ...operations].filter(({ count }) => count > 0);
  if (rows.length > 1) rows.push({ ...all, name: "all" });
  const time = (title, key) => ({ title, numeric: true, cell: (row) => duration(row[key]) });
  return card("safepoints", "Stopped time", table([
    { title: "safepoints for", cell: ({ name }) => name ?? "not named in the log" },
    { title: "count", numeric: true, cell: ({ count }) => number(count) },
    time("stopped", "total_ms"), time("of it waiting for threads", "reaching_ms"), time("longest", "max_ms"),
  ], rows));
}

function causesCard({ causes }) {
  return causes.some(({ cause }) => cause) && card("causes", "Causes", table([
    { title: "cause", cell: (row) => row.description ?? row.cause ?? "unknown" },
    { title: "kind", cell: (row) => row.kind },
    { title: "collections", numeric: true, cell: (row) => number(row.count) },
    { title: "paused", numeric: true, cell: (row) => duration(row.total_ms || null) },
    { title: "governed by", cell: (row) => row.setting },
  ], causes));
}

function longestCard({ longest_pauses: longest, causes }, timeline, severalProcesses) {
  const rows = longest.filter((row) => row.wall_ms > 0);
  const offset = (row) => timeline && row.start_ms !== null && button(`${(row.start_ms / 1000).toFixed(3)} s`,
    () => timeline.reveal(row.start_ms, row.wall_ms), { className: "link", title: "Show on the time axis" });
  return rows.length > 0 && card("longest", "Longest pauses", table([
    { title: "length", numeric: true, cell: (row) => duration(row.wall_ms) },
    { title: "CPU", numeric: true, cell: (row) => duration(row.cpu_ms || null) },
    { title: "at", numeric: true, cell: offset },
    { title: "UTC", cell: (row) => row.time?.slice(0, 23).replace("T", " ") },
    { title: "pid", numeric: true, cell: (row) => severalProcesses && row.pid?.toString() },
    { title: "collection", numeric: true, cell: (row) => row.collection?.toString() },
    { title: "kind", cell: (row) => row.kind },
    { title: "name", cell: (row) => row.name },
    { title: "cause", cell: (row) => causes.find(({ cause }) => cause === row.cause)?.description ?? row.cause },
  ], rows));
}

function reportCards(data, processes, figures) {
  const ids = new Set(processes.map(({ id }) => id));
  // Process 0 stands for all those that are not listed.
  if (processes.length > 1) ids.add(0);
  const stopsLead = figures.stopped?.well_above_pauses;
  const series = data.timeline.series.filter(({ process }) => ids.has(process));
  const bands = data.timeline.bands.filter(([process]) => ids.has(process))
    .map(([, band, count, ns]) => ({ band, count, ns }));
  const roundedToZero = bands.reduce((sum, { ns, count }) => sum + (ns === 0 ? count : 0), 0);
  const timeline = timelineCard({ ...data.timeline, series }, processes, roundedToZero);
  return [
    tiles(figures),
    notesCard("notes", "Before you rely on these figures", data.report.notes),
    stopsLead && safepointsCard(figures),
    timeline,
    element("div", { className: "columns" }, percentileCard(bands, figures), utilisationCard(figures)),
    profileCard(data),
    kindsCard(figures),
    !stopsLead && safepointsCard(figures),
    causesCard(figures),
    longestCard(figures, timeline, processes.length > 1),
  ];
}

/* Sets the heading, and returns a function that draws the rest. */
function reportPage(data) {
  const { total, notes } = data.report;
  const processes = data.report.processes.map((process, i) => ({
    ...process,
    id: data.timeline.process_ids[i],
    label: process.pid === null ? `run ${process.position}` : `pid ${process.pid}`,
  }));
  if (processes.length === 0) {
    setHeading("Nothing was measured", quiet("No supported runtime showed up."));
    return () => showCards(() => [notesCard("notes", "Notes", notes)]);
  }

  const [first] = processes;
  let chosen = null;
  const draw = () => showCards(() => reportCards(data, chosen ? [chosen] : processes, chosen ?? total));
  const runtimes = new Set(processes.map(({ runtime, version }) => [runtime, version].join(" ").trim()));
  const names = processes.map(({ label, title, pauses }) => [label, `paused ${pausedTime(pauses)}`, title].filter(Boolean).join(" · "));
  const facts = [...runtimes, processes.length === 1 && first.pid && first.label,
    first.started && `from ${first.started.slice(0, 19).replace("T", " ")} UTC`,
    processes.length < data.process_count &&
      `only the ${processes.length} processes that stood still longest can be picked, or have their heaps drawn`];

  setHeading(first.title ?? "Garbage collection", quiet(facts.filter(Boolean).join(" · ")),
    processes.length > 1 && picker("Process", [`All ${number(data.process_count)} processes`, ...names], (index) => {
      chosen = processes[index - 1];
      draw();
    }));
  return draw;
}
