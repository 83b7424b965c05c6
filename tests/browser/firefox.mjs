// A smoke test in a second browser. Run it with BROWSER=firefox.
import assert from "node:assert/strict";
import { test } from "node:test";
import { reportOf, shopPage, shopRecording } from "./inputs.mjs";
import { choose, goBack, page, press, rangeOf, readOutAt, text, visit } from "./reader.mjs";

test("Firefox draws the charts and the flame graph, and follows the pointer and Back", async () => {
  const [longest] = reportOf(shopRecording()).total.longest_pauses;
  await visit(shopPage());
  assert.match(await page.evaluate(() => navigator.userAgent), /Firefox/);
  assert.match(await readOutAt("#pauses", longest.start_ms / 1000, longest.wall_ms), new RegExp(`pid ${longest.pid}`));

  const whole = await rangeOf("#pauses");
  await press("Zoom in");
  assert.notDeepEqual(await rangeOf("#pauses"), whole);
  await goBack();
  assert.deepEqual(await rangeOf("#pauses"), whole);

  await press("Time by line", "nav");
  await choose("nav select", "</script>");
  await press("String#upcase", ".flames");
  assert.match(await text(".source [aria-current]"), /TEXT.upcase/);
});
