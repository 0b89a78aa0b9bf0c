import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { LoopError, messageOf } from "../core/errors.ts";
import { type Setting, withGitSettings } from "../core/git-settings.ts";
import { MINUTE } from "../core/time.ts";

export type { Setting };

export interface RunOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  settings?: Setting[];
  cwd?: string;
  timeout?: number;
  signal?: AbortSignal;
}

export interface Exit {
  /** -1 when it was killed. */
  code: number;
  stdout: string;
  bytes: Buffer;
  stderr: string;
}

/** Git's own variables are dropped, except those that say who the user is and how to reach the network. */
const KEPT_VARIABLE =
  /^GIT_((AUTHOR|COMMITTER)_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|(SSL|PROXY|HTTP|LFS)_\w+|EXEC_PATH|CEILING_DIRECTORIES)$/;

const FIXED_VARIABLES = {
  LC_ALL: "C",
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  GIT_EDITOR: "true",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GCM_INTERACTIVE: "never",
};

const FIXED_SETTINGS: Setting[] = [
  // With a relative hooks path, even `add` runs a worktree's own files, outside the sandbox.
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", "false"],
  ["core.ignoreStat", "false"],
  ["core.splitIndex", "false"],
  ["core.sparseCheckout", "false"],
  ["core.untrackedCache", "false"],
  ["core.safecrlf", "false"],
  ["core.packedRefsTimeout", "10000"],
  ["checkout.workers", "0"],
  // A file whose content cannot be had stays a pointer, instead of failing the whole checkout.
  ["lfs.skipDownloadErrors", "true"],
  ["color.ui", "never"],
  ["diff.ignoreSubmodules", "all"],
  ["diff.suppressBlankEmpty", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
  ["i18n.commitEncoding", "UTF-8"],
  ["i18n.logOutputEncoding", "UTF-8"],
  ["log.showSignature", "false"],
  ["rerere.enabled", "false"],
  ["submodule.recurse", "false"],
];

const DEFAULT_TIMEOUT = 10 * MINUTE;
const MAX_OUTPUT = 256 * 1024 * 1024;

/** The one place where git is started. A failing command is a value; a missing git is an error. */
export async function startGit(args: string[], env: NodeJS.ProcessEnv, options: RunOptions): Promise<Exit> {
  options.signal?.throwIfAborted();
  const child = await spawnGit(
    args,
    { ...environment(env, options.settings ?? []), ...options.env },
    options.cwd,
  );
  const kill = () => killGroup(child.pid);
  const timer = setTimeout(kill, options.timeout ?? DEFAULT_TIMEOUT);
  options.signal?.addEventListener("abort", kill);
  // Git may end without reading its input.
  child.stdin.on("error", () => {}).end(options.input);
  const outputs = [collect(child.stdout, kill), collect(child.stderr, kill)];
  const [code] = await once(child, "close");
  clearTimeout(timer);
  options.signal?.removeEventListener("abort", kill);
  options.signal?.throwIfAborted();

  const [out, err] = outputs.map((read) => read());
  const cutShort = out && err ? code === null && "it ran out of time" : "it printed too much";
  return {
    code: cutShort ? -1 : code,
    bytes: out ?? Buffer.alloc(0),
    get stdout() {
      return out?.toString() ?? "";
    },
    stderr: cutShort || String(err).trim(),
  };
}

/** Not through execa, which would double what each start costs this process. A task makes dozens. */
async function spawnGit(args: string[], env: NodeJS.ProcessEnv, cwd: string | undefined) {
  try {
    // With no terminal nothing can prompt, and Ctrl-C cannot cut a save short.
    const child = spawn("git", args, { cwd, env, detached: true });
    await once(child, "spawn");
    return child;
  } catch (error) {
    throw new LoopError("git-missing", `Could not start git: ${messageOf(error)}`, {
      hint: "Install git 2.31 or later, and check that it is on PATH.",
    });
  }
}

/** The function returned gives all that has come, or nothing if that was too much. */
function collect(stream: Readable, onTooMuch: () => void): () => Buffer | undefined {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_OUTPUT) chunks.push(chunk);
    else onTooMuch();
  });
  return () => (size <= MAX_OUTPUT ? Buffer.concat(chunks) : undefined);
}

/** Git's transport helpers would outlive git itself, and hold its pipes open. */
export function killGroup(pid: number | undefined, signal: NodeJS.Signals = "SIGTERM"): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch {
    // It has just ended by itself.
  }
}

function environment(inherited: NodeJS.ProcessEnv, settings: Setting[]): NodeJS.ProcessEnv {
  const kept = Object.entries(inherited).filter(([name]) => !/^GIT_/.test(name) || KEPT_VARIABLE.test(name));
  return withGitSettings({ ...Object.fromEntries(kept), ...FIXED_VARIABLES }, [
    ...FIXED_SETTINGS,
    ...settings,
  ]);
}

export function gitFailed(command: string | undefined, { stderr }: Exit): LoopError {
  return new LoopError("git-failed", `git ${command} failed: ${stderr}`, {
    hint: "Check the disk space, and the repository with `git fsck`.",
  });
}

/** The fields of output written with `-z`. */
export function splitFields(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** The output of `git config -z`, in which a key without a value means true. */
export function parseSettings(output: string): Setting[] {
  return splitFields(output).map((field) => {
    const [key = "", ...value] = field.split("\n");
    return [key, value.length > 0 ? value.join("\n") : "true"];
  });
}
