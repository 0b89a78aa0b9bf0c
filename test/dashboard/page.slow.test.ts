import axe from "axe-core";
import { test as base, expect } from "vitest";
import { queued, snapshotOf } from "../core/builders.ts";
import { DESKTOP, PHONE, withBrowser } from "./browser.ts";
import { busyBoard, MARKUP, serveScene, TOKEN, tenantOf } from "./scene.ts";

const BROKEN = {
  name: "owner/legacy",
  state: "broken",
  problem: { message: "It cannot be cloned." },
  running: [],
};

const test = withBrowser(base).extend({
  scene: async ({ task: _ }, use) => {
    const scene = await serveScene([tenantOf(busyBoard()), BROKEN]);
    await use(scene);
    await scene.close();
  },
});

const titlesOn = (page) => page.locator(".card .title").allTextContents();
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const soon = (read) => expect.poll(read, { timeout: 30_000 });

async function expectSound(page) {
  const { violations } = await page.evaluate(() => window.axe.run());
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  const tooWide = await page
    .locator("html, dialog")
    .evaluateAll((all) => all.some((one) => one.scrollWidth > one.clientWidth));
  expect(tooWide).toBe(false);
  expect(await page.locator("main img[src=x], main script").count()).toBe(0);
}

test.for([
  ["light", DESKTOP],
  ["dark", PHONE],
])("every view passes axe and fits, %s at %j", async ([colorScheme, viewport], { scene, open }) => {
  const page = await open(scene.link, { colorScheme, viewport });
  await page.evaluate(axe.source);
  const steps = [
    ["link", "Agents", "builder-1"],
    ["link", "Trends", "Merges a day"],
    ["link", "Repositories", "It cannot be cloned."],
    ["link", "Board", MARKUP],
    ["link", "Retry uploads that time out", "Pull request #102 opened"],
    ["link", "Timeline", "skipped by writer"],
    ["link", "Verdicts", "src/retry.ts:12"],
    ["button", "Send back", "What to change"],
  ];
  for (const [role, name, shown] of steps) {
    await page.getByRole(role, { name, exact: true }).click();
    await page.getByText(shown).first().waitFor();
    await expectSound(page);
  }
});

test("the token leaves the address bar and outlasts a reload, and a browser without it is asked", async ({
  scene,
  open,
}) => {
  const page = await open(scene.link);
  await soon(() => page.title()).toBe("(3) repo-ai");
  expect(page.url()).toBe(`${scene.url}/`);
  await page.getByLabel("Theme").selectOption("dark");
  await page.reload();
  await soon(() => titlesOn(page)).toContain(MARKUP);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(17, 19, 23)");

  const other = await open(scene.url);
  await other.getByLabel("Link or token").fill(TOKEN);
  await other.keyboard.press("Enter");
  await soon(() => titlesOn(other)).toHaveLength(8);
});

test("the keyboard alone searches, opens an issue and comes back, and the address keeps the place", async ({
  scene,
  open,
}) => {
  const page = await open(scene.link);
  await soon(() => titlesOn(page)).toHaveLength(8);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("j", "j", "k", "Enter");
  await page.getByRole("dialog").getByText("Should week 53").waitFor();
  await press("Escape");
  await soon(() => focused(page)).toBe("Parse dates in ISO weeks");

  await press("/", "t", "a", "x");
  await page.getByLabel("Column").selectOption("review");
  expect(page.url()).toBe(`${scene.url}/?q=tax&column=review`);
  await page.reload();
  await soon(() => titlesOn(page)).toEqual(["Cache the tax tables"]);
  await page.getByLabel("Label").selectOption("bug");
  await page.getByText("Clear the search and filters").click();
  await soon(() => titlesOn(page)).toHaveLength(8);
});

test("it says when the server is gone, and catches up when it is back", async ({ open, onTestFinished }) => {
  const first = await serveScene([tenantOf(busyBoard())]);
  const page = await open(first.link);
  await soon(() => titlesOn(page)).toHaveLength(8);
  await first.close();
  await page.getByText("The dashboard does not answer.").waitFor();
  expect(await titlesOn(page)).toHaveLength(8);

  const many = Array.from({ length: 1000 }, (_, index) => queued(index + 1));
  const second = await serveScene([tenantOf(snapshotOf(many))], { port: Number(new URL(first.url).port) });
  onTestFinished(second.close);
  await page.getByRole("button", { name: "988 more" }).click();
  await soon(() => titlesOn(page)).toHaveLength(120);

  second.show(tenantOf(snapshotOf([])));
  await page.getByText("Nothing waits on you.").waitFor();
  second.show();
  await page.getByText("Add your first repository").waitFor();
});
