import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Hono } from "hono";
import { test as base, expect } from "vitest";
import { trendOf } from "../../src/core/seeing/trend.ts";
import { DAY, HOUR } from "../../src/core/time.ts";
import { apiOf } from "../../src/dashboard/api.ts";
import { boundDiff } from "../../src/dashboard/issue.ts";
import { parseOrder } from "../../src/dashboard/orders.ts";
import { readToken } from "../../src/dashboard/token.ts";
import { ago, implementing, NOW, queued, snapshotOf } from "../core/builders.ts";
import { busyBoard, serveScene, TOKEN, tenantOf } from "./scene.ts";

const AUTHORISED = { authorization: `Bearer ${TOKEN}` };

const test = base.extend({
  scene: async ({ task: _ }, use) => {
    const scene = await serveScene([tenantOf(busyBoard())], {
      allowedHosts: ["board.example"],
      open: [new Hono().get("/open", (c) => c.text("ok"))],
      guarded: [new Hono().get("/guarded", (c) => c.text("ok"))],
    });
    await use(scene);
    await scene.close();
  },
  folder: async ({ task: _ }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "repo-ai-token-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
});

/** `fetch` does not let Host be set. */
function statusOf(url, headers, method = "GET") {
  return new Promise((resolve, reject) => {
    request(url, { method, headers }, (reply) => resolve(reply.resume().statusCode))
      .on("error", reject)
      .end();
  });
}

async function follow(url) {
  const reader = (await fetch(url, { headers: AUTHORISED })).body
    .pipeThrough(new TextDecoderStream())
    .getReader();
  return async function nextChange() {
    let text = "";
    while (!text.endsWith("\n\n")) text += (await reader.read()).value;
    const { entries } = JSON.parse(text.trim().split("\n\n").at(-1).slice("data: ".length));
    return Object.keys(entries).length > 0 ? entries : nextChange();
  };
}

test("it listens on loopback, and its link has the token where no request carries it", ({ scene }) => {
  expect(scene.link).toMatch(new RegExp(`^http://127\\.0\\.0\\.1:\\d+/#token=${TOKEN}$`));
});

test("every route of the API needs the token, and only in the header", async ({ scene }) => {
  const routes = apiOf({}, {}).routes.filter(({ method }) => method !== "ALL");
  expect(routes.length).toBeGreaterThan(7);
  for (const { method, path } of [...routes, { method: "GET", path: "/../guarded" }]) {
    const url = `${scene.url}/api${path.replace(/:[^/]+/g, "1")}?token=${TOKEN}`;
    for (const headers of [{}, { authorization: `Bearer ${TOKEN}x` }, { cookie: `token=${TOKEN}` }])
      expect(await statusOf(url, headers, method), path).toBe(401);
  }
  expect(await statusOf(`${scene.url}/guarded`, AUTHORISED)).toBe(200);
});

test.for([
  [{ host: "localhost:9000", origin: "http://localhost:9000" }, 200],
  [{ host: "[::1]:9000" }, 200],
  [{ host: "board.example", origin: "https://board.example" }, 200],
  [{ origin: "https://board.example" }, 200],
  [{ host: "other.example" }, 403],
  [{ host: "localhost.other.example" }, 403],
  [{ origin: "https://other.example" }, 403],
  [{ origin: "null" }, 403],
  [{ host: "localhost:9000", origin: "http://localhost:3000" }, 403],
])("a request with %j gets %i", async ([headers, status], { scene }) => {
  for (const path of ["/", "/api/trend"])
    expect(await statusOf(scene.url + path, { ...AUTHORISED, ...headers })).toBe(status);
});

test("a request that states no length reaches its route", async ({ scene }) => {
  expect(await statusOf(`${scene.url}/api/repositories/owner/other`, AUTHORISED, "DELETE")).toBe(404);
});

test("an app with a secret of its own answers under any name", async ({ scene }) => {
  expect(await statusOf(`${scene.url}/open`, { host: "dashboard:8080" })).toBe(200);
});

test("the page may load nothing from elsewhere, and nothing is cached", async ({ scene }) => {
  const { headers } = await fetch(scene.url);
  expect(headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  );
  expect([headers.get("referrer-policy"), headers.get("cache-control")]).toEqual(["no-referrer", "no-store"]);
});

test("a port that is taken is named", async ({ scene }) => {
  const { port } = new URL(scene.url);
  await expect(serveScene([], { port: Number(port) })).rejects.toThrow(port);
});

test("the stream sends everything once, and then only what changed", async ({ scene }) => {
  const board = (...pieces) => tenantOf(snapshotOf([queued(1, { labels: ["holding"] }), ...pieces]));
  scene.show(board(implementing(2, { issue: { title: "Keep my title" } }), queued(3)));
  const next = await follow(`${scene.url}/api/events`);
  expect(Object.keys(await next())).toHaveLength(5);

  const end = { how: "merged", at: ago(1), tidied: true };
  scene.show(board({ job: implementing(2, { job: { claims: [], end } }).job }));

  expect(await next()).toEqual({
    "owner/project": { kind: "repository", value: expect.objectContaining({ agents: [] }) },
    "owner/project#2": {
      kind: "item",
      value: expect.objectContaining({ title: "Keep my title", reason: "merged" }),
    },
    "owner/project#3": null,
  });
});

test.for([
  ["owner/project", "{", 400, "JSON object"],
  ["owner/project", '{"verb":"explode","number":1}', 400, "`verb`"],
  ["owner/project", '{"verb":"retry","number":"1"}', 400, "`number`"],
  ["owner/project", '{"verb":"message","number":1,"message":[]}', 400, "`message`"],
  ["owner/project", '{"verb":"pause","until":"soon"}', 400, '"soon" is not a time'],
  ["owner/project", " ".repeat(70_000), 413, "64 KB"],
  ["owner/other", "{}", 404, "does not run owner/other"],
])("a bad order is refused with its cause (%#)", async ([name, body, status, cause], { scene }) => {
  const reply = await fetch(`${scene.url}/api/repositories/${name}/orders`, {
    method: "POST",
    headers: AUTHORISED,
    body,
  });
  expect([reply.status, (await reply.json()).error.message]).toEqual([
    status,
    expect.stringContaining(cause),
  ]);
});

test("a form's blank fields are left out of an order", () => {
  expect(parseOrder({ verb: "pause", engine: "", until: " 2h " }, NOW)).toEqual({
    verb: "pause",
    until: NOW + 2 * HOUR,
  });
  expect(parseOrder({ verb: "override", number: 3, engine: "", model: "" }, NOW)).toEqual({
    verb: "override",
    number: 3,
  });
});

test("a huge file is left out of a diff, and those after it are not", () => {
  const file = (path, count) => ({ path, hunks: [{ lines: Array(count).fill("+x") }] });
  const { files } = boundDiff([file("lock", 9000), file("a.ts", 2)]);
  expect(files.map(({ cut, added, hunks }) => [cut, added, hunks.length])).toEqual([
    [true, 9000, 0],
    [false, 2, 1],
  ]);
});

test("a trend adds repositories up by day, and has a point for each day", () => {
  const { ledger } = busyBoard();
  const { total, daily } = trendOf([ledger, ledger], 3, NOW + DAY);
  expect(daily.map(({ merged, leadMinutes }) => [merged, leadMinutes])).toEqual([
    [2, 33],
    [6, 27],
    [0, null],
  ]);
  expect(total.throughput.merged).toBe(8);
});

test("the token is made once, for the user alone, and the environment overrides it", ({ folder }) => {
  const made = readToken(folder, {}).token;
  expect(made).toHaveLength(32);
  expect(readToken(folder, {}).token).toBe(made);
  expect(statSync(join(folder, "dashboard-token")).mode & 0o777).toBe(0o600);

  const file = join(folder, "secret");
  writeFileSync(file, `\uFEFF${TOKEN}\r\n`);
  expect(readToken(folder, { REPO_AI_DASHBOARD_TOKEN_FILE: file })).toEqual({ token: TOKEN, source: file });
  expect(() => readToken(folder, { REPO_AI_DASHBOARD_TOKEN: "short" })).toThrow("16 to 512");
  expect(() => readToken(folder, { REPO_AI_DASHBOARD_TOKEN_FILE: `${file}s` })).toThrow("cannot be read");
  writeFileSync(file, "");
  expect(() => readToken(folder, { REPO_AI_DASHBOARD_TOKEN_FILE: file })).toThrow();
});
