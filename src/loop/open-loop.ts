import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { usesSubscription } from "../agents/model-access.ts";
import { cut, oneLine } from "../core/text.ts";
import { type Git, openGit } from "../git/git.ts";
import { type GitHub, openGitHub } from "../github/github.ts";
import type { Accounts } from "../github/transport/account.ts";
import { guardCheckout } from "./guard.ts";
import { LedgerStore } from "./ledger-store.ts";
import type { Loop } from "./loop.ts";
import { isRunning, thisOwner } from "./owner.ts";
import { locateRepository, openProject, type Place, type Project } from "./project.ts";
import { repoOf } from "./repo.ts";
import { readCatalogue } from "./routes/read-catalogue.ts";
import { scheduleNames } from "./schedules/files.ts";

/** A loop in a checkout on this machine. */
export interface LocalLoop extends Loop, Project {
  git: Git;
  /** Holds the config, routes, roles, schedules and instructions: the checkout, or for a dashboard the default branch. */
  settingsDir: string;
  /** This machine's owner has not trusted the repository, so even its installs get none of their credentials. */
  guest?: boolean;
}

export interface Remote {
  github: GitHub;
  git: Git;
}

const LONGEST_AGENT_NAME = 80;

const newId = () => randomBytes(8).toString("hex");

/** With `warn`, a checkout that is wrongly marked bare is reported and left as it is. */
export async function openLoop({
  warn,
  ...place
}: Partial<Place> & { warn?: (message: string) => void } = {}): Promise<LocalLoop> {
  const project = await openProject(place);
  await guardCheckout(project, warn);
  const files = await readSettingsFiles(project.checkout.root);
  return assembleLoop(project, files, await openRemote(project));
}

/** What a loop takes from its repository's files, besides the config. */
export async function readSettingsFiles(settingsDir: string) {
  const timetables =
    scheduleNames(settingsDir).length > 0
      ? (await import("./schedules/read-schedules.ts")).readTimetables(settingsDir)
      : undefined;
  return { settingsDir, timetables, catalogue: await readCatalogue(settingsDir) };
}

/** Sends no request. */
export async function openRemote(
  project: Project & Pick<LocalLoop, "guest">,
  accounts?: Accounts,
): Promise<Remote> {
  const { checkout, env, guest } = project;
  const { host, ...repo } = locateRepository(project);
  const cacheDir = join(checkout.gitDir, "repo-ai", "cache");
  const github = await openGitHub({ repo, host, env, cacheDir, accounts, guest });
  return { github, git: openGit({ checkout, env, guest, token: () => github.token() }) };
}

export function assembleLoop(
  project: Project,
  files: Awaited<ReturnType<typeof readSettingsFiles>>,
  { github, git }: Remote,
): LocalLoop {
  const { checkout, config, env } = project;
  const repo = repoOf(git, config);
  const agent = cut(oneLine(env.REPO_AI_AGENT ?? "") || config.engine.kind, LONGEST_AGENT_NAME);
  return {
    ...project,
    ...files,
    git,
    github,
    repo,
    ledger: new LedgerStore(repo, {
      now: () => github.now(),
      newId,
      backOff: (most) => sleep(Math.random() * most),
    }),
    owner: thisOwner(checkout.gitDir, agent),
    subscription: usesSubscription(config, env),
    isRunning,
    newId,
  };
}
