/* The chart of a tuning's page. */
/* global chart, number, showCharts, themeColour */
/* exported tuningPage */

function shadeBeyond(limit) {
  return (context, area, graph) => {
    const x = Math.max(area.x, graph.toDomXCoord(limit));
    context.fillStyle = themeColour("page");
    context.fillRect(x, area.y, Math.max(0, area.x + area.w - x), area.h);
  };
}

function candidateRole({ chosen, settings }) {
  if (chosen) return "chosen";
  return Object.keys(settings).length > 0 ? "candidate" : "baseline";
}

/* Returns a function that draws the chart. */
function tuningPage({ tuning, goal }) {
  const measured = tuning.candidates.filter((each) => each.gain !== null && each.memory_growth !== null);
  const series = ["baseline", "candidate", "chosen"].map((name, style) => ({
    name,
    style,
    points: measured.filter((each) => candidateRole(each) === name).map((each) => ({
      x: 100 * each.memory_growth,
      y: each.gain,
      settings: Object.entries(each.settings).map((setting) => setting.join("=")),
    })),
  })).filter(({ points }) => points.length > 0);

  document.querySelector("header p + p")?.classList.add("conclusion");
  return () => showCharts(() => {
    if (measured.length < 2) return;
    document.getElementById("trade-off").replaceChildren(chart({
      series,
      x: { title: "more memory; beyond the limit is shaded", format: (more) => `${more.toFixed(1)}%` },
      y: { title: `Times less ${goal}`, format: number },
      pointer: {
        describe: ({ name, x, y, settings }) =>
          [`${name}: ${number(y)} times less ${goal}, ${x < 0 ? "" : "+"}${x.toFixed(1)}% memory`, ...settings],
      },
      options: { underlayCallback: shadeBeyond(100 * tuning.max_memory_growth) },
    }));
  });
}
