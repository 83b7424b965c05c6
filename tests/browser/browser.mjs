// Opens pages in the headless `chromium` or `firefox-esr` on PATH, with their own networking turned off.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const DESKTOP = { width: 1200, height: 900 };
export const PHONE = { width: 380, height: 800, isMobile: true, hasTouch: true };

function onPath(program) {
  return execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
}

export function launchChromium() {
  return puppeteer.launch({
    executablePath: onPath("chromium"),
    pipe: true,
    defaultViewport: DESKTOP,
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
      "--disable-component-update", "--disable-sync", ...process.getuid() === 0 ? ["--no-sandbox"] : []],
  });
}

export function launchFirefox() {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: onPath("firefox-esr"),
    defaultViewport: DESKTOP,
    timeout: 120_000,
    // Without this, a released Firefox ignores the setting of services.settings.server.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "dom.push.connection.enabled": false,
      "dom.ipc.processPrelaunch.enabled": false,
      "browser.newtab.preload": false,
      "services.settings.server": "data:,#remote-settings-dummy/v1",
    },
  });
}

// The tab's `problems` lists what its pages wrote to the console, threw, or asked for.
export async function newTab(browser) {
  const page = await browser.newPage();
  page.problems = [];
  page.on("console", (message) => page.problems.push(message.text()));
  page.on("pageerror", (error) => page.problems.push(error.stack ?? error.message));
  page.on("request", (request) => {
    // Firefox reports the loading of its own built-in font.
    if (!request.isNavigationRequest() && !request.url().startsWith("data:font/")) page.problems.push(`asked for ${request.url()}`);
  });
  return page;
}

export function urlOf(path, fragment = "") {
  return pathToFileURL(path).href + fragment;
}

// Calls visit(title) on each tab of a report, and once on any other page.
export async function forEachTab(page, visit) {
  const tabs = await page.$$("nav .tabs button");
  if (tabs.length === 0) await visit("page");
  for (const tab of tabs) await visit(await tab.evaluate((each) => each.click() ?? each.textContent));
}
