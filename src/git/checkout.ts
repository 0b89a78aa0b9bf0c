import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { LoopError } from "../core/errors.ts";
import { SECOND } from "../core/time.ts";
import { gitFailed, parseSettings, type Setting, startGit } from "./process.ts";
import { parseAddress } from "./remote.ts";

export interface Checkout {
  /** The main working folder, wherever the command was typed. */
  root: string;
  /** The git data that all worktrees share. */
  gitDir: string;
  worktreesDir: string;
  /** With `insteadOf` rules and SSH host aliases resolved. It may hold credentials, so never print it. */
  originUrl?: string;
  /** `core.bare` is true although the repository has a working folder. */
  wronglyBare: boolean;
}

const WANTED_SETTINGS = String.raw`^(core\.(bare|worktree)|remote\.origin\.url|url\..*\.insteadof)$`;

export async function findCheckout(cwd: string, env: NodeJS.ProcessEnv = process.env): Promise<Checkout> {
  const [paths, config] = await Promise.all([
    // In a repository marked bare this fails, but only after it has printed the first path.
    startGit(["rev-parse", "--path-format=absolute", "--git-common-dir", "--show-toplevel"], env, { cwd }),
    startGit(["config", "-z", "--get-regexp", WANTED_SETTINGS], env, { cwd }),
  ]);
  const [gitDir, topLevel] = paths.stdout.split("\n");
  if (!gitDir) throw noCheckout(cwd, paths.stderr);

  const settings = parseSettings(config.stdout);
  const read = (name: string) => settings.findLast(([key]) => key === name)?.[1];
  const bare = /^(true|yes|on|1)$/i.test(read("core.bare") ?? "");
  const root = findRoot(gitDir, read("core.worktree"), topLevel);
  if (!root) throw noCheckout(cwd, "the repository is bare");

  const url = settings.find(([key]) => key === "remote.origin.url")?.[1];
  return {
    root,
    gitDir,
    worktreesDir: `${root}-worktrees`,
    originUrl: url && (await resolveSshAlias(applyInsteadOf(url, settings), env)),
    wronglyBare: bare && basename(gitDir) === ".git" && existsSync(join(gitDir, "index")),
  };
}

/** The only change that the loop ever makes to the user's git config. */
export async function resetBare({ gitDir }: Checkout, env: NodeJS.ProcessEnv = process.env): Promise<void> {
  const exit = await startGit(["config", "--file", join(gitDir, "config"), "core.bare", "false"], env, {});
  if (exit.code !== 0) throw gitFailed("config", exit);
}

function findRoot(gitDir: string, configured?: string, topLevel?: string): string | undefined {
  if (configured) return resolve(gitDir, configured);
  return basename(gitDir) === ".git" ? dirname(gitDir) : topLevel;
}

function applyInsteadOf(url: string, settings: Setting[]): string {
  const [longest] = settings
    .filter(([key, prefix]) => key.startsWith("url.") && url.startsWith(prefix))
    .toSorted(([, a], [, b]) => b.length - a.length);
  if (!longest) return url;
  const [key, prefix] = longest;
  return key.slice("url.".length, -".insteadof".length) + url.slice(prefix.length);
}

/** People with two accounts write `git@work:owner/name`. `ssh -G` reads their config and connects nowhere. */
async function resolveSshAlias(url: string, env: NodeJS.ProcessEnv): Promise<string> {
  const address = parseAddress(url);
  if (!address?.protocol.includes("ssh") || /(^|\.)github\.com$/i.test(address.hostname)) return url;
  const { execa } = await import("execa");
  const options = { env, extendEnv: false, reject: false, timeout: 5 * SECOND };
  const { stdout } = await execa("ssh", ["-G", "--", address.hostname], options);
  const host = /^hostname (\S+)$/m.exec(stdout ?? "")?.[1];
  return host ? `ssh://git@${host}${address.pathname}` : url;
}

function noCheckout(cwd: string, reason: string): LoopError {
  const why = reason.includes("not a git repository") ? "" : ` (${reason})`;
  return new LoopError("no-checkout", `${cwd} is not in a git checkout${why}.`, {
    hint: "Run this in a clone of the repository: `git clone <url>`.",
    usage: true,
  });
}
