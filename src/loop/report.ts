import { findClaim } from "../core/ledger/claims.ts";
import { reserveLostRuns } from "../core/ledger/lost-runs.ts";
import { settle, type Vetted } from "../core/ledger/settle.ts";
import type { Sha } from "../core/model/basics.ts";
import type { Ledger } from "../core/model/ledger.ts";
import type { Outcome, Result } from "../core/model/task.ts";
import { cut, LIMITS } from "../core/text.ts";
import { shelveAttempt } from "./attempts/shelve.ts";
import { withoutGallery } from "./evidence/vet-evidence.ts";
import type { BranchRefusal } from "./ledger-store.ts";
import type { Loop } from "./loop.ts";
import type { Terms } from "./task/vet-result.ts";

/** Bounds and scans a result, against what the ledger says its task started from. */
export type Vet = (result: Result, terms: Terms) => Promise<Vetted>;

export interface Reported {
  /** `late`: its claim was gone, so only the spend counts. `unknown`: no such claim, or reported before. */
  state: "recorded" | "late" | "unknown";
  outcome: Outcome;
}

/** Records a result. A builder's branch goes in the same atomic push, so only a live claim can publish. */
export async function report(loop: Loop, result: Result, vet: Vet): Promise<Reported> {
  const known =
    findClaim(loop.ledger.last(), result.task) ?? findClaim(await loop.ledger.read(), result.task);
  const onto = known?.claim.scope && known.job.change?.head;
  const vetted = known
    ? await vet(
        { ...result, number: known.job.number },
        {
          base: known.claim.base,
          head: known.claim.head,
          scope: known.claim.scope,
          onto,
          approvedWorkflows: known.job.withheld?.approved ? known.job.withheld.hash : undefined,
        },
      ).then((scanned) => shelveAttempt(loop, known.claim, scanned))
    : { result: { ...result, outcome: { kind: "released" } } as const };

  const reserve = (ledger: Ledger) => reserveLostRuns(ledger, result, loop.github.now());
  const { refusal, ...reported } = await publish(loop, vetted, reserve);
  if (!refusal) return reported;
  // Another builder of the wave published first. Each does so once, which bounds this.
  const overtaken =
    known?.claim.scope && (await loop.ledger.read()).jobs[known.job.number]?.change?.head !== onto;
  if (overtaken) return report(loop, result, vet);
  const outcome = explain(refusal, onto ?? known?.claim.head);
  return record(loop, { result: { ...vetted.result, outcome } }, reserve);
}

/**
 * A remote that will not take the screenshots does not keep the work back. `first` is a change for the same swap,
 * such as entering a claim for work that was done under a hold.
 */
export async function publish(
  loop: Loop,
  vetted: Vetted,
  first?: (ledger: Ledger) => Ledger,
): ReturnType<typeof record> {
  const recorded = await record(loop, vetted, first);
  const { outcome } = vetted.result;
  if (recorded.refusal?.state !== "refused" || outcome.kind !== "built" || !outcome.work.evidence?.gallery)
    return recorded;
  const evidence = withoutGallery(outcome.work.evidence, "the remote refused the images");
  const result = { ...vetted.result, outcome: { ...outcome, work: { ...outcome.work, evidence } } };
  return record(loop, { ...vetted, result }, first);
}

async function record(
  { ledger, github, config }: Loop,
  vetted: Vetted,
  first = (ledger: Ledger) => ledger,
): Promise<Reported & { refusal?: BranchRefusal }> {
  const { task, outcome } = vetted.result;
  const propose = (before: Ledger) => {
    const current = first(before);
    const found = findClaim(current, task);
    const next = settle(current, vetted, github.now(), config);
    const publishes =
      found && outcome.kind === "built" && next.jobs[found.job.number]?.change?.head === outcome.work.commit;
    const gallery = publishes && outcome.work.evidence?.gallery;
    return {
      ledger: next,
      gallery: gallery ? { commit: gallery.commit, now: github.now() } : undefined,
      branch: publishes
        ? { name: found.job.branch, commit: outcome.work.commit, from: vetted.onto ?? found.claim.head }
        : undefined,
      state: found ? "recorded" : next === current ? "unknown" : "late",
    } as const;
  };
  // A branch can be refused, which must not take other results with it.
  const { state, refusal } = await (outcome.kind === "built"
    ? ledger.swap(propose)
    : ledger.swapTogether(propose));
  return { state, outcome, refusal };
}

function explain(refusal: BranchRefusal, startedFrom: Sha | undefined): Outcome {
  if (refusal.state === "refused")
    return { kind: "stopped", reason: "push-refused", detail: cut(refusal.detail, LIMITS.summary) };
  if (startedFrom)
    return {
      kind: "postponed",
      detail: "Someone pushed to the branch while the agent worked. Its work is saved.",
    };
  return {
    kind: "stopped",
    reason: "push-refused",
    detail: "A branch of this name is already on the remote, with other commits.",
  };
}
