// look.mjs PAGE [SCREENSHOT]: uses a page as a person would, and prints what it found as JSON.
import { launch, open } from "./browser.mjs";

const [path, screenshot] = process.argv.slice(2);
const browser = await launch();
const start = performance.now();
const page = await open(browser, path);
const found = { load_ms: performance.now() - start };

const charts = () => page.$$eval("figure", (figures) => figures.map(({ id, innerText, graph }) => ({
  id,
  text: innerText,
  rows: graph.numRows(),
  largest: graph.rawData_.reduce((most, row) => Math.max(most, ...row.slice(1)), 0),
  window: graph.xAxisRange(),
})));
const text = (selector) => page.$eval(selector, (element) => element.innerText);

async function press(label) {
  const button = await page.$(`button::-p-text(${label})`);
  await button?.focus();
  await page.keyboard.press("Enter");
  return button !== null;
}

if (screenshot) await page.screenshot({ path: screenshot, fullPage: true });
found.sections = await page.$$eval("main section[id]", (sections) => sections.map(({ id }) => id));
found.text = await text("body");
found.charts = await charts();
if (await press("Zoom in")) found.zoomed = await charts();
if (await page.$("#longest button")) {
  await page.click("#longest button");
  found.revealed = await charts();
}
if (await press("GC")) found.by_gc = await text("main");
if (await page.$("header select")) {
  await page.focus("header select");
  await page.keyboard.press("ArrowDown");
  found.first_process = await charts();
  found.first_process_text = await text("main");
  await page.keyboard.press("ArrowUp");
  found.all_processes_text = await text("main");
}
await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
await page.setViewport({ width: 380, height: 800 });
await page.reload();
if (screenshot) await page.screenshot({ path: screenshot.replace(".png", "-phone.png"), fullPage: true });
found.phone_overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
found.injected = await page.evaluate(() => Boolean(window.injected || document.querySelector("img")));
await page.setJavaScriptEnabled(false);
await page.reload();
found.without_scripts = await text("body");
found.problems = page.problems;
await browser.close();
console.log(JSON.stringify(found));
