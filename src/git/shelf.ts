import type { Millis, Sha } from "../core/model/basics.ts";
import type { DiffSize } from "../core/model/contest.ts";
import { stampedName, stampOf } from "./files.ts";
import { type Git, ORIGIN } from "./git.ts";
import { type PushOutcome, pushRefs } from "./push.ts";
import { SAVES_KEPT_FOR } from "./saves.ts";

/** Commits that any machine can fetch, but that are on no branch, so that no workflow runs and no clone has them. */
const SHELF = "refs/ai-loop/attempts/";

/** Only for a commit that has been scanned. Those that are old and not `inUse` make room. */
export async function shelve(git: Git, commit: Sha, inUse: Sha[], now: Millis): Promise<PushOutcome> {
  const { stdout } = await git.contact(["ls-remote", "--", ORIGIN, `${SHELF}*`]);
  const expired = [...stdout.matchAll(/^(\w+)\t(\S+)$/gm)]
    .map(([, from = "", ref = ""]) => ({ ref, from, to: undefined }))
    .filter(({ ref, from }) => now - stampOf(ref) > SAVES_KEPT_FOR && !inUse.includes(from));
  // One that could not be deleted is only kept for longer.
  if (expired.length > 0) await pushRefs(git, expired);
  return pushRefs(git, [{ ref: SHELF + stampedName(Math.floor(now)), from: undefined, to: commit }]);
}

export async function measureDiff(git: Git, from: Sha, to: Sha): Promise<DiffSize> {
  const output = await git.run(["diff-tree", "-r", "--find-renames", "--numstat", from, to]);
  // A binary file has dashes in place of its counts.
  const rows = [...output.matchAll(/^(\S+)\t(\S+)\t/gm)];
  const total = (column: number) => rows.reduce((sum, row) => sum + (Number(row[column]) || 0), 0);
  return { files: rows.length, added: total(1), removed: total(2) };
}
