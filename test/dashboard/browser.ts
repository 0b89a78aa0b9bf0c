import { chromium } from "playwright-core";
import { needsProgram } from "../support/programs.ts";

const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

export const DESKTOP = { width: 1360, height: 860 };
export const PHONE = { width: 360, height: 740 };

export function launch(executablePath) {
  return chromium.launch({ executablePath, args: OFFLINE });
}

/** `faults` collects script errors, policy violations and requests to anywhere else. */
export async function visit(browser, link, options = {}) {
  const page = await browser.newPage({ viewport: DESKTOP, locale: "en-GB", ...options });
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on(
    "console",
    (line) => /Content Security Policy|TrustedHTML/.test(line.text()) && faults.push(line.text()),
  );
  page.on("request", (request) => {
    const { origin, search } = new URL(request.url());
    if (origin !== new URL(link).origin || search.includes("token")) faults.push(request.url());
  });
  await page.goto(link);
  return { page, faults };
}

/** Adds `open`, which visits a link in a fresh profile, where nothing may go wrong. */
export function withBrowser(test) {
  return test.extend({
    open: async ({ skip }, use) => {
      const browser = await launch(needsProgram({ skip }, "chromium", "Install Chromium."));
      const visits = [];
      await use(async (link, options) => visits[visits.push(await visit(browser, link, options)) - 1].page);
      await browser.close();
      const faults = visits.flatMap(({ faults }) => faults);
      if (faults.length > 0) throw new Error(`The page misbehaved: ${faults.join("\n")}`);
    },
  });
}
