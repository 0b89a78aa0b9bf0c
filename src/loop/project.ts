import { LoopError } from "../core/errors.ts";
import type { Config } from "../core/model/config.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import { parseRemote } from "../git/remote.ts";
import { readConfig } from "./config/read-config.ts";

/** Where a command was typed, and with what environment. */
export interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** What is known without a token or a network. */
export interface Project {
  checkout: Checkout;
  config: Config;
  env: NodeJS.ProcessEnv;
}

export async function openProject({
  cwd = process.cwd(),
  env = process.env,
}: Partial<Place> = {}): Promise<Project> {
  const checkout = await findCheckout(cwd, env);
  return { checkout, config: readConfig(checkout.root), env };
}

/** For a command that also runs outside any checkout. */
export async function findProject(place: Place): Promise<Project | undefined> {
  try {
    return await openProject(place);
  } catch (error) {
    if (error instanceof LoopError && error.code === "no-checkout") return undefined;
    throw error;
  }
}

export interface RepositoryName {
  owner: string;
  name: string;
  host?: string;
}

/** The repository on GitHub: `GH_REPO` if it is set, else what `origin` names. */
export function locateRepository({ checkout: { originUrl }, env }: Project): RepositoryName {
  if (!originUrl) {
    throw new LoopError("no-remote", "This repository has no remote named origin.", {
      hint: "Add it: git remote add origin https://github.com/OWNER/NAME.git",
      usage: true,
    });
  }
  const origin = parseRemote(originUrl);
  if (!env.GH_REPO) {
    if (origin) return origin;
    throw new LoopError("no-repository", "The remote origin does not name a GitHub repository.", {
      hint: "Name it: export GH_REPO=OWNER/NAME",
      usage: true,
    });
  }
  const named = parseRepositoryName(env.GH_REPO);
  if (named) return { ...named, host: named.host ?? origin?.host };
  throw new LoopError("no-repository", "GH_REPO is not of the form OWNER/NAME.", {
    hint: "Correct it, or run: unset GH_REPO",
    usage: true,
  });
}

/** `OWNER/NAME`, with or without a host or a whole address before it. */
export function parseRepositoryName(text: string): RepositoryName | undefined {
  const [, host, owner, name] =
    /^(?:(?:https?:\/\/)?([^/]+)\/)?([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(text.trim()) ?? [];
  return owner && name ? { host, owner, name } : undefined;
}
