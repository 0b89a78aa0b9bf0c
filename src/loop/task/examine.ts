import { capList } from "../../core/change/paths.ts";
import { stepsOf } from "../../core/check-plan.ts";
import type { Git } from "../../git/git.ts";
import { findLeftoverMarkers, listConflicts } from "../../git/merge.ts";
import { isAncestor, readTreeOf } from "../../git/objects.ts";
import { type Contents, listSubmoduleWork, readContents } from "../../git/working-files.ts";
import type { Worktree } from "../../git/worktree.ts";
import { type Checked, checkWork, rememberChecked } from "../check/check-work.ts";
import type { Fault } from "../check/judge-failure.ts";
import type { Attempt } from "./attempt.ts";
import type { Prepared } from "./prepare.ts";
import { runStep } from "./run-check.ts";

export type Examination =
  | { state: "sound"; contents: Contents; checked?: Checked }
  | { state: "unchanged" }
  | { state: "merge-abandoned" }
  | Fault;

const PATHS_SHOWN = 10;

/** Decides whether what is in the worktree can be committed. */
export async function examine(
  attempt: Attempt,
  prepared: Prepared,
  { checks = true } = {},
): Promise<Examination> {
  const before = await examineFiles(attempt, prepared);
  return checks && stepsOf(attempt.bench.config).length > 0
    ? checkUntilSettled(attempt, prepared, before)
    : before;
}

/** A fixer, or a step that edits files, changes what the other steps have seen, so the plan starts over. */
async function checkUntilSettled(
  attempt: Attempt,
  prepared: Prepared,
  first: Examination,
): Promise<Examination> {
  const fixed = new Set<string>();
  let repeated = false;
  for (let before = first; ; ) {
    if (before.state !== "sound") return before;
    const checked = await checkWork(attempt, prepared, { tree: before.contents.tree, fixed });
    if ("state" in checked) {
      const { step } = checked;
      if (checked.final || !step?.fix || fixed.has(step.name)) return checked;
      fixed.add(step.name);
      // Many fixers fail when something is left to do by hand. The step itself then says what.
      await runStep(attempt, prepared.worktree, { ...step, run: step.fix });
      before = await examineFiles(attempt, prepared);
      continue;
    }
    const after = await examineFiles(attempt, prepared);
    if (after.state !== "sound") return after;
    const edited = after.contents.tree !== before.contents.tree;
    if (!edited) await rememberChecked(prepared.worktree, checked);
    if (!edited || repeated || checked.records.length < 2) return { ...after, checked };
    [before, repeated] = [after, true];
  }
}

async function examineFiles(attempt: Attempt, prepared: Prepared): Promise<Examination> {
  const { git } = attempt.bench;
  const { worktree, start, merging } = prepared;
  const contents = await readContents(git, worktree);

  const unfit = await findUnfitFiles(git, worktree, contents);
  if (unfit) return unfit;
  if (merging && contents.merging !== merging && !(await isAncestor(git, merging, contents.head)))
    return { state: "merge-abandoned" };
  // A person who stepped in may have left a merge of their own, or a cherry-pick or a stash that did not apply.
  const theirs = merging ?? contents.merging;
  if (theirs || (await listConflicts(git, worktree)).length > 0) {
    const markers = await findLeftoverMarkers(git, contents, theirs ? [start, theirs] : [start]);
    if (markers.length > 0) return unpublishable(`Conflict markers remain: ${markers.join(", ")}`);
  }
  if (!merging && contents.tree === (await readTreeOf(git, start))) return { state: "unchanged" };
  return { state: "sound", contents };
}

async function findUnfitFiles(git: Git, worktree: Worktree, { nested, lfsFiles = [] }: Contents) {
  const kinds: [problem: string, paths: string[]][] = [
    ["A git repository inside the worktree cannot be committed", nested],
    [
      "Files inside a submodule cannot be committed to this repository",
      await listSubmoduleWork(git, worktree),
    ],
    ["The loop does not upload to Git LFS, so these files cannot be added or changed", lfsFiles],
  ];
  const problems = kinds
    .filter(([, paths]) => paths.length > 0)
    .map(([problem, paths]) => `${problem}: ${capList(paths, PATHS_SHOWN).join(", ")}`);
  return problems.length > 0 ? unpublishable(problems.join("\n")) : undefined;
}

function unpublishable(problem: string): Examination {
  return { state: "faulty", reason: "unpublishable", full: problem, brief: problem };
}
