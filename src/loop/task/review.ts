import { type FileDiff, pathsOf, showsLine } from "../../core/change/diff.ts";
import type { Finding } from "../../core/model/answer.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { PlacedFinding } from "../../core/model/ledger.ts";
import type { Outcome } from "../../core/model/task.ts";
import { listChangedFiles, readDiff } from "../../git/diff.ts";
import { fetchBase, fetchCommits, findMergeBase } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { hasCommit } from "../../git/objects.ts";
import { withThrowaway } from "../../git/open-worktree.ts";
import { showReviewer } from "../evidence/show-reviewer.ts";
import type { Attempt } from "./attempt.ts";
import { settleVerdict } from "./bound-result.ts";
import { type Reading, renderReviewerPrompt } from "./prompts/reviewer.ts";
import { joinSections } from "./prompts/sections.ts";

/** Each reviewer has a worktree of its own, so nothing that it does there can reach the work or another. */
export async function review(attempt: Attempt): Promise<Outcome> {
  const { bench, task, signal } = attempt;
  const { git } = bench;
  const { head } = task;
  if (!head) return attempt.fail("The task names no commit to review.");
  const baseHead = await fetchBase(git, task.base, [head], signal);
  const mergeBase = await findMergeBase(git, baseHead, head);
  if (!mergeBase) return attempt.fail(`The pull request shares no history with ${task.base}.`);

  const reading: Reading = { head, mergeBase, files: await readDiff(git, mergeBase, head) };
  const since = task.lastReviewed ? await readSince(git, task.lastReviewed, baseHead, reading) : undefined;
  const prompt = renderReviewerPrompt(task, { ...reading, since });

  return withThrowaway(git, head, async (worktree) => {
    const end = await attempt.takeTurn(worktree, {
      prompt: joinSections([prompt, await showReviewer(attempt, worktree)]),
    });
    bench.onWindDown?.();
    if (end.kind === "ended") return end.outcome;
    if (end.kind !== "reviewed") return attempt.fail("The agent gave a builder's answer to a review.");
    const { verdict, summary, findings = [], followUps = [] } = end.answer;
    return {
      kind: "reviewed",
      verdict: settleVerdict(verdict, findings),
      summary,
      findings: findings.map((finding) => place(finding, worktree.path, reading.files)),
      followUps: followUps.map(({ title, body = "" }) => ({ title, body })),
    };
  });
}

/** Limited to the files of the pull request, then or now, so that a base merge does not flood it. */
async function readSince(git: Git, last: Sha, baseHead: Sha, now: Reading): Promise<FileDiff[] | undefined> {
  if (!(await hasCommit(git, last)) && !(await fetchCommits(git, [last]))) return undefined;
  const formerBase = (await findMergeBase(git, baseHead, last)) ?? now.mergeBase;
  const [formerFiles, since] = await Promise.all([
    listChangedFiles(git, formerBase, last),
    readDiff(git, last, now.head),
  ]);
  const own = new Set([...formerFiles, ...now.files].flatMap(pathsOf));
  return since.filter((file) => pathsOf(file).some((path) => own.has(path)));
}

function place(
  { message, severity, line, path: given }: Finding,
  root: string,
  files: FileDiff[],
): PlacedFinding {
  const path = given?.replace(`${root}/`, "").replace(/^\.\//, "");
  return { message, path, line, severity, inline: !!path && !!line && showsLine(files, path, line) };
}
