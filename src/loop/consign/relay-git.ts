import { LoopError, messageOf } from "../../core/errors.ts";
import { toHttpUrl } from "../../git/remote.ts";
import type { LocalLoop } from "../open-loop.ts";

const PASSED_HEADERS = ["content-type", "content-encoding", "git-protocol"];

/**
 * Passes a fetch on to origin under the dashboard's token. Only these two addresses are ever asked, so nothing
 * can be pushed. The dashboard's own clone is not served, since it holds saves and snapshots too.
 */
export async function relayFetch({ checkout, github }: LocalLoop, request: Request): Promise<Response> {
  const posts = request.method === "POST";
  const path = posts ? "git-upload-pack" : "info/refs?service=git-upload-pack";
  const headers = new Headers([...request.headers].filter(([name]) => PASSED_HEADERS.includes(name)));
  headers.set("authorization", `Basic ${btoa(`x-access-token:${await github.token()}`)}`);
  const body = posts ? await request.arrayBuffer() : undefined;
  const reply = await fetch(`${toHttpUrl(checkout.originUrl ?? "")}/${path}`, {
    method: posts ? "POST" : "GET",
    headers,
    body,
    signal: request.signal,
  }).catch((error: unknown) => {
    throw new LoopError("git-unreachable", `Could not reach origin: ${messageOf(error)}`, {
      hint: "Check the dashboard's network.",
      temporary: true,
    });
  });
  const type = reply.headers.get("content-type") ?? "text/plain";
  return new Response(reply.body, { status: reply.status, headers: { "content-type": type } });
}
