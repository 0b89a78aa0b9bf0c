import { type FileDiff, linesOf } from "../core/change/diff.ts";
import { LoopError } from "../core/errors.ts";
import type { Job } from "../core/model/ledger.ts";
import type { Snapshot } from "../core/model/snapshot.ts";
import { summaryOf } from "../core/seeing/summary.ts";
import { cut } from "../core/text.ts";
import type { LocalLoop } from "../loop/open-loop.ts";
import { readChange } from "../loop/read-change.ts";
import type { DiffView, IssueView } from "./wire.ts";

/** What a browser lays out without a pause. */
const MOST = { files: 300, lines: 5000, lineLength: 2000 };

export function viewIssue({ issues, pulls, now }: Snapshot, number: number, job: Job | undefined): IssueView {
  const pull = pulls.find((one) => one.number === (job?.pull ?? number));
  return {
    spec: (issues.find((one) => one.number === number) ?? pull)?.body,
    branch: job?.branch,
    head: job?.change?.head,
    checks: (pull?.checks ?? []).map(({ name, state, url }) => ({ name, state, url })),
    verdicts: (job?.verdicts ?? []).map(({ id, role, verdict, summary, findings, commit, holdsFor }) => ({
      id,
      role,
      verdict,
      summary,
      findings,
      commit,
      current: holdsFor !== undefined && holdsFor === job?.change?.head,
    })),
    evidence: job?.evidence,
    summary: summaryOf(job ?? {}, now),
  };
}

export async function viewDiff(loop: LocalLoop, job: Job | undefined): Promise<DiffView> {
  const files = job?.change && (await readChange(loop, job.change));
  if (files) return boundDiff(files);
  const why = job?.pull === undefined ? "It has no pull request." : "Its commits are not on this machine.";
  throw new LoopError("no-diff", `There is no diff to show. ${why}`, {
    hint: job?.pull === undefined ? "" : `Pull request #${job.pull} has it.`,
  });
}

/** A file that is too long leaves its room to those after it. */
export function boundDiff(files: FileDiff[]): DiffView {
  let room = MOST.lines;
  const shown = files.slice(0, MOST.files).map((file) => {
    const { path, before, hunks } = file;
    const size = hunks.reduce((sum, { lines }) => sum + lines.length, 0);
    const fits = size <= room;
    if (fits) room -= size;
    return {
      path,
      from: before && before.path !== path ? before.path : undefined,
      added: linesOf(file, "+").length,
      removed: linesOf(file, "-").length,
      cut: !fits,
      hunks: (fits ? hunks : []).map((hunk) => ({
        ...hunk,
        lines: hunk.lines.map((line) => cut(line, MOST.lineLength)),
      })),
    };
  });
  return { files: shown, more: files.length - shown.length };
}
