// What pages hold: the tables of the text, and users' text as text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { forEachTab } from "./browser.mjs";
import { MARKUP, denseLog, fileOf, pageOf, pausewatch, shopPage, testFile } from "./inputs.mjs";
import { assertIntact, page, readOutAt, text, texts, visit } from "./reader.mjs";

// Every row of the Markdown's tables is on the page, with its scripts turned off.
async function assertHasRows(path, markdown) {
  const squeezed = (words) => words.replace(/[|\\█]/g, "").replace(/\s+/g, " ").trim();
  const rows = markdown.split("\n").filter((line) => line.startsWith("| ")).map(squeezed);
  await page.setJavaScriptEnabled(false);
  await visit(path);
  const shown = squeezed(await text("body"));
  await page.setJavaScriptEnabled(true);
  assert.ok(rows.length > 5);
  assert.deepEqual(rows.filter((row) => !shown.includes(row)), []);
  return shown;
}

test("findings come first, and each further subject is a tab", async () => {
  await visit(shopPage());
  assert.deepEqual(await texts(".tabs button"), ["Overview", "Pauses", "Requests", "Memory", "Allocations", "Time by line"]);
  assert.equal(await page.$eval("main section", ({ id }) => id), "findings");
});

test("a program's title, a file's name and its source stay text", async () => {
  let seen = "";
  await visit(shopPage());
  await forEachTab(page, async () => {
    await assertIntact();
    seen += await text("main");
  });
  assert.ok(seen.includes(MARKUP) && seen.includes("<img src=x onerror=window.injected=1>/shop.rb"));
  await visit(shopPage(), "#tab=time&process=3");
  assert.match(await text(".source"), /serve\("<\/script><img/);
});

test("a request's name stays text, in its table and in the readout", async () => {
  const requests = fileOf("requests.csv", ["name,start,end", `${MARKUP},2026-03-01T00:00:10Z,2026-03-01T00:00:12Z`]);
  await visit(pageOf("report", denseLog(), "--request-log", requests), "#tab=requests");
  assert.deepEqual(await texts("#requests td:first-child"), [MARKUP]);
  assert.ok((await readOutAt("#request-lengths", 10, 2000)).includes(MARKUP));
});

test("a report's page has the tables of the text, even without JavaScript", async () => {
  const recording = testFile("fixtures/format-1/shop.pause");
  await assertHasRows(pageOf("report", recording), pausewatch("report", "--details", "--format", "markdown", recording));
});

test("a comparison's page has the table of the text, with its remarks", async () => {
  const script = fileOf("minors.rb", ['require "harness"; run_benchmark(1) { Integer(ENV["N"]).times { GC.start(full_mark: false) } }']);
  const path = pageOf("bench", "--rounds", "2", "--warmup", "0", "--bench", "1",
    "-e", "a::N=50 ruby --disable-gems", "-e", "b::N=4 ruby --disable-gems", script);
  // On the page, the headings also hold the scale of the drawn ratios.
  const markdown = pausewatch("compare", "--format", "markdown").replace(/^\| metric.*/gm, "");
  assert.match(await assertHasRows(path, markdown), /collections\/iter.* 12.50..12.50.*exact repeat/);
  await visit(path);
  assert.equal(await page.$eval("figure", ({ graph }) => graph.numRows()), 2);
});

test("a page of a program that was no supported runtime says so", async () => {
  pausewatch("record", "-o", "nothing.pause", "--", "true");
  await visit(pageOf("report", "nothing.pause"));
  assert.equal(await text("h1"), "Nothing was measured");
  assert.deepEqual(await texts(".tabs button"), ["Overview"]);
});

test("a heap's page has its holders, and the name of a class stays text", async () => {
  await visit(pageOf("heap", testFile("fixtures/heap/small.heap")));
  assert.match(await text("#holders"), /Shop::CACHE \(shared\)/);
  assert.match(await text("main"), /<script>alert\(1\)<\/script>/);
  assert.ok(await page.$("#classes"));
});
