import { once } from "node:events";
import { createInterface } from "node:readline";
import { findProgram } from "../../src/agents/find-program.ts";
import { DESKTOP, launch } from "../../test/dashboard/browser.ts";
import { renderSample, sample, time } from "../measure.ts";
import { LARGE, onBoard } from "./tick.ts";

/** From following the link, in a new profile, until a search has found the board's last issue. */
async function timeVisit(browser, link, { number, title }) {
  const page = await browser.newPage({ viewport: DESKTOP });
  const elapsed = await time(async () => {
    await page.goto(link);
    await page.locator("[type=search]").fill(`#${number} ${title}`);
    await page.locator(`.card[href*="%23${number}"]`).waitFor();
  });
  await page.close();
  return elapsed;
}

export async function dashboardPage(report, { seed, full }, shape = LARGE) {
  report.heading(`the dashboard's page: ${shape.pulls} pull requests and ${shape.ready} ready issues`);
  const chromium = findProgram("chromium", process.env);
  if (!chromium) return report.note("usable", "not measured: chromium is not installed");

  await onBoard(shape, seed, async ({ github, machine, instantEngine }) => {
    machine.configure({ engine: instantEngine });
    const dashboard = machine.cli(["dashboard", "--port", "0", "--agents", "0", "--no-sandbox", "--json"]);
    const [line] = await once(createInterface(dashboard.stdout), "line");
    const last = github.issues().findLast(({ labels }) => labels.includes("ai-ready"));
    const browser = await launch(chromium);
    try {
      const visit = () => timeVisit(browser, JSON.parse(line).link, last);
      // This one waits for the first tick.
      await visit();
      const times = await sample(full ? 15 : 5, visit);
      report.check("usable", renderSample(times), "at most 1 s", times.median <= 1000);
    } finally {
      await browser.close();
    }
  });
}
