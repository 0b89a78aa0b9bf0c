import { pathsOf } from "../../core/change/diff.ts";
import { capList } from "../../core/change/paths.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Scope } from "../../core/model/route.ts";
import { outsideOf } from "../../core/routes/components/ownership.ts";
import { listChangedFiles } from "../../git/diff.ts";
import { findMergeBase } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { isAncestor } from "../../git/objects.ts";
import type { Attempt } from "./attempt.ts";
import { type Examination, examine } from "./examine.ts";
import type { Prepared } from "./prepare.ts";

const PATHS_SHOWN = 10;

/** Says which changed files are another component's. A rename counts under both of its names. */
export async function findTrespass(git: Git, scope: Scope, from: Sha, to: Sha): Promise<string | undefined> {
  const outside = outsideOf(scope, (await listChangedFiles(git, from, to)).flatMap(pathsOf));
  if (outside.length === 0) return undefined;
  return `These files belong to another component, and must stay as they were: ${capList([...new Set(outside)], PATHS_SHOWN).join(", ")}`;
}

/** A commit that has the others' published work among its ancestors must also leave that work as it is. */
export async function findUndoing(
  git: Git,
  scope: Scope,
  start: Sha,
  onto: Sha,
  commit: Sha,
): Promise<string | undefined> {
  const shared = await findMergeBase(git, onto, commit);
  const isLater = shared && !(await isAncestor(git, shared, start));
  return isLater ? findTrespass(git, scope, shared, commit) : undefined;
}

/** After the checks, whose fixers can edit files too. */
export async function examinePart(attempt: Attempt, prepared: Prepared, scope: Scope): Promise<Examination> {
  const finding = await examine(attempt, prepared);
  if (finding.state !== "sound") return finding;
  const problem = await findTrespass(attempt.bench.git, scope, prepared.start, finding.contents.tree);
  return problem ? { state: "faulty", reason: "unpublishable", full: problem, brief: problem } : finding;
}

/** The work is all that the branch changes, whether or not this task adds to it. */
export async function examineWave(attempt: Attempt, prepared: Prepared): Promise<Examination> {
  const { baseHead, start } = prepared;
  return examine(attempt, {
    ...prepared,
    start: (await findMergeBase(attempt.bench.git, baseHead, start)) ?? baseHead,
  });
}
