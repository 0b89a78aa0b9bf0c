import { randomUUID } from "node:crypto";
import { copyFile, mkdir, rename, rm, symlink } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import type { Sha } from "../core/model/basics.ts";
import { fetchBase } from "./fetch.ts";
import { ifPresent } from "./files.ts";
import type { Git } from "./git.ts";
import { gitFailed, splitFields, startGit } from "./process.ts";

const LINK = "120000";

/** Makes an empty clone, or finishes one that was cut short. It contacts nobody. */
export async function prepareClone(root: string, url: string, env: NodeJS.ProcessEnv): Promise<void> {
  await mkdir(root, { recursive: true, mode: 0o700 });
  const run = async (...args: string[]) => {
    const exit = await startGit(args, env, { cwd: root });
    if (exit.code !== 0) throw gitFailed(args[0], exit);
  };
  await run("init", "--quiet");
  await run("config", "remote.origin.url", url);
}

/** Makes `folder` hold the default branch's files as they are now. Never give it a person's working folder. */
export async function mirrorDefaultBranch(git: Git, folder: string, signal?: AbortSignal): Promise<Sha> {
  const head = await fetchBase(git, "HEAD", [], signal);
  const isClone = folder === git.checkout.root;
  const index = isClone ? join(git.checkout.gitDir, "index") : `${folder}.index`;
  // A copy, so that a kill leaves no lock in the next run's way.
  const draft = `${index}.${randomUUID()}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await ifPresent(copyFile(index, draft));
    await git
      .within({ path: folder, adminDir: git.checkout.gitDir })
      .run(["read-tree", "--reset", "-u", head], {
        env: { GIT_INDEX_FILE: draft, GIT_LFS_SKIP_SMUDGE: "1" },
        settings: [["core.symlinks", "false"]],
      });
    await rename(draft, index);
  } finally {
    await rm(draft, { force: true });
  }
  await linkInside(git, folder, head);
  if (isClone) await git.attempt(["update-ref", "--no-deref", "HEAD", head]);
  return head;
}

/**
 * The loop reads these files outside the sandbox, so a link such as `CLAUDE.md` must not lead to the host's.
 * Git wrote each link as a plain file. Only one that names a file or folder of the same commit becomes a link.
 */
async function linkInside(git: Git, folder: string, head: Sha): Promise<void> {
  const entries = splitFields(await git.run(["ls-tree", "-r", "-t", "-z", head])).map((line) => {
    const tab = line.indexOf("\t");
    const [mode, , id = ""] = line.slice(0, tab).split(" ");
    return { isLink: mode === LINK, id, path: line.slice(tab + 1) };
  });
  const plain = new Set(entries.filter(({ isLink }) => !isLink).map(({ path }) => path));
  // Where case is ignored, a link can take the place of a folder that other paths pass through.
  const fold = (path: string) => path.normalize("NFC").toLowerCase();
  const taken = new Set([...plain].map(fold));
  for (const { id, path } of entries.filter(({ isLink, path }) => isLink && !taken.has(fold(path)))) {
    const named = await git.run(["cat-file", "blob", id]);
    const target = posix.join(dirname(path), named, ".");
    if (posix.isAbsolute(named) || !plain.has(target)) continue;
    await rm(join(folder, path), { force: true });
    await symlink(posix.relative(join(folder, dirname(path)), join(folder, target)), join(folder, path));
  }
}
