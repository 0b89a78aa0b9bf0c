import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { webhookApp } from "../../src/dashboard/webhooks.ts";

const SECRET = "made-up-secret";
const LABELLED = JSON.stringify({ action: "labeled", repository: { full_name: "Acme/API" }, title: "né 🙂" });
const sign = (body, secret = SECRET) => `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;

test.for([
  { what: "a signed delivery", status: 202, woken: ["acme/api"] },
  {
    what: "a form",
    body: new URLSearchParams({ payload: LABELLED }).toString(),
    status: 202,
    woken: ["acme/api"],
  },
  {
    what: "a finished check",
    event: "check_run",
    body: LABELLED.replace("labeled", "completed"),
    status: 202,
    woken: ["acme/api"],
  },
  { what: "a queued check", event: "check_run", body: LABELLED.replace("labeled", "created"), status: 202 },
  { what: "another repository", body: LABELLED.replace("API", "other"), status: 202 },
  { what: "a ping", body: "{}", status: 202 },
  { what: "no signature", signature: "", status: 401 },
  { what: "a short signature", signature: "sha256=00", status: 401 },
  { what: "another secret", signature: sign(LABELLED, "other"), status: 401 },
  { what: "no JSON", body: "{", status: 400 },
  { what: "a huge body", body: LABELLED.padEnd(1024 * 1024 + 1), status: 413 },
  { what: "a dashboard without a secret", secret: "", signature: sign(LABELLED, ""), status: 404 },
])("$what: $status", async (given) => {
  const { secret = SECRET, event = "issues", body = LABELLED, signature = sign(body) } = given;
  const woken = [];
  const tenants = ["acme/api", "acme/web"].map((name) => ({ name, nudge: () => woken.push(name) }));
  const headers = { "x-github-event": event, "x-hub-signature-256": signature };

  const app = webhookApp({ tenants: () => tenants as never }, secret);
  const { status } = await app.request("/webhooks/github", { method: "POST", headers, body });

  expect({ status, woken }).toEqual({ status: given.status, woken: given.woken ?? [] });
});
