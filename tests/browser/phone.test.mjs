// A narrow screen that is used with a finger.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, forEachTab } from "./browser.mjs";
import { denseLog, pageOf, shopPage, tenRounds } from "./inputs.mjs";
import { assertIntact, assertNear, chosenIn, isInSight, page, placeOf, rangeOf, text, visit } from "./reader.mjs";

test("a finger zooms by dragging, and marks a pause by a tap", async () => {
  await visit(pageOf("report", denseLog()), "", PHONE);
  await page.touchscreen.touchStart(...await placeOf("#pauses", 30, 10));
  for (const seconds of [40, 55, 70]) await page.touchscreen.touchMove(...await placeOf("#pauses", seconds, 10));
  await page.touchscreen.touchEnd();
  (await rangeOf("#pauses")).forEach((end, i) => assertNear(end, [30, 70][i], 1));
  await page.touchscreen.tap(...await placeOf("#pauses", 49.98, 17));
  assert.match(await text("#pauses output"), /17.7 ms/);
});

test("a pause's kind and cause, and a file's name, are in sight", async () => {
  await visit(shopPage(), "#tab=pauses", PHONE);
  await page.$eval("#longest", (card) => card.scrollIntoView());
  assert.ok(await isInSight("#longest td[data-label=kind]") && await isInSight("#longest td[data-label=cause]"));

  await visit(shopPage(), "#tab=time", PHONE);
  await page.$eval(".path", (path) => path.scrollIntoView({ block: "center" }));
  assert.match(await chosenIn("#profile select"), /^[\d.]+% · shop.rb/);
  assert.match(await text(".path"), /a-folder-with-a-long-name.*shop.rb/);
  assert.ok(await isInSight(".path"));
});

test("no page or table is wider than the screen", async () => {
  for (const path of [shopPage(), pageOf("compare", tenRounds())]) {
    await visit(path, "", PHONE);
    await forEachTab(page, async (tab) => {
      await assertIntact();
      assert.ok(await page.$$eval(".scrolls", (boxes) => boxes.every((box) => box.scrollWidth <= box.clientWidth)), tab);
    });
  }
});
