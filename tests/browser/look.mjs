// look.mjs PAGE [SCREENSHOT_PREFIX]: visits each tab of a page, on a desktop in the light theme and on a phone
// in the dark one, and prints what it found as JSON.
import { DESKTOP, PHONE, forEachTab, launchChromium, newTab, urlOf } from "./browser.mjs";

const [path, prefix] = process.argv.slice(2);
const browser = await launchChromium(), page = await newTab(browser);
const found = { sections: [], charts: [], text: "", phone_overflow: 0, problems: page.problems };
const screenshot = (name) => prefix && page.screenshot({ path: `${prefix}-${name}.png`.replaceAll(" ", "-").toLowerCase(), fullPage: true });

const start = performance.now();
await page.goto(urlOf(path));
found.load_ms = performance.now() - start;
await forEachTab(page, async (tab) => {
  found.sections.push(...await page.$$eval("main section[id]", (sections) => sections.map(({ id }) => id)));
  found.charts.push(...await page.$$eval("figure", (figures) => figures.map(({ id, graph }) => ({ id, rows: graph.numRows() }))));
  found.text += await page.$eval("body", (body) => body.innerText);
  await screenshot(tab);
});
await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
await page.setViewport({ ...DESKTOP, width: PHONE.width });
await forEachTab(page, async (tab) => {
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  found.phone_overflow = Math.max(found.phone_overflow, overflow);
  await screenshot(`${tab}-phone`);
});
await browser.close();
console.log(JSON.stringify(found));
