/* global comparisonPage, fitTables, reportPage, tuningPage */
{
  const data = JSON.parse(document.getElementById("data").textContent);
  const draw = data.timeline ? reportPage(data) : (data.tuning ? tuningPage : comparisonPage)(data);

  document.getElementById("licence").textContent = data.licence;
  draw();
  fitTables();
  addEventListener("resize", fitTables);
  // A canvas keeps its colours when the theme changes, so the charts are drawn again.
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}
