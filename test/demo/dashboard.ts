import { once } from "node:events";
import { createInterface } from "node:readline";
import { findProgram } from "../../src/agents/find-program.ts";
import { DESKTOP, launch, visit } from "../dashboard/browser.ts";
import { BIN, repoAi } from "./drive.ts";
import { UNCLEAR } from "./issues.ts";
import { note, showCommand } from "./narrate.ts";
import type { Stage } from "./stage.ts";
import type { Outcome } from "./verify.ts";

const PATIENCE = 5 * 60_000;

/** Runs the dashboard until Ctrl-C, or with `screenshot` until it has saved a picture of the page there. */
export async function showDashboard(
  stage: Stage,
  flags: string[],
  screenshot: string | undefined,
  signal: AbortSignal,
): Promise<Outcome[]> {
  stage.github.owner.openIssue({ title: UNCLEAR.title, body: UNCLEAR.body, labels: ["ai-ready", "p1"] });
  note(`  #${UNCLEAR.number} ${UNCLEAR.title.padEnd(31)} its agent has a question for you`);

  const args = ["dashboard", "--port", "0", ...flags];
  showCommand(args);
  const dashboard = repoAi(stage, signal)({ stderr: "inherit" })(process.execPath, [BIN, ...args, "--json"]);
  const [first] = await Promise.race([
    once(createInterface(dashboard.stdout), "line"),
    dashboard.then(() => []),
  ]);
  try {
    const link = first && JSON.parse(first).link;
    if (link) console.log(`\nOpen ${link}\nCtrl-C ends the demo.\n`);
    await (link && screenshot ? photograph(link, screenshot) : dashboard);
  } finally {
    dashboard.kill("SIGINT");
    await dashboard;
  }
  signal.throwIfAborted();
  return [["repo-ai dashboard exited with code 0", dashboard.exitCode === 0]];
}

/** Waits for a moment at which the page has something of everything. */
async function photograph(link: string, path: string): Promise<void> {
  const browser = await launch(findProgram("chromium", process.env));
  try {
    const { page } = await visit(browser, link, { viewport: { ...DESKTOP, height: 680 } });
    const wanted = [".needs button", ".done .card", ".working .activity", ".review .card"];
    await page.waitForFunction((all) => all.every((one) => document.querySelector(one)), wanted, {
      timeout: PATIENCE,
    });
    await page.screenshot({ path });
  } finally {
    await browser.close();
  }
}
