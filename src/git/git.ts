import { join, resolve } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { Checkout } from "./checkout.ts";
import { readDriverOverrides } from "./drivers.ts";
import { type Exit, gitFailed, type RunOptions, type Setting, startGit } from "./process.ts";
import { toHttpUrl } from "./remote.ts";

export interface Commands {
  /** Returns stdout without its last newline, and throws when the command fails. */
  run(args: string[], options?: RunOptions): Promise<string>;
  attempt(args: string[], options?: RunOptions): Promise<Exit>;
}

/** The repository's objects and refs. Nothing run through it sees the checkout's files or its index. */
export interface Git extends Commands {
  checkout: Checkout;
  /** Disposable local state. */
  stateDir: string;
  /** The repository is someone else's, so its files may not choose what this machine fetches. */
  guest: boolean;
  /** Runs a command in which `ORIGIN` stands for the remote, or for `url`, which gets the token only on its host. */
  contact(args: string[], options?: RunOptions & { gitDir?: string; url?: string }): Promise<Exit>;
  /** Commands in a worktree, whose own `.git` pointer is never consulted. */
  within(place: { path: string; adminDir: string }): Commands;
}

/** The remote goes by its address, since using its name would move the user's remote-tracking refs. */
export const ORIGIN = "<origin>";

interface Access {
  checkout: Checkout;
  token: () => Promise<string>;
  env: NodeJS.ProcessEnv;
  guest?: boolean;
}

export function openGit({ checkout, token, env, guest = false }: Access): Git {
  const stateDir = stateDirOf(checkout);

  const start = (place: string[], defaults: RunOptions, args: string[], options: RunOptions = {}) =>
    startGit([...place, ...args], env, {
      ...defaults,
      ...options,
      env: { ...defaults.env, ...options.env },
      settings: [...(defaults.settings ?? []), ...(options.settings ?? [])],
    });
  const noFiles = { cwd: checkout.gitDir, env: { GIT_INDEX_FILE: join(stateDir, "no-index") } };
  const repository = toCommands((args, options) =>
    start([`--git-dir=${checkout.gitDir}`], noFiles, args, options),
  );
  let driverOverrides: Promise<Setting[]> | undefined;

  return {
    ...repository,
    checkout,
    stateDir,
    guest,
    within: ({ path, adminDir }) =>
      toCommands(async (args, options) => {
        driverOverrides ??= readDriverOverrides(repository, checkout.root);
        const defaults = {
          cwd: path,
          settings: await driverOverrides,
          ...(guest && { env: { GIT_LFS_SKIP_SMUDGE: "1" } }),
        };
        return start([`--git-dir=${adminDir}`, `--work-tree=${path}`], defaults, args, options);
      }),
    async contact(args, { gitDir = checkout.gitDir, url: originUrl = checkout.originUrl, ...options } = {}) {
      const isHome = hostOf(originUrl) === hostOf(checkout.originUrl);
      const { url, settings, hidden } = await reachOrigin(
        { ...checkout, originUrl },
        isHome ? token : async () => "",
      );
      const addressed = args.map((arg) => (arg === ORIGIN ? url : arg));
      const exit = await start([`--git-dir=${gitDir}`], { ...noFiles, settings }, addressed, options);
      const hide = (text: string) => hidden.reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
      return { ...exit, stdout: hide(exit.stdout), stderr: hide(exit.stderr) };
    },
  };
}

function toCommands(attempt: Commands["attempt"]): Commands {
  return {
    attempt,
    async run(args, options) {
      const exit = await attempt(args, options);
      if (exit.code !== 0) throw gitFailed(args[0], exit);
      return exit.stdout.replace(/\n$/, "");
    },
  };
}

function hostOf(url = ""): string | undefined {
  return toHttpUrl(url)?.split("/", 3).join("/");
}

async function reachOrigin(
  { originUrl, root }: Checkout,
  readToken: Access["token"],
): Promise<{ url: string; settings: Setting[]; hidden: string[] }> {
  if (!originUrl) {
    throw new LoopError("no-remote", "This repository has no remote named origin.", {
      hint: "Add it: `git remote add origin https://github.com/OWNER/NAME.git`.",
      usage: true,
    });
  }
  const url = toHttpUrl(originUrl);
  if (!url) {
    return {
      url: originUrl.startsWith("file:") ? originUrl : resolve(root, originUrl),
      settings: [],
      hidden: [],
    };
  }
  const token = await readToken();
  const basic = Buffer.from(`x-access-token:${token}`).toString("base64");
  const authorization: Setting[] = [
    // An empty value clears the list, which in a GitHub Actions checkout has an Authorization header already.
    [`http.${url}.extraHeader`, ""],
    [`http.${url}.extraHeader`, `Authorization: Basic ${basic}`],
    ["credential.helper", ""],
  ];
  const settings: Setting[] = [
    // The longest rule wins, so these two stop a user's rule from turning HTTPS back into SSH.
    [`url.${url}.insteadOf`, url],
    [`url.${url}.pushInsteadOf`, url],
    ...(token ? authorization : []),
    ["protocol.version", "2"],
    ["http.lowSpeedLimit", "1"],
    ["http.lowSpeedTime", "120"],
  ];
  return { url, settings, hidden: [basic, token].filter(Boolean) };
}

/** The remote turned the token down. Unlike an outage, that does not clear by itself. */
export function isAccessDenied({ stderr }: Exit): boolean {
  const denied =
    /returned error: 40[134]|could not read Username|Authentication failed|repository '.*' not found/;
  return denied.test(stderr) && !/rate limit/i.test(stderr);
}

export function stateDirOf({ gitDir }: Checkout): string {
  return join(gitDir, "repo-ai");
}
