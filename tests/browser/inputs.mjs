// The recordings, logs and pages that tests share. Each is made once, in the current folder, by the pausewatch on PATH.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const MARKUP = "</script><img src=x onerror=window.injected=1><!--";
export const SHOP_FOLDER = "a-folder-with-a-long-name/another-one-inside-it/<img src=x onerror=window.injected=1>";

export function testFile(path) {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function pausewatch(...words) {
  return execFileSync("pausewatch", words, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], maxBuffer: 1 << 28 });
}

export function reportOf(...words) {
  return JSON.parse(pausewatch("report", "--format", "json", ...words));
}

function madeOnce(name, make) {
  if (!existsSync(name)) make(name);
  return name;
}

export function fileOf(name, lines) {
  return madeOnce(name, () => writeFileSync(name, `${lines.join("\n")}\n`));
}

export function pageOf(command, ...words) {
  const hash = createHash("sha256").update(JSON.stringify([command, words])).digest("hex");
  return madeOnce(`page-${hash.slice(0, 8)}.html`, (name) => writeFileSync(name, pausewatch(command, "--format", "html", ...words)));
}

export function shopRecording() {
  return madeOnce("shop.pause", (name) => {
    cpSync(testFile("browser/shop"), SHOP_FOLDER, { recursive: true });
    pausewatch("record", "-o", name, "--lines", "--rate", "499", "--allocations", "--request-method", "Shop#shout",
      "--request-method", "Shop#count", "--", "ruby", "--disable-gems", `${process.cwd()}/${SHOP_FOLDER}/shop.rb`);
  });
}

export function shopPage() {
  return pageOf("report", shopRecording());
}

// A JVM's line for a pause that ends at that second.
export function pauseLine(number, seconds, ms, { what = "Young (Allocation Failure)", heap = "20M->2M(64M)" } = {}) {
  const date = new Date(Date.UTC(2026, 2, 1) + 1000 * seconds).toISOString().replace("Z", "+0000");
  return `[${date}][${seconds.toFixed(3)}s][info][gc] GC(${number}) Pause ${what} ${heap} ${ms.toFixed(3)}ms`;
}

// 5,000 pauses of under 4 ms in 100 s. Among them is one of 17.7 ms, which begins at 49.9823 s.
export function denseLog() {
  return fileOf("dense.log", Array.from({ length: 5000 }, (_, i) => (i === 2499
    ? pauseLine(i, 50, 17.7, { what: "Full (System.gc())" }) : pauseLine(i, (i + 1) / 50, 1 + i * 7919 % 292 / 100))));
}

// Ten rounds of six iterations. In round r, iteration i of "old" takes 100 + 10 i + r ms, and "new" takes twice that.
export function tenRounds() {
  const { kind, format, setting, runs: [run] } = JSON.parse(readFileSync(testFile("fixtures/format-1/results.json")));
  const sides = [{ name: "old", command: "ruby" }, { name: "<img src=x> new", command: "ruby" }];
  const runs = [...Array(10).keys()].flatMap((round) => sides.map(({ name }, side) => {
    const times = [1, 2, 3, 4, 5, 6].map((i) => (100 + 10 * i + round) * (side + 1)), pauses = times.map((ms) => ms / 10);
    const iterations = { time_ms: times, time_cpu_ms: times, pause_ms: pauses, pause_cpu_ms: pauses };
    return { benchmark: "orders", side: name, round, runtime: run.runtime, whole_process: false, warmup: 1, iterations };
  }));
  return fileOf("rounds.json", [JSON.stringify({ kind, format, setting, methods: [], notes: [], sides, failures: [], runs })]);
}
