import { homedir } from "node:os";
import { join, resolve } from "node:path";

export interface Folders {
  /** The list of repositories, the page's token, and what is known of GitHub's limits. */
  dataDir: string;
  /** The clones, and beside each its worktrees. */
  reposDir: string;
}

export function findFolders(given: { data?: string; repos?: string }, env: NodeJS.ProcessEnv): Folders {
  const shared = env.XDG_DATA_HOME || join(env.HOME || homedir(), ".local", "share");
  const dataDir = resolve(given.data || env.REPO_AI_DATA || join(shared, "repo-ai"));
  return { dataDir, reposDir: resolve(given.repos || env.REPO_AI_REPOS || join(dataDir, "repos")) };
}

/** GitHub ignores the case of names. */
export function keyOf(name: string): string {
  return name.toLowerCase();
}
