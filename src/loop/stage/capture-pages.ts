import type { Locator, Page } from "playwright-core";
import { findProgram } from "../../agents/find-program.ts";
import { messageOf } from "../../core/errors.ts";
import { EVIDENCE_LIMITS } from "../../core/evidence/limits.ts";
import type { Shot, ShotStep } from "../../core/model/evidence.ts";
import { MINUTE, SECOND } from "../../core/time.ts";
import type { Tell } from "./order.ts";

const BROWSERS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];
const VIEWPORT = { width: 1280, height: 800 };
const STEP_TIMEOUT = 10 * SECOND;
/** A page that polls is never idle. */
const IDLE_TIMEOUT = 3 * SECOND;

const ACTIONS = new Map<string, (element: Locator, text: string) => Promise<unknown>>([
  ["click", (element) => element.click()],
  ["hover", (element) => element.hover()],
  ["fill", (element, text) => element.fill(text)],
  ["select", (element, text) => element.selectOption(text)],
  ["press", (element, text) => element.press(text)],
  ["wait", (element) => element.waitFor()],
]);

export function findChromium(setting: string | undefined): string {
  const [found] = (setting ? [setting] : BROWSERS).flatMap((name) => findProgram(name, process.env) ?? []);
  if (found) return found;
  throw new Error('Chromium was not found. Install it, or set "chromium" in .repo-ai.json');
}

/** The browser runs in the app's sandbox, so a page reaches nothing that the app could not. */
export async function capturePages(
  executablePath: string,
  url: string,
  shots: Shot[],
  tell: Tell,
): Promise<void> {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
    proxy: readProxy(),
  });
  try {
    for (const [index, shot] of shots.entries()) {
      const caption = captionOf(shot, shots.slice(0, index));
      const page = await browser.newPage({
        viewport: VIEWPORT,
        reducedMotion: "reduce",
        acceptDownloads: false,
      });
      try {
        tell({ kind: "image", caption, png: await capture(page, url, shot) });
      } catch (error) {
        tell({ kind: "trouble", message: `${caption}: ${messageOf(error).split("\n")[0]}` });
      }
      await page.close();
    }
  } finally {
    await browser.close();
  }
}

async function capture(page: Page, origin: string, { route, steps = [] }: Shot): Promise<string> {
  const address = new URL(route, origin);
  if (address.origin !== origin || address.protocol !== "http:")
    throw new Error("the route is not a path on the app");
  const settle = () => page.waitForLoadState("networkidle", { timeout: IDLE_TIMEOUT }).catch(() => {});
  // A dev server compiles on the first request.
  await page.goto(address.href, { timeout: MINUTE });
  await settle();
  page.setDefaultTimeout(STEP_TIMEOUT);
  for (const step of steps) await take(page, step);
  await settle();
  const png = await page.screenshot({ animations: "disabled", timeout: MINUTE });
  if (png.length > EVIDENCE_LIMITS.imageBytes) throw new Error("the image is too large");
  return png.toString("base64");
}

async function take(page: Page, { action, target, text = "" }: ShotStep): Promise<void> {
  const act = ACTIONS.get(action);
  if (!act) throw new Error(`there is no action "${action}"`);
  await act(page.locator(target).first(), text).catch((cause: unknown) => {
    throw new Error(`could not ${action} ${target}`, { cause });
  });
}

/** Before and after are paired by it, so no two are alike. */
function captionOf(shot: Shot, earlier: Shot[]): string {
  const nameOf = ({ title, route }: Shot) => title || route;
  const twins = earlier.filter((other) => nameOf(other) === nameOf(shot)).length;
  return twins > 0 ? `${nameOf(shot)} (${twins + 1})` : nameOf(shot);
}

/** The sandbox's way to the hosts that it allows. Chromium takes no password from the environment. */
function readProxy() {
  const { HTTPS_PROXY = "" } = process.env;
  if (!URL.canParse(HTTPS_PROXY)) return undefined;
  const { origin, username, password } = new URL(HTTPS_PROXY);
  return {
    server: origin,
    bypass: "localhost,127.0.0.1,[::1]",
    username: decodeURIComponent(username),
    password: decodeURIComponent(password),
  };
}
