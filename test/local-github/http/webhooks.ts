import { createHmac, randomUUID } from "node:crypto";
import type { Hub } from "../domain/hub.ts";

export type Delivery = { event: string; id: string; body: string };

/**
 * Sends every repository's events to `url`, as an App's webhook does. A payload has only its action, its
 * repository and its subject. While `sending` is false, deliveries are kept for `deliver` instead.
 */
export function addWebhook(hub: Hub, url: string, secret: string) {
  const webhook = {
    sending: true,
    deliveries: [] as Delivery[],
    /** Resolves to the reply's status, or to 0. GitHub never tries again by itself. */
    async deliver({ event, id, body }: Delivery): Promise<number> {
      const headers = {
        "content-type": "application/json",
        "x-github-event": event,
        "x-github-delivery": id,
        "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
      };
      const reply = await fetch(url, { method: "POST", headers, body }).catch(() => undefined);
      await reply?.body?.cancel();
      return reply?.status ?? 0;
    },
  };
  const send = (event: string, repo: string, payload: object) => {
    const body = JSON.stringify({ ...payload, repository: { full_name: repo } });
    const delivery = { event, id: randomUUID(), body };
    webhook.deliveries.push(delivery);
    if (webhook.sending) webhook.deliver(delivery);
  };
  hub.on("item-event", ({ repo, number, isPull, kind }) => {
    const action = kind.replace(/Event$/, "").toLowerCase();
    if (isPull) send("pull_request", repo, { action, pull_request: { number } });
    else send("issues", repo, { action, issue: { number } });
  });
  hub.on("comment", ({ repo, number }) =>
    send("issue_comment", repo, { action: "created", issue: { number } }),
  );
  hub.on(
    "push",
    ({ repo, ref, after }) => /^refs\/(heads|tags)\//.test(ref) && send("push", repo, { ref, after }),
  );
  return webhook;
}
