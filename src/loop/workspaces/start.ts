import { LoopError } from "../../core/errors.ts";
import { workspaceOf } from "../../core/job.ts";
import type { ItemNumber } from "../../core/model/basics.ts";
import type { StopReason } from "../../core/model/ledger.ts";
import type { Standing } from "../../core/workspaces/take-over.ts";
import type { LocalLoop } from "../open-loop.ts";
import { listOccupants, workspaceBusy } from "./occupy.ts";
import { heldElsewhere, insist } from "./standing.ts";

export interface Started {
  issue: ItemNumber;
  state: "started" | "already";
  /** What it needs of a person all the same. */
  waitsFor?: StopReason;
}

/** Lets the loop go on with an issue. Its next task finds the same files and the same conversation. */
export async function startIssue(
  loop: LocalLoop,
  { item, hold }: Standing,
  message?: string,
): Promise<Started> {
  const { number } = item.job;
  const name = workspaceOf(item.job);
  const person = (await listOccupants(loop.git, name)).find(({ by }) => by === "person");
  if (person) throw workspaceBusy(name, person);
  if (hold === "elsewhere") throw heldElsewhere(number);
  if (hold === "other") {
    throw new LoopError("held", `#${number} is on hold for a reason of its own.`, {
      hint: `\`repo-ai why ${number}\` gives it, and \`repo-ai unhold ${number}\` ends it.`,
    });
  }
  if (message !== undefined) await insist(loop, { verb: "message", number, message });
  if (hold !== "none") await insist(loop, { verb: "unhold", number });
  return {
    issue: number,
    state: hold === "none" && message === undefined ? "already" : "started",
    waitsFor: loop.ledger.last().jobs[number]?.stop?.reason,
  };
}
