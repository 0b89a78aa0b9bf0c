import { defuse } from "../../core/defuse.ts";
import type { BuilderAnswer } from "../../core/model/answer.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Work } from "../../core/model/ledger.ts";
import { cut, fence, LIMITS, oneLine } from "../../core/text.ts";
import { writeCommit } from "../../git/commit.ts";
import { isAncestor, readTreeOf } from "../../git/objects.ts";
import { type Contents, moveHead } from "../../git/working-files.ts";
import type { Checked } from "../check/check-work.ts";
import { gatherEvidence } from "../evidence/gather-evidence.ts";
import type { Attempt } from "./attempt.ts";
import { type Prepared, recordProgress } from "./prepare.ts";
import type { Briefing } from "./prompts/builder.ts";
import { fillTemplate, makeTitle } from "./pull-text.ts";

interface Finished {
  prepared: Prepared;
  contents: Contents;
  answer: BuilderAnswer;
  briefing: Briefing;
  checked?: Checked;
}

/** Commits what is in the worktree, on top of any commits that the agent made itself. */
export async function commitWork(attempt: Attempt, finished: Finished): Promise<Work> {
  const { bench, task } = attempt;
  if (!bench.config.previews?.length) bench.onWindDown?.();
  const { answer, briefing, checked } = finished;
  const bound = async (text: string, limit: number) => cut(await attempt.redact(text.trim()), limit);

  const title = await bound(oneLine(answer.title ?? "") || makeTitle(task, briefing.subjects), LIMITS.title);
  const summary = await bound(answer.summary, LIMITS.summary);
  const body = answer.body?.trim() || fillTemplate(briefing.template, summary);
  // Should the job be lost, this tells a branch that is half done from one that only lacks its pull request.
  const trailer = task.step ? `\n\nRoute-step: ${task.step.id}` : "";
  const commit = await commitContents(attempt, finished, defuse(`${title}\n\n${summary}`) + trailer);
  const evidence = await gatherEvidence(attempt, finished.prepared, {
    commit,
    checks: checked?.records,
    answer,
  });
  const work = { commit, title, summary, body, ...(evidence && { evidence }) };
  if (!checked?.caveats.length) return work;

  const notes = checked.caveats.map(({ sentence }) => `> **Note:** ${sentence}`);
  const excerpts = checked.caveats.flatMap(({ excerpt }) => (excerpt ? fence(excerpt) : []));
  return {
    ...work,
    summary: [...notes, summary].join("\n\n"),
    body: [...notes, ...excerpts, body].join("\n\n"),
    checkExcused: true,
  };
}

async function commitContents(
  { bench: { git }, task }: Attempt,
  { prepared: { worktree, start }, contents: { head, merging, tree } }: Finished,
  message: string,
): Promise<Sha> {
  // If an agent rewrote published commits, its files go on top of them, since branches only move forward.
  const parent = head === start || (await isAncestor(git, start, head)) ? head : start;
  // A wave ends in a commit even if it is empty: the checks' evidence belongs to one.
  const isNeeded = merging || parent !== head || task.step?.endsWave;
  if (!isNeeded && tree === (await readTreeOf(git, head))) return head;
  const commit = await writeCommit(git, { tree, parents: merging ? [parent, merging] : [parent], message });
  await recordProgress(worktree, { committed: commit });
  await moveHead(git, worktree, commit);
  return commit;
}
