/* Charts. dygraphs puts its labels in as markup, so it is given numbers and never a name. */
/* global Dygraph, chartPointer, element */
/* exported chart, showCharts, themeColour, seriesColour, decadeTicks */

const MARKS = ["●", "▲", "■", "◆", "▼", "✚"];
const figures = [];

function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

function seriesColour(style) {
  return themeColour(`series-${style % MARKS.length}`);
}

/* Each series has a shape as well as a colour. Points that share a pixel are drawn once. */
function plotMarks({ drawingContext: context, points, color, plotArea }, style) {
  const drawn = new Set();
  Object.assign(context, { fillStyle: color, font: "9px sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const { canvasx: x, canvasy: y, yval } of points) {
    if (yval === null) continue;
    const pixel = Math.round(x) + Math.round(y) * 2 * (plotArea.x + plotArea.w);
    if (drawn.has(pixel)) continue;
    drawn.add(pixel);
    context.fillText(MARKS[style % MARKS.length], x, y);
  }
}

/* A row for each x. Two points of one series at the same x get a row each. */
function rowsOf(series) {
  const cells = series.flatMap(({ points }, column) => points.map(({ x, y }) => ({ x, y, column: column + 1 })));
  const rows = [];
  for (const { x, y, column } of cells.sort((a, b) => a.x - b.x)) {
    if (rows.at(-1)?.[0] !== x || rows.at(-1)[column] !== null) rows.push([x, ...series.map(() => null)]);
    rows.at(-1)[column] = y;
  }
  return rows;
}

function seriesOptions({ style, points, line }) {
  const marks = (event) => plotMarks(event, style);
  const joined = (event) => {
    Dygraph.Plotters.linePlotter(event);
    if (points.length <= 100) marks(event);
  };
  return { color: seriesColour(style), plotter: line ? joined : marks };
}

/* A ticker for an axis whose values are logarithms. */
function decadeTicks(label) {
  return (low, high, pixels) => {
    const step = Math.ceil((high - low) * 56 / pixels), ticks = [];
    for (let v = Math.ceil(low); v <= high; v += Math.max(1, step)) ticks.push({ v, label: label(v) });
    return ticks;
  };
}

function legendOf(series) {
  return series.map(({ name, style }) => {
    const mark = element("span", { ariaHidden: "true" }, `${MARKS[style % MARKS.length]} `);
    mark.style.color = `var(--series-${style % MARKS.length})`;
    return element("span", {}, mark, name);
  });
}

/*
 * A series is { name, style, line, points: [{ x, y }] }, and an axis { title, format(value), ticker }.
 * `pointer` has options for chartPointer, and `options` for dygraphs.
 * The figure's `graph` is there once showCharts() has drawn it.
 */
function chart({ id = "", series, x, y, pointer, options }) {
  const plot = element("div", { className: "plot" }), figure = element("figure", { id });
  const labels = series.map((_, index) => String(index));
  const axis = ({ format, ticker }) => ({ axisLabelFormatter: (value) => format(value), ...ticker && { ticker } });
  const describe = (point) => [`${point.name}: ${y.format(point.y)}`, `at ${x.format(point.x)}`];

  figure.points = series.flatMap(({ name, points }) => points.map((point) => ({ name, ...point })));
  figure.pointer = chartPointer(figure, figure.points, { describe, ...pointer });
  figure.pointer.ariaLabel = `${y.title}, by ${x.title}. The arrow keys read out its points.`;
  plot.ariaHidden = "true";
  figure.append(element("figcaption", {}, element("strong", {}, y.title), legendOf(series)),
    element("div", { className: "canvas" }, plot, figure.pointer),
    element("div", { className: "axis-title quiet" }, x.title));
  figure.draw = () => {
    figure.graph = new Dygraph(plot, rowsOf(series), {
      labels: ["x", ...labels],
      series: Object.fromEntries(labels.map((label) => [label, seriesOptions(series[label])])),
      axes: {
        x: { ...axis(x), drawGrid: false, pixelsPerLabel: 55, axisLabelWidth: 0 },
        y: { ...axis(y), axisLabelWidth: 62, pixelsPerLabel: 34 },
      },
      axisLineColor: themeColour("quiet"),
      gridLineColor: themeColour("rule"),
      gridLineWidth: 1,
      strokeWidth: 1.5,
      legend: "never",
      includeZero: true,
      connectSeparatedPoints: true,
      xRangePad: 8,
      rightGap: 16,
      interactionModel: {},
      drawCallback: () => figure.graph && figure.pointer.refresh(),
      ...options,
    });
  };
  figures.push(figure);
  return figure;
}

/* A chart takes its size from the page, so it is drawn after placeCharts() has put it there. */
function showCharts(placeCharts) {
  for (const figure of figures.splice(0)) {
    figure.graph.destroy();
    figure.pointer.refresh = () => {};
  }
  placeCharts();
  for (const figure of figures) figure.draw();
}
