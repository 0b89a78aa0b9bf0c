import { LoopError } from "../../core/errors.ts";
import { numberIn } from "../../core/job.ts";
import type { ItemNumber } from "../../core/model/basics.ts";
import { STOPPED } from "../../core/workspaces/take-over.ts";
import type { Git } from "../../git/git.ts";
import { takeSnapshot } from "../../git/snapshots/take.ts";
import { updateNotes, type Worktree } from "../../git/worktree.ts";
import type { Loop } from "../loop.ts";
import { lastKnownLedger } from "./find.ts";
import { evict, listOccupants, occupy, workspaceBusy } from "./occupy.ts";
import { insist, readStanding } from "./standing.ts";
import { type Survey, surveyWorkspace } from "./survey.ts";

export interface Stopped {
  /** An agent was mid-turn. */
  interrupted: boolean;
  /** The issue that is now on hold. */
  held?: ItemNumber;
  snapshot: string;
  left: Survey;
}

interface StopOptions {
  /** Called only for an issue's workspace, so that any other is stopped without a token. */
  connect(): Promise<Loop>;
  /** Asked before anything changes, when an agent is mid-turn. */
  mayInterrupt(): Promise<boolean>;
}

/** The hold comes first, or the loop would start another agent in place of the one that is stopped. */
export async function stopWorkspace(git: Git, worktree: Worktree, options: StopOptions): Promise<Stopped> {
  const { name } = worktree;
  const loop = numberIn(name) === undefined ? undefined : await options.connect();
  const standing = loop && (await readStanding(loop, name));
  const occupants = await listOccupants(git, name);
  const person = occupants.find(({ by }) => by === "person");
  if (person) throw workspaceBusy(name, person);
  const interrupted = occupants.some(({ by }) => by === "agent") || !!standing?.item.job.claims.length;
  if (interrupted && !(await options.mayInterrupt()))
    throw new LoopError("cancelled", "Nothing was stopped.", { hint: "The agent goes on." });

  const held = standing?.item.job.number;
  if (loop && standing?.hold === "none")
    await insist(loop, { verb: "hold", number: standing.item.job.number, reason: STOPPED });
  await evict(git, name);
  const { id } = await occupy(git, name, "command", async () => {
    await updateNotes(worktree, { stoppedAt: Date.now() });
    return takeSnapshot(git, worktree, "stop");
  });
  return {
    interrupted,
    held,
    snapshot: id,
    left: await surveyWorkspace(git, worktree, await lastKnownLedger(git)),
  };
}
