import { once } from "node:events";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { expect } from "vitest";
import { done } from "../world/agents.ts";
import { test as inWorld } from "../world/world.ts";
import { withBrowser } from "./browser.ts";
import { MARKUP } from "./scene.ts";

const test = withBrowser(inWorld);

async function startDashboard(world, cwd = world.root) {
  const child = world.cli(["dashboard", "--port", "0", "--no-sandbox", "--json"], { cwd });
  const [line] = await once(createInterface(child.stdout), "line");
  return JSON.parse(line).link;
}

const click = (within, name, role = "button") => within.getByRole(role, { name, exact: true }).click();

test("a maintainer answers a question, reads the work and lands it, all from the page", async ({
  world,
  open,
}) => {
  // Nothing but an order or a finished task wakes this loop, so any other request would be the page's.
  world.configure({ pollSeconds: 3600 });
  world.github.protectBranch({ requiredChecks: ["ci"] });
  world.passCi();
  world.agents.on("implement", ({ task, write }) => {
    if (!task.prompt.includes("Say hello.")) return { outcome: "question", summary: "Which greeting?" };
    write({ "greeting.html": `${MARKUP}\n` });
    return `${MARKUP}\n${JSON.stringify(done())}\n`;
  });
  const issue = world.ready("Add a greeting");
  const page = await open(await startDashboard(world));
  page.setDefaultTimeout(90_000);
  await page.evaluate(axe.source);
  const dialog = page.locator("dialog.ask");

  await click(page, "Answer");
  await dialog.getByLabel("Message").fill("Say hello.");
  await click(dialog, "Answer");
  await click(dialog, "Done");
  await page.locator(".needs").getByText("Reviewed, green and mergeable").waitFor();
  await world.until(() => !world.ledger().lease);
  await world.cli(["workspace", "snapshot", String(issue)]);

  const requests = world.github.log.length;
  await click(page, "Trends", "link");
  await page.getByText("Spend a day").waitFor();
  await click(page, "Agents", "link");
  await page.getByText("GraphQL points").waitFor();
  await click(page, "Board", "link");
  await click(page, "Add a greeting", "link");
  const tabs = {
    Timeline: "stepped in: message",
    Log: MARKUP,
    Diff: `+${MARKUP}`,
    Verdicts: "Looks right.",
    Snapshots: "manual",
  };
  for (const [tab, shown] of Object.entries(tabs)) {
    await click(page, tab, "link");
    await page.locator(".drawer").getByText(shown).first().waitFor();
    expect((await page.evaluate(() => window.axe.run())).violations).toEqual([]);
  }
  expect(world.github.log.slice(requests)).toEqual([]);

  await click(page, "Hold");
  await dialog.getByLabel("Reason").fill("Not yet");
  await dialog.getByLabel("Until").fill("2001-01-01");
  await click(dialog, "Hold");
  await dialog.getByText("That time has passed.").waitFor();
  expect(await dialog.getByLabel("Reason").inputValue()).toBe("Not yet");
  await click(dialog, "Cancel");

  await click(page.locator(".drawer"), "Land");
  await click(dialog, "Land");
  await click(dialog, "Done");
  await page.locator(".done").getByText("Add a greeting").waitFor();
  expect(world.github.file("greeting.html", "main")).toContain(MARKUP);
  expect(world.comments(issue)).toHaveLength(1);
});

test("a repository is added and removed in the page, and a wrong name says why", async ({ world, open }) => {
  const page = await open(await startDashboard(world, world.home));
  const add = async (name) => {
    await page.getByLabel("Repository to add").fill(name);
    await click(page, "Add");
  };
  await add("no name");
  await page.getByRole("alert").getByText("no name").waitFor();
  await add(world.github.repo);
  await page.getByRole("link", { name: world.github.repo }).waitFor();

  await click(page, "Remove");
  await click(page.getByRole("dialog"), "Remove");
  await page.getByText("Add your first repository").waitFor();
});

test("a maintainer completes a stopped step from the issue view", async ({ world, open }) => {
  world.agents.on("report-threats", { outcome: "blocked", summary: "I cannot see the gateway." });
  const issue = world.ready("Escape the name", { labels: ["security"] });
  await world.settle();
  const page = await open(await startDashboard(world));
  page.setDefaultTimeout(90_000);
  await page.evaluate(axe.source);
  const dialog = page.locator("dialog.ask");

  await page.getByRole("link", { name: "Escape the name" }).first().click();
  await page.getByLabel("Steer threats").click();
  expect((await page.evaluate(() => window.axe.run())).violations).toEqual([]);
  await click(page, "Complete step");
  await dialog.getByLabel("Summary").fill("Only the form.");
  await click(dialog, "Complete step");
  await click(dialog, "Done");

  await page.locator(".route").getByText("done by owner").waitFor();
  await world.until(() => world.pullsOf(issue).length === 1);
  expect(world.tasks("implement")[0].prompt).toContain("Only the form.");
});
