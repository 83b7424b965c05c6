// A page of several processes, or of several logs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileOf, pageOf, pauseLine, reportOf, shopPage, shopRecording } from "./inputs.mjs";
import { chosenIn, drawnIn, page, press, text, texts, visit } from "./reader.mjs";

// The first has a large heap and safepoint lines. The second tells only what is in use.
function twoLogs() {
  const first = fileOf("first.log", [1, 2, 3].flatMap((i) => [pauseLine(i, i, 2, { heap: "90M->10M(500M)" }),
    `[${i}.000s][info][safepoint] Safepoint "GenCollectForAllocation", Time since last: 5 ns, Reaching safepoint: 1000 ns, ` +
    "At safepoint: 2000000 ns, Total: 2001000 ns"].map((line) => line.replace(/^\[2026.*?\]/, ""))));
  return pageOf("report", first, fileOf("second.log", [1, 2, 3].map((i) => pauseLine(i, i, 7, { heap: "40M->30M(64M)" }))));
}

test("the first tab lists the processes, and says that the share has idle ones in it", async () => {
  const { processes } = reportOf(shopRecording());
  await visit(shopPage());
  assert.deepEqual(await texts("#processes td:first-child"), processes.map(({ pid }) => String(pid)));
  assert.match(await text("#headline"), /over all processes, idle ones/);

  await press(String(processes[1].pid), "#processes");
  assert.match(await chosenIn("nav select"), /counter/);
  assert.match(await text("#headline"), new RegExp(`in ${processes[1].pauses.count.toLocaleString("en")} pauses`));
  assert.equal((await drawnIn("#pauses")).length, processes[1].pauses.count);
});

test("a process without a summary of its own shows no findings of the others", async () => {
  const runs = Array.from({ length: 40 }, (_, i) => fileOf(`run-${i}.log`, [pauseLine(0, 1, 1 + i), pauseLine(1, 2, 1)]));
  await visit(pageOf("report", ...runs), "#process=40");
  assert.match(await text("#headline"), /41.00 ms in 2 pauses/);
  assert.match(await text("#findings"), /only together with the others/);
});

test("a page of two logs names both, and each of its heap charts has one measure", async () => {
  await visit(twoLogs(), "#tab=memory");
  assert.equal(await text("h1"), "first.log and second.log");
  assert.match(await page.title(), /first.log and second.log/);
  for (const [figure, mebibytes] of [["#heap", [500, 64]], ["#heap-used", [10, 30]]]) {
    assert.match(await text(`${figure} figcaption`), /first.log[^]*second.log/);
    assert.deepEqual(new Set((await drawnIn(figure)).map(({ y }) => y / 2 ** 20)), new Set(mebibytes));
  }
});

test("processes are in one order on every chart, whichever has more of what", async () => {
  await visit(shopPage(), "#tab=memory");
  const pids = reportOf(shopRecording()).processes.map(({ pid }) => `pid ${pid}`);
  for (const figure of ["#heap", "#slots"]) assert.deepEqual((await text(`${figure} figcaption`)).match(/pid \d+/g), pids);
});
