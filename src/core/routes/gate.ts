import type { Item } from "../item.ts";
import type { Job } from "../model/ledger.ts";
import type { RouteStep } from "../model/route.ts";
import { cut, LIMITS } from "../text.ts";
import { currentStep, handoffsBefore, routeOf, withRecord } from "./progress.ts";
import { renderHandoffs } from "./render.ts";
import { approveStory } from "./story/file-story.ts";

/** The question, above what the last step handed on: that is what a writer approves. */
export function askApproval(item: Item, { id, approve }: RouteStep): string {
  const last = handoffsBefore(item, id).at(-1) ?? [];
  return cut(`${approve}\n\n${renderHandoffs(last)}`.trim(), 2 * LIMITS.pullBody);
}

/** An approval passes the one gate that was asking. If the route has changed since, it only lifts the stop. */
export function passGate(item: Item, by: string): Job {
  const { board, job } = item;
  const route = routeOf(item);
  const step = route && currentStep(job, route);
  const resumed = { ...job, stop: undefined };
  if (step?.action === "story") return { ...resumed, route: approveStory(item, step, by) ?? job.route };
  const wasAsking = step?.approve && askApproval(item, step) === job.stop?.detail;
  return wasAsking ? withRecord(resumed, step.id, { state: "done", at: board.now, by }) : resumed;
}
