// The charts over time: what they draw, what they read out, and how they zoom.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { denseLog, fileOf, pageOf, reportOf, shopPage, shopRecording, testFile } from "./inputs.mjs";
import { assertNear, drawnIn, isInSight, page, placeOf, press, rangeOf, readOutAt, text, texts, visit } from "./reader.mjs";

const TALL = [49.9823, 17.7];

test("a recording's chart holds every pause, and the charts zoom together", async () => {
  const { pauses } = reportOf(shopRecording()).total;
  await visit(shopPage());
  const drawn = await drawnIn("#pauses"), whole = await rangeOf("#pauses");
  assert.equal(drawn.length, pauses.count);
  assertNear(Math.max(...drawn.map(({ y }) => y)), pauses.max_ms, 1e-5);
  await press("Zoom in");
  assert.ok((await rangeOf("#pauses"))[0] > whole[0]);
  assert.deepEqual(await rangeOf("#request-lengths"), await rangeOf("#pauses"));
});

test("pointing near a tall pause reads out that pause, and not a neighbour", async () => {
  await visit(pageOf("report", denseLog()));
  const [x, y] = await placeOf("#pauses", ...TALL);
  for (const miss of [-3, 0, 3]) {
    await page.mouse.move(x + miss, y + 2);
    assert.match(await text("#pauses output"), /major: 17.7 ms\n.*cause: .*System.gc/);
  }
});

test("the readout has the cause and the pid that the table of the longest pauses gives", async () => {
  await visit(shopPage(), "#tab=pauses");
  const [longest] = reportOf(shopRecording()).total.longest_pauses, cause = (await texts("#longest td:last-child"))[0];
  const readout = await readOutAt("#pauses", longest.start_ms / 1000, longest.wall_ms);
  assert.ok(readout.includes(`cause: ${cause}`) && readout.includes(`pid ${longest.pid}`), readout);
});

test("a click marks a pause until the next, and the address keeps it", async () => {
  await visit(pageOf("report", denseLog()));
  await page.mouse.click(...await placeOf("#pauses", ...TALL));
  await page.mouse.move(0, 0);
  assert.match(await text("#pauses output"), /17.7 ms/);
  await page.reload();
  assert.ok(await page.$("#pauses .ring.marked:not([hidden])"));
  await page.mouse.click(...await placeOf("#pauses", 20, 14));
  assert.ok(await page.$("#pauses .ring[hidden]"));
});

test("the table's link zooms to its pause, marks it and takes the focus there, for the arrow keys", async () => {
  await visit(pageOf("report", denseLog()), "#tab=pauses");
  await page.focus("#longest button");
  await page.keyboard.press("Enter");
  const [from, to] = await rangeOf("#pauses");
  assert.ok(from < TALL[0] && TALL[0] < to && to - from < 1);
  assert.match(await text("#pauses output"), /17.7 ms/);
  assert.ok(await page.$("#pauses :focus .ring.marked") && await isInSight("#pauses"));
  await page.keyboard.press("ArrowRight");
  assert.match(await text("#pauses output"), /minor: .*at 50.01/s);
});

test("a link to a slow request marks it among the requests", async () => {
  const [slowest] = reportOf(shopRecording()).slowest_requests;
  await visit(shopPage(), "#tab=requests");
  await page.click("#slowest-requests button");
  assert.match(await text("#request-lengths output"), new RegExp(`${slowest.name}\npid ${slowest.pid}`));
});

test("a drag zooms to the time that it covers", async () => {
  await visit(pageOf("report", denseLog()));
  await page.mouse.move(...await placeOf("#pauses", 20, 10));
  await page.mouse.down();
  await page.mouse.move(...await placeOf("#pauses", 40, 10));
  await page.mouse.up();
  (await rangeOf("#pauses")).forEach((end, i) => assertNear(end, [20, 40][i], 0.2));
});

test("allocation stalls, concurrent phases and other stops are drawn", async () => {
  await visit(pageOf("report", fileOf("zgc.log", [
    "[0.010s][info][gc] Using The Z Garbage Collector",
    "[1.000s][info][gc,start] GC(0) Garbage Collection (Allocation Stall)",
    "[1.001s][info][gc,phases] GC(0) Pause Mark Start 0.010ms",
    "[1.301s][info][gc,phases] GC(0) Concurrent Mark 300.000ms",
    "[1.302s][info][gc,phases] GC(0) Pause Mark End 0.020ms",
    "[1.498s][info][gc] Allocation Stall (main) 498.000ms",
    "[1.500s][info][gc] GC(0) Garbage Collection (Allocation Stall) 64M(100%)->20M(31%)",
    '[2.000s][info][safepoint] Safepoint "ThreadDump", Time since last: 5 ns, Reaching safepoint: 1000000 ns, ' +
      "At safepoint: 49000000 ns, Total: 50000000 ns",
  ])));
  assert.match(await readOutAt("#stalls", 1, 498), /stall: 498 ms[^]*at 1 s/);
  assert.match(await readOutAt("#concurrent", 1.001, 300), /concurrent phase: 300 ms\n.*Mark/);
  assert.match(await readOutAt("#stops", 1.95, 50), /50 ms\nThreadDump/);
  assert.match(await text("#stalls figcaption"), /stall$/, "a chart with one series names it");
});

test("a log that rounds its pauses to zero claims no utilisation, and one that rounds some gives a bound", async () => {
  const ghcLog = (name, lengths) => fileOf(name, [
    "    Alloc    Copied     Live     GC     GC      TOT      TOT  Page Flts",
    "    bytes     bytes     bytes   user   elap     user     elap",
    ...lengths.map((length, i) => `  1043632  1224  80384  ${length}  ${length}  ${i + 1}.000  ${i + 1}.000  0  0  (Gen:  0)`),
    "        0                      0.000  0.000", "", "       3,130,896 bytes allocated in the heap", "",
    "                                     Tot time (elapsed)  Avg pause  Max pause",
    "  Gen  0         3 colls,     0 par    0.001s   0.001s     0.0003s    0.0004s",
  ]);
  await visit(pageOf("report", ghcLog("zeroes.log", ["0.000", "0.000", "0.000"])), "#tab=pauses");
  assert.match(await text("#figures"), /utilisation: unknown/);
  assert.equal(await page.$("#utilisation"), null);
  await visit(pageOf("report", ghcLog("some.log", ["0.001", "0.001", "0.000"])), "#tab=pauses");
  assert.match(await text("#utilisation"), /at most/);
  assert.match(await text("#figures"), /utilisation: at most/);
});

test("a page of a part says that it is a slice", async () => {
  await visit(pageOf("report", denseLog(), "--since", "20s", "--until", "30s"));
  assert.match(await text("header"), /a slice .* from 20.000 s to 30.000 s/);
  await visit(pageOf("report", denseLog()));
  assert.doesNotMatch(await text("header"), /slice/);
});

test("a million pauses make a small page that keeps the longest, and gives long times in hours", async () => {
  const lines = Array.from({ length: 1_000_000 }, (_, i) =>
    `[${((i + 1) / 10).toFixed(3)}s][info][gc] GC(${i}) Pause Young (Allocation Failure) 9M->${i % 7}M(64M) ` +
    `${{ 600_929: 77.7, 600_930: 66.6 }[i] ?? (100 + i * 7919 % 1000) / 100}ms`);
  const large = pageOf("report", fileOf("large.log", lines));
  assert.ok(statSync(large).size < 2_000_000);
  await visit(large, "#tab=pauses");
  assert.match(await text("#timeline"), /Thinned/);
  assert.match(await readOutAt("#pauses", 60092.922, 77.7), /77.7 ms\n.*cause: .*\n.*at 16 h 41 min 32.922 s/);
  for (const label of await texts("#pauses .dygraph-axis-label-x")) assert.match(label, /^(0 s|\d+ h)$/);

  await page.click("#longest tr:nth-child(2) button");
  assert.match(await text("#pauses output"), /66.6 ms/, "a pause that thinning left out is marked all the same");
});

test("what has no data is left out", async () => {
  const summary = readFileSync(testFile("fixtures/logs/ghc.log"), "utf8").split("\n").filter((line) => !line.includes("(Gen:"));
  await visit(pageOf("report", fileOf("summary.log", summary)), "#tab=pauses");
  assert.deepEqual(await texts(".tabs button"), ["Overview", "Pauses"]);
  assert.ok(await page.$("#kinds") && !await page.$("figure, #causes"));
});
