import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { SECOND } from "../core/time.ts";
import type { Hub } from "../loop/hub/hub.ts";
import type { LocalLoop } from "../loop/open-loop.ts";
import { readLogs } from "../loop/task/read-logs.ts";
import { type Entries, nowOf, type Overview } from "./overview.ts";

/** Changes that come closer together than this go out as one. */
const GATHER = SECOND / 5;
/** It keeps the page's clock and the quota fresh, and tells the page that the connection lives. */
const HEARTBEAT = 5 * SECOND;
const LOG_POLL = SECOND;

/** Everything, and from then on only what has changed. */
export function streamOverview(c: Context, hub: Hub, overview: Overview): Response {
  let sent: Entries = new Map();
  let last = { revision: -1, at: 0 };
  return repeat(c, GATHER, () => {
    if (last.revision === overview.revision && performance.now() < last.at + HEARTBEAT) return undefined;
    last = { revision: overview.revision, at: performance.now() };
    const before = sent;
    sent = overview.entries();
    return `{"now":${nowOf(hub)},"entries":{${renderChanges(before, sent)}}}`;
  });
}

/** An issue's log so far, and then each new entry. */
export function streamLog(c: Context, { checkout }: LocalLoop, number: number): Response {
  const sent = new Map<string, number>();
  return repeat(c, LOG_POLL, async () => {
    const entries = await readLogs(checkout, number);
    const fresh = entries.filter(({ task, index }) => index > (sent.get(task) ?? -1));
    for (const { task, index } of fresh) sent.set(task, index);
    return JSON.stringify(fresh);
  });
}

/** A message is made only when the last has been taken, so nothing piles up behind a slow reader. */
function repeat(c: Context, pause: number, next: () => Promise<string> | string | undefined): Response {
  // Else nginx holds the messages back.
  c.header("X-Accel-Buffering", "no");
  return streamSSE(c, async (stream) => {
    while (!stream.aborted) {
      const data = await next();
      if (data !== undefined) await stream.writeSSE({ data });
      await sleep(pause, undefined, { ref: false });
    }
  });
}

function renderChanges(before: Entries, after: Entries): string {
  const gone = [...before.keys()].filter((key) => !after.has(key)).map((key) => [key, "null"]);
  const changed = [...after].filter(([key, json]) => before.get(key) !== json);
  return [...gone, ...changed].map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(",");
}
