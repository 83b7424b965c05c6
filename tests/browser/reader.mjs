// What a person does with a page, for the tests. They share one browser and one tab.
import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { DESKTOP, launchChromium, launchFirefox, newTab, urlOf } from "./browser.mjs";

const browser = await (process.env.BROWSER === "firefox" ? launchFirefox : launchChromium)();
export const page = await newTab(browser);

after(() => browser.close());

// No page may log an error, ask for anything, be wider than the screen, or turn a text into markup.
afterEach(async () => {
  assert.deepEqual(page.problems.splice(0), []);
  await assertIntact();
});

export async function assertIntact() {
  assert.equal(await page.evaluate(() => Boolean(window.injected || document.querySelector("img"))), false);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth) <= page.viewport().width, "the page is too wide");
}

let visits = 0;

// The query makes it a new load, even if only the fragment differs.
export async function visit(path, fragment = "", viewport = DESKTOP) {
  if (page.viewport().width !== viewport.width) await page.setViewport(viewport);
  await page.goto(urlOf(path, `?${visits++}${fragment}`));
}

export function text(selector) {
  return page.$eval(selector, (element) => element.innerText);
}

export function texts(selector) {
  return page.$$eval(selector, (elements) => elements.map(({ textContent }) => textContent));
}

export function chosenIn(selector) {
  return page.$eval(selector, (select) => select.selectedOptions[0].textContent);
}

// Clicks the first such button whose text begins with the label.
export async function press(label, within = "body") {
  const found = await page.evaluateHandle((start, scope) =>
    [...document.querySelectorAll(`${scope} button`)].find(({ textContent }) => textContent.startsWith(start)), label, within);
  assert.ok(found.asElement(), `no button "${label}" in ${within}`);
  await found.click();
}

export async function choose(selector, part) {
  const value = (await texts(`${selector} option`)).find((option) => option.includes(part));
  assert.ok(value, `no choice "${part}" in ${selector}`);
  await page.select(selector, value);
}

export function goBack() {
  return page.evaluate(() => new Promise((done) => {
    addEventListener("hashchange", done, { once: true });
    history.back();
  }).then(() => null));
}

// Returns once the page has had its turn to follow the change.
export async function setTheme(value) {
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export function rangeOf(figure) {
  return page.$eval(figure, ({ graph }) => graph.xAxisRange());
}

export function drawnIn(figure) {
  return page.$eval(figure, ({ graph }) => graph.rawData_.flatMap(([x, ...ys]) => ys.filter((y) => y !== null).map((y) => ({ x, y }))));
}

// Brings the chart into sight, and gives the place in the window at which it draws those values.
export function placeOf(figure, x, y) {
  return page.$eval(figure, (element, ...values) => {
    element.scrollIntoView({ block: "center" });
    const { left, top } = element.querySelector("canvas").getBoundingClientRect(), [atX, atY] = element.graph.toDomCoords(...values);
    return [left + atX, top + atY];
  }, x, y);
}

export async function readOutAt(figure, x, y) {
  await page.mouse.move(...await placeOf(figure, x, y));
  return text(`${figure} output`);
}

// Whether the element is what the window shows near both its left end and its right.
export function isInSight(selector) {
  return page.$eval(selector, (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return [left + 3, right - 3].every((x) => element.contains(document.elementFromPoint(x, (top + bottom) / 2)));
  });
}

export function assertNear(value, wanted, within) {
  assert.ok(Math.abs(value - wanted) <= within, `${value} is not within ${within} of ${wanted}`);
}
