// Opens pages in the headless `chromium` on PATH.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export function launch() {
  return puppeteer.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    pipe: true,
    defaultViewport: { width: 1200, height: 900 },
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
      "--disable-component-update", "--disable-sync", ...process.getuid() === 0 ? ["--no-sandbox"] : []],
  });
}

// The page's `problems` lists what it wrote to the console, threw, or asked for.
export async function open(browser, path) {
  const page = await browser.newPage(), url = pathToFileURL(path).href;
  page.problems = [];
  page.on("console", (message) => page.problems.push(message.text()));
  page.on("pageerror", (error) => page.problems.push(error.stack));
  page.on("request", (request) => request.url() === url || page.problems.push(`asked for ${request.url()}`));
  await page.goto(url);
  return page;
}
