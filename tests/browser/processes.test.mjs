// A page of several processes, or of several logs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileOf, pageOf, pauseLine, reportOf, shopPage, shopRecording } from "./inputs.mjs";
import { choose, chosenIn, drawnIn, page, press, text, texts, visit } from "./reader.mjs";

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

test("the flame graph, the source, the top lines and the requests follow the chosen process", async () => {
  const counter = reportOf(shopRecording()).processes[1].pid;
  const samples = reportOf(shopRecording(), "--pid", String(counter)).profile.cpu.samples;
  await visit(shopPage(), "#tab=time");
  assert.match(await text(".flames"), /Shop#shout/);
  assert.match(await text(".source"), /%\s+\d+\s+TEXT.upcase/);

  await choose("nav select", "counter");
  assert.match(await text("#profile"), new RegExp(`${samples.toLocaleString("en")} samples, of pid ${counter}`));
  assert.match(await text(".flames"), /Shop#count/);
  assert.doesNotMatch(await text("main"), /Shop#shout|%\s+\d+\s+TEXT.upcase/);
  await press("Requests", "nav");
  assert.deepEqual(await texts("#requests td:first-child"), ["Shop#count"]);
});

test("the notes follow the chosen process", async () => {
  await visit(twoLogs());
  assert.match(await text("#notes"), /In 1 of 2 processes: .*no safepoint lines/);
  await choose("nav select", "first.log");
  assert.equal(await page.$(".to-notes:not([hidden])"), null);
  assert.doesNotMatch(await text("main"), /no safepoint lines/);
  await choose("nav select", "second.log");
  assert.match(await text("#notes"), /no safepoint lines/);
  assert.doesNotMatch(await text("#notes"), /In 1 of 2/);

  await press("Memory", "nav");
  await press("1 note", "nav");
  assert.ok(await page.$("#notes:focus"), "every tab leads to them");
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
