import { join } from "node:path";
import type { Millis, Sha } from "../../core/model/basics.ts";
import type { Git } from "../git.ts";
import type { Notes } from "../worktree.ts";

export type Cause =
  | "manual"
  | "task"
  | "stop"
  | "attach"
  | "hand-back"
  | "adopt"
  | "fork"
  | "pick"
  | "reset"
  | "repair"
  | "restore"
  | "rm"
  | "gc"
  | "expiry"
  | "clean-up";

/**
 * What people know as a workspace's snapshot, since `Snapshot` is a tick's input. It is a commit whose tree is the
 * workspace's files and whose first parent was its HEAD. That commit alone may be pushed or bundled.
 */
export interface Save {
  /** `<workspace>/<stamp>` */
  id: string;
  ref: string;
  workspace: string;
  savedAt: Millis;
  commit: Sha;
  tree: Sha;
  /** Empty when the commit is damaged. */
  parents: Sha[];
  cause?: Cause;
  notes: SaveNotes;
}

/** The last line of the commit's message. It may have come from another machine. */
export interface SaveNotes extends Pick<Notes, "start" | "progress"> {
  branch?: string;
  cause?: Cause;
  /** What a person said of it. */
  message?: string;
  /** It has no commit or edit beyond `start`. */
  unchanged?: boolean;
  /** The id under which it has a private part. Filed under another, as on another machine, it has none. */
  privateId?: string;
}

export const SAVES = "refs/ai-loop/saves/";
/** Trees of what was staged. They are refs of their own so that no bundle of a save holds them. */
export const STAGED = "refs/ai-loop/staged/";

/** Not among the objects, which every agent can read, and not in the loop's disposable state. */
export function privateFolder({ checkout }: Git, id = ""): string {
  return join(checkout.gitDir, "repo-ai-snapshots", id);
}
