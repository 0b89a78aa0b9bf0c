import { type Decision, type Item, lookAgain, stop } from "../item.ts";
import type { Handed } from "../model/route.ts";
import { withoutRecords } from "./progress.ts";

/** Has the step that handed this on done again, up to `maxAttempts` times. Its agent is shown what was wrong. */
export function sendBack(item: Item, { from, commit: _, ...handoff }: Handed, problems: string[]): Decision {
  const { board, job } = item;
  const { route, restarts } = withoutRecords(job, from);
  const before = route?.returned;
  const count = before?.step === from && before.restarts === restarts ? before.count + 1 : 1;
  const returned = { step: from, handoff: { ...handoff, risks: problems }, count, restarts };
  const next = { ...job, route: route && { ...route, returned } };
  if (count >= board.config.maxAttempts)
    return stop({ ...item, job: next }, "attempts-spent", problems.join("\n"));
  return { ...lookAgain(board, "to-step"), detail: from, job: next };
}
