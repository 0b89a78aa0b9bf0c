import { LoopError } from "../../core/errors.ts";
import type { Vetted } from "../../core/ledger/settle.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { ClaimTerms, Ledger } from "../../core/model/ledger.ts";
import { reviewedPaths } from "../../core/routes/reviewers.ts";
import { cut, LIMITS } from "../../core/text.ts";
import type { Loop } from "../loop.ts";

/** Puts an attempt's scanned commit where its reviewers and its publisher can fetch it, before the ledger names it. */
export async function shelveAttempt(
  loop: Loop,
  terms: ClaimTerms | undefined,
  vetted: Vetted,
): Promise<Vetted> {
  const { change, result } = vetted;
  if (terms?.attempt === undefined || !change) return vetted;
  const refusal = await putOnShelf(loop, change.head);
  if (refusal)
    return { result: { ...result, outcome: { kind: "stopped", reason: "push-refused", detail: refusal } } };
  const gallery = result.outcome.kind === "built" && result.outcome.work.evidence?.gallery;
  // Should the remote refuse them, only this machine can publish the screenshots.
  if (gallery) await putOnShelf(loop, gallery.commit);
  const size = await loop.repo.measureDiff(change.mergeBase, change.head);
  const touches = await loop.repo.findTouched(change, reviewedPaths(loop.catalogue));
  return { ...vetted, change: { ...change, touches }, size };
}

/** Returns the remote's words if it refuses. */
export async function putOnShelf({ repo, ledger, github }: Loop, commit: Sha): Promise<string | undefined> {
  const outcome = await repo.shelve(commit, commitsInUse(ledger.last()), github.now());
  if (outcome.state === "landed") return undefined;
  if (outcome.state === "refused") return cut(outcome.detail, LIMITS.summary);
  const why = outcome.state === "unsure" ? outcome.detail : `${outcome.ref} exists`;
  throw new LoopError("git-unreachable", `Could not push to origin: ${why}`, {
    hint: "Check the network. A running loop tries again by itself.",
    temporary: true,
  });
}

function commitsInUse({ jobs, steering }: Ledger): Sha[] {
  const contests = Object.values(jobs).flatMap(({ contest }) => contest ?? []);
  return [
    ...Object.values(steering?.items ?? {}).map(({ request }) => request?.lineup?.seed),
    ...contests.flatMap(({ seed, entrants }) => [
      seed,
      ...entrants.flatMap(({ built }) => [built?.work.commit, built?.work.evidence?.gallery?.commit]),
    ]),
  ].filter((commit) => commit !== undefined);
}
