import { type Account, type Accounts, openAccount } from "./account.ts";
import type { Address, Env, RepoName } from "./address.ts";
import { Api, type Credential } from "./api.ts";
import { findTokenSource, fixedCredential, type TokenSource } from "./credentials.ts";

export interface Transport extends Account {
  api: Api;
  source: TokenSource;
  credential: Credential;
  secrets: Set<string>;
}

/** Finds the token and any pause that an earlier process left. It sends nothing. */
export async function connect(
  address: Address,
  repo: RepoName,
  env: Env,
  cacheDir: string,
  accounts?: Accounts,
): Promise<Transport> {
  const source = await findTokenSource(address, env);
  // A limit belongs to an account, so another token starts without the pause. An App has one for each owner.
  const key = source.kind === "app" ? `${source.appId} ${repo.owner.toLowerCase()}` : source.token;
  const { apiUrl } = address;
  const account = await (accounts?.open(apiUrl, key) ?? openAccount(apiUrl, key, cacheDir));

  const connection = { apiUrl, ...account };
  const secrets = new Set(source.kind === "token" ? [source.token] : []);
  const credential =
    source.kind === "token"
      ? fixedCredential(source.token, source.origin, address.host)
      : await (await import("./app-credential.ts")).openAppCredential(source, repo, connection, secrets);
  return { ...account, api: new Api(connection, credential), source, credential, secrets };
}
