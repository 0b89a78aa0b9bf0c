import axe from "axe-core";
import { expect } from "vitest";
import { writeGallery } from "../../src/git/gallery.ts";
import { openLoop } from "../../src/loop/open-loop.ts";
import { queued, snapshotOf } from "../core/builders.ts";
import { test as base } from "../world/world.ts";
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

test("screenshots come from the clone, and one that is missing says so", async ({ world, scene, open }) => {
  const page = await open(scene.link);
  await soon(() => titlesOn(page)).toHaveLength(8);
  const { git } = await openLoop({ cwd: world.root, env: world.env });
  const commit = await writeGallery(git, new Map([["after.png", await page.screenshot()]]));
  const snapshot = busyBoard();
  const pictures = [{ caption: MARKUP, before: "lost.png", after: "after.png" }];
  snapshot.ledger.jobs[2].evidence = { commit, gallery: { commit, pictures } };
  const tenant = tenantOf(snapshot);
  scene.show({ ...tenant, loop: { ...tenant.loop, git } });

  await page.goto(`${scene.url}/?issue=owner/project%232&tab=screenshots`);

  await soon(() => page.getByAltText(`After: ${MARKUP}`).evaluate((image) => image.naturalWidth)).toBe(
    DESKTOP.width,
  );
  await page.getByText("This image is not on this machine.").waitFor();
  await page.evaluate(axe.source);
  await expectSound(page);
});

test("a hidden tab lets go of its connection, and catches up when it is shown", async ({ scene, open }) => {
  const page = await open(scene.link);
  await soon(() => titlesOn(page)).toHaveLength(8);
  const hide = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);

  await Promise.all([page.waitForEvent("requestfailed"), hide(true)]);
  scene.show(tenantOf(snapshotOf([queued(1)])));
  await hide(false);

  await soon(() => titlesOn(page)).toEqual(["Task 1"]);
});
