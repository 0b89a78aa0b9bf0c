import { LoopError } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Outcome, Result } from "../../core/model/task.ts";
import { isBuilder, isReviewer } from "../../core/roles.ts";
import { NO_USAGE } from "../../core/usage.ts";
import { importBundle } from "../../git/bundle.ts";
import { fetchBase, fetchCommits } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { isAncestor } from "../../git/objects.ts";
import { receiveGallery } from "../evidence/carry-gallery.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { Artifacts } from "./artifacts.ts";
import type { Ticket } from "./ticket.ts";

/** An artifact that is missing or unfit is a failed attempt. `save` is one that came with it and was imported. */
export async function receiveResult(
  loop: Pick<LocalLoop, "git" | "subscription">,
  ticket: Ticket,
  artifacts: Artifacts,
  save?: Sha,
): Promise<Result> {
  const identity = { version: 1, task: ticket.id, number: ticket.number } as const;
  let usage = NO_USAGE;
  try {
    const given = await artifacts.readResult(ticket);
    // Estimated dollars escape the daily cap, so that is not the result's to say.
    usage = { ...given.usage, estimated: given.usage.estimated && loop.subscription };
    const outcome = fitToRole(given.outcome, ticket);
    if (outcome.kind === "built") {
      const bundle = await artifacts.find(ticket, "work.bundle");
      if (bundle) await importBundle(loop.git, bundle, outcome.work.commit);
      else if (!save || !(await isAncestor(loop.git, outcome.work.commit, save)))
        return { ...identity, usage, outcome: failed("The result names a commit, but has no bundle.") };
      await receiveGallery(loop.git, outcome.work, () => artifacts.find(ticket, "gallery.bundle"));
    }
    return { ...identity, usage, outcome };
  } catch (error) {
    if (!(error instanceof LoopError)) throw error;
    return { ...identity, usage, outcome: failed(error.message) };
  }
}

function fitToRole(outcome: Outcome, { role }: Ticket): Outcome {
  if (outcome.kind === "built" ? !isBuilder(role) : outcome.kind === "reviewed" && !isReviewer(role))
    return failed(`A ${outcome.kind} result does not answer a task to ${role}.`);
  // A released claim is free at once and costs nothing, so rounds of them would never end.
  return outcome.kind === "released" ? { kind: "postponed", detail: "Its job was cancelled." } : outcome;
}

/** A bundle leaves out this history. A head that was force-pushed away is gone, and so fails the bundle. */
export async function fetchPublished(git: Git, { head }: Pick<Ticket, "head">, base: string): Promise<Sha[]> {
  return [await fetchBase(git, base), ...((head && (await fetchCommits(git, [head]))) || [])];
}

const failed = (detail: string): Outcome => ({ kind: "failed", detail });
