import { expect } from "vitest";
import { reckonUsage } from "../../src/agents/cli/spending.ts";
import { Meter } from "../../src/agents/relay/meter.ts";
import { Relay } from "../../src/agents/relay/relay.ts";
import { parseFailure } from "../../src/agents/relay/replies.ts";
import { findService } from "../../src/agents/relay/requests.ts";
import { VENDORS } from "../../src/agents/relay/vendors.ts";
import { ASSUMED_PRICE, priceOf } from "../../src/core/prices.ts";
import { renderUsage } from "../../src/core/usage.ts";
import { configOf, serve, test } from "./machine.ts";

const KEY = "made-up-key-0123456789";
const NOW = 1_000_000;

async function openRelay(handle, mayAsk?) {
  const model = await serve(handle);
  const refusals = [];
  const relay = new Relay({
    vendor: VENDORS.openai,
    key: KEY,
    url: `${model.url}/v1/`,
    mayAsk,
    onRefusal: (refusal) => refusals.push(refusal),
  });
  const send = async (url, body = "{}", headers = {}) => {
    const init = { method: "POST", body, headers: { authorization: `Bearer ${relay.token}`, ...headers } };
    const reply = await fetch(url, init);
    return { status: reply.status, text: await reply.text() };
  };
  const post = (path = "/responses", body?, headers?) =>
    relay.during((url) => send(url + path, body, headers));
  return { model, relay, refusals, send, post };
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

  expect((await post("/responses", "{}", { authorization: "Bearer wrong" })).status).toBe(401);
  expect((await post("/files")).status).toBe(404);
  expect((await post("/responses?key=another")).status).toBe(404);
  expect((await post("/responses", "not JSON")).status).toBe(400);
  expect((await post("/responses", '{"background":true}')).text).toContain("background");
  expect(await post("/responses", "{}", { "openai-project": "another" })).toEqual({
    status: 400,
    text: "Bad: Bearer [key]",
  });
  expect(model.requests[0].headers).not.toHaveProperty("openai-project");
  expect(model.requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ["/v1/responses", `Bearer ${KEY}`],
  ]);
});

test.for([
  [{ tools: [{ type: "function" }, { type: "web_search" }] }, "tools"],
  [
    { input: [{ type: "additional_tools", tools: [{ type: "namespace", tools: [{ type: "mcp" }] }] }] },
    "tools",
  ],
  [{ tools: [{ type: "web_fetch_20250910", name: "web_fetch" }] }, "tools"],
  [{ tools: { functionDeclarations: [], url_context: {} } }, "tools"],
  [{ mcp_servers: [{}] }, "mcp_servers"],
  [{ model: "acme/large:online" }, "model"],
  [{ input: [{ content: [{ image_url: "https://example.com/a" }] }] }, "image_url"],
  [{ messages: [{ content: [{ source: { type: "url", url: "https://example.com/a" } }] }] }, "url"],
  [{ contents: [{ parts: [{ file_data: { file_uri: "https://example.com/a" } }] }] }, "file_uri"],
  [
    { background: false, messages: [{ content: [{ image_url: { url: "data:image/png;base64,AA" } }] }] },
    undefined,
  ],
  [{ tools: [{ name: "read", input_schema: { properties: { prompt: {} } } }] }, undefined],
  [{ messages: [{ content: [{ type: "tool_use", input: { url: "https://example.com" } }] }] }, undefined],
])("the vendor's own service in %j is %s", ([body, expected]) => {
  expect(findService(body)).toBe(expected);
});

test("requests that are sent side by side cannot overrun the budget", async () => {
  const spent = () => reckonUsage(relay.meters, [], ASSUMED_PRICE).usd;
  const { model, relay, send } = await openRelay(
    stream({ usage: { input_tokens: 200_000 } }),
    () => spent() < 0.5,
  );

  await relay.during((url) => Promise.all([1, 2, 3].map(() => send(`${url}/responses`))));

  expect(model.requests).toHaveLength(1);
});

test("a reply that is given up before its count is paid for, and holds up no other", async () => {
  const { model, relay, send } = await openRelay((request, response) =>
    model.requests.length > 1
      ? stream({ usage: { input_tokens: 10, output_tokens: 5 } })(request, response)
      : response.writeHead(200, { "content-type": "text/event-stream" }).write('data: {"delta":"a"}\n\n'),
  );

  await relay.during(async (url) => {
    const headers = { authorization: `Bearer ${relay.token}` };
    const body = JSON.stringify({ input: "a".repeat(3988) });
    const reader = (await fetch(`${url}/responses`, { method: "POST", body, headers })).body.getReader();
    await reader.read();
    await reader.cancel();
    await send(`${url}/responses`);
  });

  expect(relay.meters.map((meter) => meter.usdAt({ input: 1e6, output: 1e6 }))).toEqual([1001, 15]);
});

function meterOf(...events) {
  const meter = new Meter(0);
  for (const event of events) meter.add(event);
  return Object.assign(meter, { isWhole: true });
}

test.for([
  [
    {
      response: {
        usage: { input_tokens: 900, input_tokens_details: { cached_tokens: 600 }, output_tokens: 50 },
      },
    },
  ],
  [{ usage: { prompt_tokens: 900, prompt_tokens_details: { cached_tokens: 600 }, completion_tokens: 50 } }],
  [
    {
      usageMetadata: {
        promptTokenCount: 900,
        cachedContentTokenCount: 600,
        candidatesTokenCount: 20,
        thoughtsTokenCount: 30,
      },
    },
  ],
  [
    {
      message: {
        usage: {
          input_tokens: 100,
          cache_creation_input_tokens: 200,
          cache_read_input_tokens: 600,
          output_tokens: 1,
        },
      },
    },
    { usage: { output_tokens: 50 } },
  ],
])("300 new tokens, 600 cached and 50 out, as %j", (events) => {
  expect(meterOf(...events).usdAt(ASSUMED_PRICE)).toBeCloseTo((300 * 5 + 600 * 0.5 + 50 * 30) / 1e6, 9);
});

test("a request that the CLI does not price is reckoned, and a free model still has its cap in tokens", () => {
  const meters = [100_000, 10].map((output_tokens) => meterOf({ usage: { output_tokens } }));
  const config = configOf({ prices: { codex: { input: 1, output: 20 }, local: { input: 0, output: 0 } } });
  const usage = (quoted, model) => reckonUsage(meters, quoted, priceOf(config, "codex", model));

  expect(renderUsage(usage([0.25, 0.5], "large"))).toBe("$0.75");
  expect(renderUsage(usage([0.25], "large"))).toBe("about $2.25 (an estimate: from tokens)");
  expect(renderUsage(usage([], "local"))).toBe("100010 output tokens");
});

test.for([
  [401, "rejected-key", 1],
  [500, "outage", 6],
])("the API's %i is a %s after %i tries, which cost nothing", async ([status, cause, tries]) => {
  const { model, relay, refusals, post } = await openRelay((_, response) =>
    response.writeHead(status, { "retry-after": "0" }).end(),
  );

  await post();

  expect([refusals, model.requests.length, relay.meters]).toMatchObject([[{ cause }], tries, []]);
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
  expect([relay.meters[0].outputTokens, relay.refusal, refusals]).toEqual([70, undefined, []]);
});

test.for([
  [{ response: { error: { code: "insufficient_quota" } } }, "usage-limit"],
  [{ type: "error", code: "rate_limit_exceeded", message: "Please try again in 7m12s." }, "usage-limit"],
  [{ error: { code: 402 } }, "usage-limit"],
  [{ type: "error", error: { type: "api_error" } }, "outage"],
])("%j in the middle of a stream counts", async ([event, cause]) => {
  const { relay, post } = await openRelay(stream(event));

  await post();

  expect(relay.refusal).toMatchObject({ cause });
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
  [429, { message: "Please try again in 7m12.5s. Visit" }, { until: NOW + 432_500 }],
  [429, { message: "Please try again in 20ms." }, { until: NOW + 20, lasts: false }],
  [
    429,
    {
      details: [
        { violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] },
        { retryDelay: "9s" },
      ],
    },
    { cause: "usage-limit", lasts: true },
  ],
  [400, { status: "FAILED_PRECONDITION" }, { cause: "rejected-key", lasts: true }],
  [408, {}, { cause: "outage", lasts: false }],
  [404, {}, { cause: "outage", lasts: true }],
  [529, {}, { cause: "outage", lasts: false }],
])("%i with %j", ([status, error, expected]) => {
  expect(parseFailure(new Response(null, { status }), { error }, NOW)).toMatchObject(expected);
});

test.for([
  [400, { code: "context_length_exceeded", message: "Over the limit: 429 tokens." }, 400],
  [429, { code: "rate_limit_exceeded", message: "Request too large for large on tokens per min (TPM)" }, 400],
  [403, { code: 403, metadata: { reasons: ["violence"], flagged_input: "kill the process" } }, 403],
])("a request that is at fault itself pauses nothing: %i %j", async ([status, error, passedOn]) => {
  const { refusals, post } = await openRelay((_, response) =>
    response.writeHead(status).end(JSON.stringify({ error })),
  );

  expect([await post(), refusals]).toEqual([{ status: passedOn, text: JSON.stringify({ error }) }, []]);
});
