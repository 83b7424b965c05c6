/* global comparisonPage, reportPage */
{
  const data = JSON.parse(document.getElementById("data").textContent);
  const draw = data.report ? reportPage(data) : comparisonPage(data);

  document.getElementById("licence").textContent = data.licence;
  draw();
  // A canvas does not follow the style sheet.
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}
