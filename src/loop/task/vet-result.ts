import { type FileDiff, pathsOf } from "../../core/change/diff.ts";
import { isWorkflow } from "../../core/change/paths.ts";
import { renderPatch } from "../../core/change/render-diff.ts";
import { defuse } from "../../core/defuse.ts";
import type { Change, Sha } from "../../core/model/basics.ts";
import type { TaskStopReason, Work } from "../../core/model/ledger.ts";
import type { Scope } from "../../core/model/route.ts";
import type { Result } from "../../core/model/task.ts";
import { cut, LIMITS } from "../../core/text.ts";
import { rewordCommits } from "../../git/commit.ts";
import { listChangedFiles, readDiff } from "../../git/diff.ts";
import { fetchBase, findMergeBase } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { hashText } from "../../git/hash-text.ts";
import { inspectCommit } from "../../git/inspect.ts";
import { joinCommits } from "../../git/join.ts";
import { hasCommit, isAncestor, listCommits } from "../../git/objects.ts";
import { vetEvidence } from "../evidence/vet-evidence.ts";
import type { Bench } from "./bench.ts";
import { boundResult } from "./bound-result.ts";
import { screenCommits } from "./screen-commits.ts";
import { redact } from "./secrets.ts";
import { findTrespass, findUndoing } from "./wave.ts";

/** What the ledger, and not the result, says about the task. */
export interface Terms {
  base: string;
  /** The claim's published head, if it had one. */
  head?: Sha;
  /** The hash of the workflow change that a writer approved. */
  approvedWorkflows?: string;
  /** For one builder of a wave: the files that it may change, and the head that the others have left. */
  scope?: Scope;
  onto?: Sha;
}

export interface Vetted {
  result: Result;
  /** Present exactly when the result is `built`, and so may be published. */
  change?: Change;
  /** The head that its commit was merged into. */
  onto?: Sha;
  withheld?: { work: Work; hash: string };
}

/**
 * The gate between a task and anything public. It trusts nothing in `given`. For a commit it fetches the
 * base, and throws a temporary LoopError if it cannot.
 */
export async function vetResult(
  bench: Pick<Bench, "git" | "config" | "secrets">,
  given: Result,
  { base, head, approvedWorkflows, scope, onto }: Terms,
): Promise<Vetted> {
  const { git, config } = bench;
  const secrets = await bench.secrets();
  const result = await boundResult(given, secrets);
  if (result.outcome.kind !== "built") return { result };
  const { work } = result.outcome;
  const stop = (reason: TaskStopReason, detail: string): Vetted => ({
    result: { ...result, outcome: { kind: "stopped", reason, detail: cut(detail, LIMITS.log) } },
  });

  if (!(await hasCommit(git, work.commit)))
    return stop("unpublishable", "The commit is not in this repository.");
  if (head && !(await isAncestor(git, head, work.commit))) {
    return stop("unpublishable", `The commit does not build on the published ${head.slice(0, 7)}.`);
  }
  const baseHead = await fetchBase(git, base, onto ? [onto] : []);
  const mergeBase = await findMergeBase(git, baseHead, work.commit);
  if (!mergeBase) return stop("unpublishable", `The commit shares no history with ${base}.`);
  const published = head ? [baseHead, head] : [baseHead];
  const commits = await listCommits(git, work.commit, published);
  if (commits.length === 0) return stop("no-change", "The commit is published already.");

  const start = head ?? mergeBase;
  const trespass =
    scope &&
    ((await findTrespass(git, scope, start, work.commit)) ??
      (onto && (await findUndoing(git, scope, start, onto, work.commit))));
  if (trespass) return stop("unpublishable", await redact(trespass, secrets));
  const refusal = await screenCommits(git, work.commit, published, secrets);
  if (refusal) return stop(refusal.reason, refusal.detail);

  const workflows = await findNewWorkflowChanges(git, work.commit, mergeBase, head);
  const hash = hashText(JSON.stringify(workflows.map(({ before, after }) => [before?.path, after])));
  if (workflows.length > 0 && hash !== approvedWorkflows) {
    const diff = await redact(workflows.map(renderPatch).join("\n"), secrets);
    return { ...stop("workflow-approval", diff), withheld: { work, hash } };
  }

  // The loop's own messages are defused already. An agent without a sandbox may have written others.
  const own = (await rewordCommits(git, commits, defuse)) ?? work.commit;
  // It is behind, when the claim began from a writer's own push.
  const ahead = onto && !(head && (await isAncestor(git, onto, head))) ? onto : undefined;
  const commit = ahead ? await joinCommits(git, ahead, own, defuse(`Merge: ${work.title}`)) : own;
  if (!commit) {
    const detail = "Its files have changed on the work branch since it began.";
    return { result: { ...result, outcome: { kind: "failed", detail } } };
  }
  const change = await inspectCommit(
    git,
    { head: commit, base, baseHead, previousHead: head },
    config.protectedPaths,
  );
  // What was seen of one builder's commit says nothing of its merge with the others'.
  const seen = commit === own ? work : { ...work, evidence: undefined };
  return {
    result: { ...result, outcome: { kind: "built", work: await vetEvidence(git, seen, commit, secrets) } },
    change,
    onto: ahead,
  };
}

/** A push runs its workflows, so these are the ones that differ both from the base and from what is public. */
async function findNewWorkflowChanges(
  git: Git,
  commit: Sha,
  mergeBase: Sha,
  head?: Sha,
): Promise<FileDiff[]> {
  const [changed, unpublished] = await Promise.all([
    listChangedFiles(git, mergeBase, commit),
    head ? listChangedFiles(git, head, commit) : undefined,
  ]);
  const isNew = (path: string) => unpublished?.some((file) => pathsOf(file).includes(path)) ?? true;
  const paths = new Set(changed.flatMap(pathsOf).filter(isWorkflow).filter(isNew));
  if (paths.size === 0) return [];
  const diff = await readDiff(git, mergeBase, commit, { renames: false });
  return diff.filter(({ path }) => paths.has(path));
}
