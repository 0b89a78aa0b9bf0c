import { Webhooks } from "@octokit/webhooks";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { keyOf } from "../loop/hub/folders.ts";
import type { Hub } from "../loop/hub/hub.ts";

const PATH = "/webhooks/github";

/** GitHub allows itself 25 MB, for a huge push. The poll finds whatever a refused delivery was about. */
const LARGEST_DELIVERY = 1024 * 1024;

/** Nothing is decided by a check that is only queued or running. */
const TOO_EARLY = /^(check_run|check_suite|workflow_run|workflow_job)\.(?!completed$)/;

/**
 * A delivery only says which repository to look at. Nothing else in it is believed, so one that is lost, repeated
 * or late changes nothing but when the loop looks.
 */
export function webhookApp(hub: Pick<Hub, "tenants">, secret: string | undefined): Hono {
  if (!secret)
    return new Hono().post(PATH, (context) =>
      context.text("Webhooks are off. Set REPO_AI_WEBHOOK_SECRET.", 404),
    );
  const webhooks = new Webhooks({ secret });
  const bounded = bodyLimit({
    maxSize: LARGEST_DELIVERY,
    onError: (context) => context.text("A delivery may have at most 1 MB.", 413),
  });

  return new Hono().post(PATH, bounded, async (context) => {
    const { req } = context;
    const body = await req.text();
    const isSigned = await webhooks.verify(body, req.header("x-hub-signature-256") ?? "").catch(() => false);
    if (!isSigned) return context.text("The signature does not match the secret.", 401);
    const delivery = parseDelivery(body);
    if (!delivery) return context.text("The payload is not JSON.", 400);

    const name = keyOf(String(delivery.repository?.full_name));
    if (!TOO_EARLY.test(`${req.header("x-github-event")}.${delivery.action}`))
      for (const tenant of hub.tenants()) if (keyOf(tenant.name) === name) tenant.nudge?.();
    return context.body(null, 202);
  });
}

/** A repository's webhook sends a form unless it is told to send JSON. */
function parseDelivery(body: string): { action?: unknown; repository?: { full_name?: unknown } } | undefined {
  try {
    return JSON.parse(body.startsWith("payload=") ? (new URLSearchParams(body).get("payload") ?? "") : body);
  } catch {
    return undefined;
  }
}
