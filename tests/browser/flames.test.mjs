// The flame graph and the source.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SHOP_FOLDER, pageOf, pausewatch, shopPage, shopRecording } from "./inputs.mjs";
import { assertNear, chosenIn, isInSight, page, press, text, texts, visit } from "./reader.mjs";

test("a C call, deep in a stack, shows the line that called it, and both are in sight", async () => {
  await visit(shopPage(), "#tab=time");
  await press("String#upcase", ".flames");
  assert.match(await chosenIn("#profile select"), /shop.rb/);
  assert.match(await text(".source [aria-current]"), /TEXT.upcase/);
  assert.ok(await isInSight(".source [aria-current] td") && await isInSight(".flames [aria-current]"));
  assert.match(await text(".flames"), /\d\d more callers/);
});

test("the search marks the calls that match, adds them up once, and goes to the widest", async () => {
  const { lines } = JSON.parse(pausewatch("annotate", "--format", "json", shopRecording()));
  await visit(shopPage(), "#tab=time");
  await page.type("#profile input[type=search]", "LAYERS.desc");
  assert.ok((await texts(".flames .match")).length > 40 && (await texts(".flames .match")).every((name) => /^Layers.descend/.test(name)));
  const [, samples] = (await text("#profile output")).match(/([\d,]+) samples/);
  assertNear(Number(samples.replace(",", "")), Math.max(...lines.filter(({ file }) => file.endsWith("layers.rb")).map(({ total }) => total)), 2);
  await page.keyboard.press("Enter");
  assert.match(await text(".flames [aria-current]"), /^Layers.descend/);
});

test("folding leaves the application's frames and what they call, with the same amounts", async () => {
  const figuresOf = async (name) => (await page.$$eval(".flames button", (boxes) => boxes.map(({ title }) => title)))
    .find((title) => title.startsWith(name));
  await visit(shopPage(), "#tab=time");
  const before = await figuresOf("String#upcase");
  assert.ok((await texts(".flames button")).filter((name) => name.startsWith("Layers")).length > 40);
  await page.click("#profile [type=checkbox]");
  assert.ok((await texts(".flames button")).filter((name) => name.startsWith("Layers")).length <= 1);
  assert.equal(await figuresOf("String#upcase"), before);

  await visit(pageOf("report", "--app", `${SHOP_FOLDER}/gems`, shopRecording()), "#tab=time");
  assert.doesNotMatch(await text(".flames"), /Shop#run/, "with --app it begins folded, to that folder");
  assert.match(await text(".flames"), /outside the application/);
});

test("the flame graph is one stop for Tab, and the arrow keys move in it", async () => {
  await visit(shopPage(), "#tab=time");
  assert.deepEqual(await texts(".flames [tabindex='0']"), ["all"]);
  await page.focus(".flames [tabindex='0']");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  assert.match(await text(".flames [aria-current]:focus"), /^Shop#run/);
});

test("each weight has its own top lines, and a line of them links to its source", async () => {
  await visit(shopPage(), "#tab=allocations");
  assert.match(await text("main"), /Objects by line/);
  assert.doesNotMatch(await text("main"), /(Bytes|CPU) by line/);
  assert.equal((await text("main")).match(/By class/g).length, 1);
  await press("Bytes", "#profile");
  await page.click("#top-bytes button");
  assert.match(await text(".source [aria-current]"), /TEXT.upcase/);
  assert.ok(await isInSight(".source [aria-current] td"));
});
