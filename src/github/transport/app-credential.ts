import { readFile } from "node:fs/promises";
import { createAppAuth } from "@octokit/auth-app";
import { isTemporary, LoopError, messageOf } from "../../core/errors.ts";
import type { Millis } from "../../core/model/basics.ts";
import { MINUTE, SECOND } from "../../core/time.ts";
import type { RepoName } from "./address.ts";
import { Api, type Connection, type Credential } from "./api.ts";
import type { Clock } from "./clock.ts";
import type { AppSource } from "./credentials.ts";
import { Outage } from "./failures.ts";
import { type Reply, renderRefusal } from "./reply.ts";

/** Long enough for the slowest push that starts with the old token. */
const RENEW_AHEAD = 10 * MINUTE;

const KEY_HINT = "Give the whole .pem file from the App's settings, in GITHUB_APP_PRIVATE_KEY or …_KEY_FILE.";

/** An installation token, with whose it is and what it may do. */
export interface Grant {
  token: string;
  expiresAt: Millis;
  login: string;
  permissions: Record<string, string | undefined>;
}

interface RawInstallation {
  id: number;
  app_slug: string;
}

export async function openAppCredential(
  { appId, key }: AppSource,
  repo: RepoName,
  connection: Connection,
  secrets: Set<string>,
): Promise<InstallationCredential> {
  const text = "text" in key ? key.text : await readKey(key.file);
  // An .env file often holds the key on one line.
  const privateKey = text.replaceAll("\\n", "\n").trim();
  secrets.add(text.trim()).add(privateKey);
  // The App's own requests have a quota apart from its installation's.
  const api = new Api(
    { ...connection, meter: undefined },
    signingCredential(appId, privateKey, connection.clock),
  );
  return new InstallationCredential(api, repo, connection.clock, secrets);
}

/** Tokens that are good for one repository. Octokit's own cache would renew them by the local clock. */
export class InstallationCredential implements Credential {
  readonly #api: Api;
  readonly #repo: RepoName;
  readonly #clock: Clock;
  readonly #secrets: Set<string>;
  #installation: RawInstallation | undefined;
  #current: Grant | undefined;
  #minting: Promise<Grant> | undefined;

  constructor(api: Api, repo: RepoName, clock: Clock, secrets: Set<string>) {
    this.#api = api;
    this.#repo = repo;
    this.#clock = clock;
    this.#secrets = secrets;
  }

  async token(): Promise<string> {
    return (await this.grant()).token;
  }

  async grant(): Promise<Grant> {
    const current = this.#current;
    if (current && this.#clock.now() < current.expiresAt - RENEW_AHEAD) return current;
    this.#minting ??= this.#mint().finally(() => {
      this.#minting = undefined;
    });
    try {
      return await this.#minting;
    } catch (error) {
      if (isTemporary(error) && current && this.#clock.now() < current.expiresAt) return current;
      // Whatever became of the minting, the request that wanted the token was never sent.
      throw error instanceof Outage
        ? new Outage("unreached", "the App's token was not renewed", error)
        : error;
    }
  }

  discard(token: string): boolean {
    if (this.#current?.token === token) this.#current = undefined;
    return true;
  }

  rejection(): LoopError {
    return new LoopError("token-rejected", "GitHub rejected the App's new token.", {
      hint: "Check that the App's installation is not suspended.",
    });
  }

  async #mint(): Promise<Grant> {
    const { name } = this.#repo;
    this.#installation ??= this.#granted(
      await this.#api.rest<RawInstallation>("GET /repos/{owner}/{name}/installation", this.#repo),
    );
    const { id, app_slug } = this.#installation;
    const {
      token,
      expires_at,
      permissions = {},
    } = this.#granted(
      await this.#api.rest<{ token: string; expires_at: string; permissions?: Grant["permissions"] }>(
        "POST /app/installations/{installation}/access_tokens",
        { installation: id, repositories: [name] },
      ),
    );
    this.#secrets.add(token);
    this.#current = { token, expiresAt: Date.parse(expires_at), login: `${app_slug}[bot]`, permissions };
    return this.#current;
  }

  #granted<T>(reply: Reply<T>): T {
    if (reply.status < 300) return reply.data;
    this.#installation = undefined;
    const repo = `${this.#repo.owner}/${this.#repo.name}`;
    throw new LoopError("app-not-installed", `The App has no access to ${repo}: ${renderRefusal(reply)}`, {
      hint: `Install the App on ${repo}, from the App's settings page.`,
    });
  }
}

function signingCredential(appId: string, privateKey: string, clock: Clock): Credential {
  return {
    async token() {
      const timeDifference = Math.round(clock.offset / SECOND);
      try {
        return (await createAppAuth({ appId, privateKey, timeDifference })({ type: "app" })).token;
      } catch (cause) {
        const details = { hint: KEY_HINT, usage: true, cause };
        throw new LoopError("app-key-invalid", "The GitHub App's private key cannot sign.", details);
      }
    },
    // A signature made by a wrong clock is rejected, and that rejection has corrected the clock.
    discard: () => true,
    rejection: () =>
      new LoopError("token-rejected", `GitHub rejected the key of App ${appId}.`, {
        hint: "Check GITHUB_APP_ID, and that the key is still listed in the App's settings.",
      }),
  };
}

async function readKey(file: string): Promise<string> {
  try {
    return await readFile(file, "utf8");
  } catch (cause) {
    // The variable may hold the key itself by mistake, and Node's message would quote it.
    const reason = messageOf(cause).split(",")[0];
    const details = { hint: KEY_HINT, usage: true };
    throw new LoopError("app-key-invalid", `GITHUB_APP_PRIVATE_KEY_FILE cannot be read: ${reason}`, details);
  }
}
