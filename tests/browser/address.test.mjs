// The view is in the address: it survives Back, a change of theme or weight, and being shared.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MARKUP, shopPage } from "./inputs.mjs";
import { assertIntact, choose, chosenIn, goBack, page, press, rangeOf, setTheme, text, visit } from "./reader.mjs";

test("after Back, the pickers name what is shown", async () => {
  await visit(shopPage(), "#tab=time");
  await choose("nav select", "</script>");
  await choose("#profile select", "layers.rb");
  const seen = await text("main");
  const assertSameView = async () => {
    assert.match(await chosenIn("nav select"), /<\/script>/);
    assert.match(await chosenIn("#profile select"), /layers.rb/);
    assert.equal(await text("main"), seen);
  };
  assert.match(seen, /def self.descend/);

  await choose("nav select", "counter");
  await goBack();
  await assertSameView();
  await page.goto("about:blank");
  await page.goBack();
  await assertSameView();
});

test("switching from CPU to GC keeps the chosen call", async () => {
  await visit(shopPage(), "#tab=time");
  await press("Shop#shout", ".flames");
  assert.match(await text(".call"), /samples/);
  await press("GC", "#profile");
  assert.match(await text(".flames [aria-current]"), /^Shop#shout/);
  assert.match(await text(".call"), /Shop#shout.* ms/);
});

test("a change of theme or tab keeps the zoom and the chosen call, and so does a shared address", async () => {
  await visit(shopPage());
  await press("Zoom in");
  const zoomed = await rangeOf("#pauses");
  await setTheme("dark");
  assert.deepEqual(await rangeOf("#pauses"), zoomed);
  await press("Time by line", "nav");
  await press("Shop#count", ".flames");
  await setTheme("light");
  assert.match(await text(".flames [aria-current]"), /^Shop#count/);

  await visit(shopPage(), await page.evaluate(() => location.hash));
  assert.match(await text(".flames [aria-current]"), /^Shop#count/);
  await press("Memory", "nav");
  assert.deepEqual(await rangeOf("#heap"), zoomed);
});

test("any text in the address stays text, and what makes no sense is passed over", async () => {
  const keys = ["process", "zoom", "mark", "by", "call", "fold", "search", "file", "line", "__proto__"];
  await visit(shopPage());
  for (const value of [MARKUP, "__proto__", "length", "-1", "1e999,1e999", "0,1e308", "pauses,1,1", '"]%']) {
    for (const tab of ["overview", "time", value]) {
      await page.evaluate((fragment) => new Promise((done) => {
        addEventListener("hashchange", () => done(), { once: true });
        location.hash = fragment;
      }), String(new URLSearchParams([["tab", tab], ...keys.map((key) => [key, value])])));
      assert.ok(await page.$(tab === "time" ? ".flames button" : "#pauses .ring[hidden]"));
      await assertIntact();
    }
  }
});
