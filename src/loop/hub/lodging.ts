import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { LoopError } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Config } from "../../core/model/config.ts";
import { confine } from "../../core/sharing/confine.ts";
import { type Checkout, findCheckout } from "../../git/checkout.ts";
import { mirrorDefaultBranch, prepareClone } from "../../git/default-branch.ts";
import { cloneUrlOf } from "../../github/find-repository.ts";
import type { Accounts } from "../../github/transport/account.ts";
import { CONFIG_FILE, parseConfig } from "../config/parse-config.ts";
import { readConfig } from "../config/read-config.ts";
import { assembleLoop, type LocalLoop, openRemote, readSettingsFiles } from "../open-loop.ts";
import { type Folders, keyOf } from "./folders.ts";
import type { Listed } from "./repository-list.ts";

/** The dashboard's own secrets, which no hook, check or agent has a use for. */
const HUB_SECRET = /^(REDIS_URL|REPO_AI_(DASHBOARD_TOKEN|WEBHOOK_SECRET|WORKER_SECRET))(_FILE)?$/;

/** A listed repository, or the one in whose checkout the dashboard was started. */
export interface Resident extends Listed {
  checkout?: Checkout;
  /** That checkout's, as it was at the start: its owner may since have switched to anybody's branch. */
  config?: Config;
}

export interface Premises extends Folders {
  env: NodeJS.ProcessEnv;
  accounts: Accounts;
  /** Without it every repository's checks run unconfined, so there is nothing left to withhold. */
  sandbox: boolean;
  /** The checkout that the dashboard was started in. */
  home?: Checkout;
}

export interface Loaded {
  loop: LocalLoop;
  head: Sha;
  warnings: string[];
}

/** Finds or makes a repository's clone. The result fetches the default branch, and gives a loop with its settings. */
export async function openLodging(
  resident: Resident,
  premises: Premises,
  signal: AbortSignal,
): Promise<() => Promise<Loaded>> {
  const folder = join(premises.reposDir, keyOf(resident.name));
  const env = {
    ...Object.fromEntries(Object.entries(premises.env).filter(([name]) => !HUB_SECRET.test(name))),
    ...(!resident.checkout && { GH_REPO: resident.name }),
  };
  const checkout = resident.checkout ?? (await openClone(resident.name, join(folder, "clone"), env));
  const settingsDir = resident.checkout ? join(folder, "default-branch") : checkout.root;
  const trusted = resident.trusted || !premises.sandbox;
  const guest = !trusted && !resident.checkout;
  const remote = await openRemote({ checkout, env, guest, config: parseConfig("{}") }, premises.accounts);

  return async () => {
    const head = await mirrorDefaultBranch(remote.git, settingsDir, signal);
    const { config, warnings } = readGrantedConfig(resident, settingsDir, trusted);
    const denyRead = [...(config.sandbox.denyRead ?? []), ...listPrivatePaths(resident, premises)];
    const project = { checkout, env, config: { ...config, sandbox: { ...config.sandbox, denyRead } } };
    const loop = assembleLoop(project, await readSettingsFiles(settingsDir), remote);
    return { loop: { ...loop, guest }, head, warnings };
  };
}

async function openClone(fullName: string, root: string, env: NodeJS.ProcessEnv): Promise<Checkout> {
  const [owner = "", name = ""] = fullName.split("/");
  await prepareClone(root, cloneUrlOf({ owner, name }, env), env);
  return findCheckout(root, env);
}

/** A person's own checkout grants what its config has, as it would for `run`. */
function readGrantedConfig({ name, config: own }: Resident, settingsDir: string, trusted: boolean) {
  const defaults = parseConfig("{}");
  const asked: Config = own && !existsSync(join(settingsDir, CONFIG_FILE)) ? own : readConfig(settingsDir);
  const { config, ignored, refused } = confine(asked, trusted ? asked : (own ?? defaults), defaults);
  const hint = own
    ? `To allow it, put the same in this checkout's ${CONFIG_FILE}, and restart the dashboard.`
    : `If you trust everyone who can push there with this machine, run: repo-ai repos add ${name} --trust`;
  const render = (key: string) => `\`${key}\` in ${CONFIG_FILE} asks for more than this machine grants.`;
  if (refused[0]) throw new LoopError("not-trusted", render(refused[0]), { hint, usage: true });
  return { config, warnings: ignored.map((key) => `${render(key)} It is not applied. ${hint}`) };
}

/** The sandbox opens a task's own worktree again, inside these. */
function listPrivatePaths({ checkout }: Resident, { dataDir, reposDir, home, env }: Premises): string[] {
  const secretFiles = Object.entries(env).flatMap(([name, path]) =>
    path && name.endsWith("_FILE") && (HUB_SECRET.test(name) || name === "GH_TOKEN_FILE")
      ? [resolve(path)]
      : [],
  );
  const neighbour = home && !checkout ? [home.root, home.gitDir, home.worktreesDir] : [];
  return [dataDir, reposDir, ...secretFiles, ...neighbour];
}
