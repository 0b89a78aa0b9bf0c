import { LoopError } from "../core/errors.ts";
import type { GitHubOptions } from "./github.ts";
import { type Env, findAddress, type RepoName } from "./transport/address.ts";
import { connect } from "./transport/connect.ts";
import { renderRefusal } from "./transport/reply.ts";

/** On the server that the environment names, which is github.com unless it names another. */
export function cloneUrlOf({ owner, name }: RepoName, env: Env): string {
  const { apiUrl, host } = findAddress(undefined, env);
  return `${new URL(apiUrl).protocol}//${host}/${owner}/${name}.git`;
}

/** `owner/name` as GitHub spells it now, which differs after a rename. */
export async function findRepository({
  repo,
  host,
  env,
  cacheDir,
  accounts,
}: GitHubOptions): Promise<string> {
  const { api } = await connect(findAddress(host, env), repo, env, cacheDir, accounts);
  const reply = await api.rest<{ full_name: string }>("GET /repos/{owner}/{name}", repo);
  if (reply.status === 200) return reply.data.full_name;
  throw new LoopError(
    "no-repository",
    `${repo.owner}/${repo.name} cannot be read: ${renderRefusal(reply)}.`,
    {
      hint: "Check the name, and that the token has access to it.",
    },
  );
}
