import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import { ifPresent } from "./files.ts";
import { hashText } from "./hash-text.ts";
import { gitFailed, type RunOptions, splitFields, startGit } from "./process.ts";

/** A person's working folder, as it stands. */
export interface Survey {
  /** Of the files that are not ignored. Absent when changes inside another repository could escape it. */
  fingerprint?: string;
  /** Since the folder left the given ref, committed or not. */
  changed?: string[];
}

export async function findTopLevel(cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  const exit = await startGit(["rev-parse", "--show-toplevel"], env, { cwd });
  if (exit.code !== 0) throw gitFailed("rev-parse", exit);
  return exit.stdout.replace(/\n$/, "");
}

/** Writes nothing to the git data, which is read-only in a sandbox. */
export async function surveyFolder(cwd: string, env: NodeJS.ProcessEnv, since?: string): Promise<Survey> {
  const git = async (args: string[], options?: RunOptions) => {
    const exit = await startGit(args, env, { cwd, ...options });
    if (exit.code !== 0) throw gitFailed(args[0], exit);
    return exit.stdout;
  };
  const [index, edited, untracked, base] = await Promise.all([
    git(["rev-parse", "--path-format=absolute", "--git-path", "index"]),
    git(["diff-files", "-z", "--raw", "--ignore-submodules=none"]).then(splitFields),
    git([
      "ls-files",
      "-z",
      "--others",
      "--exclude-standard",
      "--exclude=/node_modules/",
      "--exclude=/.venv/",
    ]).then(splitFields),
    since === undefined ? undefined : findFork(cwd, env, since),
  ]);
  const editedPaths = edited.filter((_, at) => at % 2 === 1);
  const submodules = editedPaths.filter((_, at) => edited[2 * at]?.includes("160000 "));
  const inner = [...submodules, ...untracked.filter((path) => path.endsWith("/"))];
  const files = [...editedPaths, ...untracked].filter((path) => !inner.includes(path));

  const folder = await mkdtemp(join(tmpdir(), "repo-ai-survey-"));
  try {
    const own = { env: { GIT_INDEX_FILE: join(folder, "index") } };
    await ifPresent(cp(index.trimEnd(), own.env.GIT_INDEX_FILE, { preserveTimestamps: true }));
    const input = files.map((path) => `${path}\0`).join("");
    if (input)
      await git(["update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"], {
        ...own,
        input,
      });
    const [entries, changed] = await Promise.all([
      git(["ls-files", "-z", "--stage"], own),
      base &&
        git(["diff-index", "--cached", "-z", "--name-only", "--ignore-submodules=none", base, "--"], own),
    ]);
    return {
      fingerprint: inner.length === 0 ? hashText(entries) : undefined,
      changed: changed === undefined ? undefined : [...splitFields(changed), ...inner],
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function findFork(cwd: string, env: NodeJS.ProcessEnv, ref: string): Promise<string> {
  const { code, stdout } = await startGit(["merge-base", "--end-of-options", ref, "HEAD"], env, { cwd });
  if (code === 0) return stdout.trim();
  throw new LoopError(
    "unknown-ref",
    `${JSON.stringify(ref)} is not a commit that shares history with HEAD.`,
    {
      hint: "Name a branch such as origin/main. In a shallow clone, run `git fetch --unshallow` first.",
      usage: true,
    },
  );
}
