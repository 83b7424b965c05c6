// The page of a comparison.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pageOf, tenRounds } from "./inputs.mjs";
import { drawnIn, page, readOutAt, setTheme, text, visit } from "./reader.mjs";

// As WCAG 2 defines it.
function contrast(colours) {
  const [lighter, darker] = colours.map((colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => part / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }).sort((a, b) => b - a);
  return (lighter + 0.05) / (darker + 0.05);
}

test("ten rounds make one line a side, and pointing at an iteration reads out both sides", async () => {
  await visit(pageOf("compare", tenRounds()));
  assert.match(await text("main"), /95% interval/);
  assert.equal((await drawnIn("figure")).length, 2 * 6);
  assert.equal(await readOutAt("figure", 3, 134), "iteration 3\nold: 135 ms (130 ms to 139 ms in 10 rounds)\n" +
    "<img src=x> new: 269 ms (260 ms to 278 ms in 10 rounds)");
});

test("the verdict \"worse\" has the contrast that text needs, in both themes", async () => {
  await visit(pageOf("compare", tenRounds()));
  for (const theme of ["dark", "light"]) {
    await setTheme(theme);
    const colours = await page.$eval("td.worse", (cell) =>
      [getComputedStyle(cell).color, getComputedStyle(cell.closest("section")).backgroundColor]);
    assert.ok(contrast(colours) >= 4.5, `${theme}: ${contrast(colours)}`);
  }
});
