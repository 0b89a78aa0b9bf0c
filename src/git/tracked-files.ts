import type { Checkout } from "./checkout.ts";
import { gitFailed, splitFields, startGit } from "./process.ts";

export async function listTrackedFiles({ root }: Checkout, env: NodeJS.ProcessEnv): Promise<string[]> {
  const exit = await startGit(["ls-files", "-z"], env, { cwd: root });
  if (exit.code !== 0) throw gitFailed("ls-files", exit);
  // A file in conflict is listed once for each side.
  return [...new Set(splitFields(exit.stdout))];
}
