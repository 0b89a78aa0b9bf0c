import { join } from "node:path";
import { LoopError } from "../../core/errors.ts";
import { cloneUrlOf, findRepository } from "../../github/find-repository.ts";
import { Accounts } from "../../github/transport/account.ts";
import { parseRepositoryName } from "../project.ts";
import { readSecret } from "../read-secret.ts";
import { changeList, isRepositoryName, type Listed } from "./repository-list.ts";

export interface Registry {
  dataDir: string;
  env: NodeJS.ProcessEnv;
  accounts?: Accounts;
}

/** A container is given its token as a file. */
export function withTokenFile(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return env.GH_TOKEN_FILE ? { ...env, GH_TOKEN: readSecret(env, "GH_TOKEN") } : env;
}

export function openAccounts(dataDir: string): Accounts {
  return new Accounts(join(dataDir, "limits"));
}

/** Puts a repository on the list, once GitHub confirms it. Without `trusted`, one that is listed keeps its trust. */
export async function enlist(
  { dataDir, env, accounts = openAccounts(dataDir) }: Registry,
  text: string,
  trusted?: boolean,
): Promise<Required<Listed>> {
  const name = await findRepository({
    repo: parseName(text, env),
    host: undefined,
    env,
    cacheDir: dataDir,
    accounts,
  });
  const before = await changeList(dataDir, name, (entry) => ({
    ...entry,
    name,
    trusted: trusted ?? entry?.trusted,
  }));
  return { name, trusted: trusted ?? before?.trusted ?? false };
}

/** Needs no token and no network, and leaves the clone. */
export async function delist(
  { dataDir, env }: Registry,
  text: string,
): Promise<{ name: string; removed: boolean }> {
  const { owner, name: short } = parseName(text, env);
  const name = `${owner}/${short}`;
  return { name, removed: (await changeList(dataDir, name, () => undefined)) !== undefined };
}

function parseName(text: string, env: NodeJS.ProcessEnv): { owner: string; name: string } {
  const { host, owner = "", name = "" } = parseRepositoryName(text) ?? {};
  if (!isRepositoryName(`${owner}/${name}`))
    throw new LoopError("usage", `"${text}" does not name a repository.`, {
      hint: "Give OWNER/NAME, or the repository's web address.",
      usage: true,
    });
  const server = new URL(cloneUrlOf({ owner, name }, env)).host;
  if (host && host.toLowerCase() !== server)
    throw new LoopError("usage", `${owner}/${name} is on ${host}, but this dashboard works with ${server}.`, {
      hint: "One dashboard serves one GitHub. GH_HOST or GITHUB_API_URL says which.",
      usage: true,
    });
  return { owner, name };
}
