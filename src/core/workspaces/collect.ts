import type { Millis } from "../model/basics.ts";
import type { Job } from "../model/ledger.ts";
import { plural } from "../text.ts";

/** What `gc` has found out about a workspace. */
export interface Findings {
  createdAt: Millis;
  /** A person made, kept or adopted it. */
  personal: boolean;
  job?: Pick<Job, "number" | "end" | "claims">;
  /** Why it cannot be removed now, whatever it holds. */
  obstacle?: string;
  folderGone: boolean;
  uncommitted: number;
  /** `none`: it has no commit of its own. `unknown`: the base could not be fetched. */
  commits: "none" | "merged" | "unmerged" | "unknown";
}

export interface Judgement {
  remove: boolean;
  reason:
    | "merged"
    | "finished"
    | "folder-gone"
    | "in-use"
    | "uncommitted"
    | "in-progress"
    | "unmerged"
    | "no-commits"
    | "base-unknown"
    | "failed";
  detail: string;
}

const keep = (reason: Judgement["reason"], detail: string): Judgement => ({ remove: false, reason, detail });
const remove = (reason: Judgement["reason"], detail: string): Judgement => ({ remove: true, reason, detail });

/** Age is no reason, and nor is the snapshot that every removal takes, since that lasts only 30 days. */
export function judge({ job, commits, ...found }: Findings): Judgement {
  if (found.obstacle) return keep("in-use", found.obstacle);
  if (job?.claims.length) return keep("in-progress", `a task for #${job.number} is under way`);
  if (found.folderGone) return remove("folder-gone", "its folder was deleted");
  if (found.uncommitted > 0) return keep("uncommitted", plural(found.uncommitted, "uncommitted file"));
  if (commits === "merged") return remove("merged", "its commits are merged");
  // One that was made or restored after the end is somebody's.
  if (job?.end && found.createdAt <= job.end.at && !found.personal)
    return remove("finished", `#${job.number} was ${job.end.how}`);
  if (job && !job.end) return keep("in-progress", `#${job.number} is not finished`);
  if (commits === "unknown")
    return keep("base-unknown", "the base could not be fetched to see what is merged");
  if (commits === "none") return keep("no-commits", "it has no commits yet, so nothing is merged");
  return keep("unmerged", "it has commits that are not merged");
}
