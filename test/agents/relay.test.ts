import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parseFinalObject } from "../../src/agents/cli/final-answer.ts";
import { openEngine } from "../../src/agents/open-engine.ts";
import { plant } from "../../src/agents/plant.ts";
import { Relay } from "../../src/agents/relay/relay.ts";
import { parseFailure } from "../../src/agents/relay/replies.ts";
import { VENDORS } from "../../src/agents/relay/vendors.ts";
import { openSandbox } from "../../src/agents/sandbox.ts";
import { serve, test } from "./machine.ts";

const KEY = "made-up-key-0123456789";
const NOW = 1_000_000;

async function openRelay(handle) {
  const model = await serve(handle);
  const refusals = [];
  const relay = new Relay({
    vendor: VENDORS.openai,
    key: KEY,
    url: `${model.url}/v1/`,
    onRefusal: (refusal) => refusals.push(refusal),
  });
  const post = (path = "/responses", token = relay.token) =>
    relay.during(async (url) => {
      const reply = await fetch(url + path, {
        method: "POST",
        body: "{}",
        headers: { authorization: `Bearer ${token}` },
      });
      return { status: reply.status, text: await reply.text() };
    });
  return { model, relay, refusals, post };
}

const stream =
  (...events) =>
  (_, response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join(""));

test("the key goes only with a model request that has the run's token, and never comes back", async () => {
  const { model, post } = await openRelay((request, response) =>
    response.writeHead(400).end(`Bad: ${request.headers.authorization}`),
  );

  expect((await post("/responses", "wrong")).status).toBe(401);
  expect((await post("/files")).status).toBe(404);
  expect(await post()).toEqual({ status: 400, text: "Bad: Bearer [key]" });
  expect(model.requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ["/v1/responses", `Bearer ${KEY}`],
  ]);
});

test("a redirect is not followed", async () => {
  const other = await serve();
  const { post, refusals } = await openRelay((_, response) =>
    response.writeHead(307, { location: other.url }).end(),
  );

  await post();

  expect([other.requests, refusals]).toMatchObject([[], [{ cause: "outage" }]]);
});

test("a passing failure is tried again and pauses nothing, and a running count is counted once", async () => {
  const { model, relay, refusals, post } = await openRelay((request, response) =>
    model.requests.length < 3
      ? response.writeHead(429, { "retry-after": "0" }).end()
      : stream(
          { usage: { output_tokens: 1 } },
          { delta: '{"error":{"code":"insufficient_quota"}}' },
          { usage: { output_tokens: 70 } },
        )(request, response),
  );

  expect((await post()).status).toBe(200);
  expect([relay.outputTokens, relay.refusal, refusals]).toEqual([70, undefined, []]);
});

test("a failure in the middle of a stream counts", async () => {
  const { refusals, post } = await openRelay(stream({ response: { error: { code: "insufficient_quota" } } }));

  await post();

  expect(refusals).toMatchObject([{ cause: "usage-limit" }]);
});

test.for([
  [400, { details: [{ reason: "API_KEY_INVALID" }] }, { cause: "rejected-key", lasts: true }],
  [429, { details: [{ retryDelay: "90s" }] }, { cause: "usage-limit", until: NOW + 90_000 }],
  [
    429,
    { type: "usage_limit_reached", resets_at: 5000 },
    { cause: "usage-limit", until: 5_000_000, lasts: true },
  ],
  [400, { message: "Your credit balance is too low." }, { cause: "usage-limit", lasts: true }],
  [404, {}, { cause: "outage", lasts: true }],
  [529, {}, { cause: "outage", lasts: false }],
])("%i with %j", ([status, error, expected]) => {
  expect(parseFailure(new Response(null, { status }), { error }, NOW)).toMatchObject(expected);
});

test("a request that is at fault itself pauses nothing", () => {
  const error = { code: "context_length_exceeded", message: "Over the limit: 429 tokens." };

  expect(parseFailure(new Response(null, { status: 400 }), { error }, NOW)).toBeUndefined();
});

test.for([
  ['{"a":1}', { a: 1 }],
  ['It said\r\n{"a":1}\r\nMine:\r\n```json\r\n{\r\n"a": [\r\n{"b":2}\r\n]}\r\n```\r\n', { a: [{ b: 2 }] }],
  ['{"a":1}\nis what it wants.', undefined],
  ['{"a": [\n{"b":2}\n]', undefined],
])("the answer in %j", ([message, expected]) => {
  expect(parseFinalObject(message)).toEqual(expected);
});

test("a CLI's settings are not written through a link that an agent left", ({ machine }) => {
  const { site } = machine;
  const kept = machine.write("mine/config.toml", "mine");
  mkdirSync(join(site.scratch, "a"), { recursive: true });
  symlinkSync(kept, join(site.scratch, "a/config.toml"));
  symlinkSync(join(machine.home, "mine"), join(site.scratch, "b"));

  for (const folder of ["a", "b"]) plant(site, join(site.scratch, folder, "config.toml"), "ours");

  expect([readFileSync(kept, "utf8"), readdirSync(join(site.scratch, "b"))]).toEqual([
    "mine",
    ["config.toml"],
  ]);
});

test.for([
  [{ kind: "codex" }, {}, { kind: "unavailable", cause: "rejected-key" }, "OPENAI_API_KEY"],
  [{ kind: "gemini" }, {}, { kind: "unavailable", cause: "outage" }, "npm install -g @google/gemini-cli"],
  [{ kind: "opencode", model: "sonnet" }, {}, { kind: "failed" }, "provider/model"],
  [
    { kind: "opencode" },
    { OPENAI_API_KEY: KEY },
    { kind: "failed" },
    "opencode.json, which only the sandbox can hide",
  ],
])("%j does not start, and says why", async ([engine, env, expected, words], { machine }) => {
  for (const name of ["codex", "opencode"]) machine.write(`bin/${name}`, "");
  machine.writeInWorktree({ "opencode.json": "{}" });
  const options = machine.options({
    enabled: false,
    config: { engine },
    env: { ...env, PATH: join(machine.home, "bin") },
  });

  const { end } = await openEngine({ ...options, sandbox: openSandbox(options) }).run(
    machine.turn("implement"),
  );

  expect(end).toMatchObject({ ...expected, detail: expect.stringContaining(words) });
});
