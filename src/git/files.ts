import { randomUUID } from "node:crypto";
import { lstat, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

/** Turns "it is not there" into undefined, and lets every other failure through. */
export async function ifPresent<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}

export async function readText(path: string): Promise<string | undefined> {
  return (await ifPresent(readFile(path, "utf8")))?.trim();
}

export async function listFolder(path: string): Promise<string[]> {
  return (await ifPresent(readdir(path))) ?? [];
}

/** For the loop's own disposable state, where a damaged file is as good as none. */
export function parseState<T>(text: string | undefined): T | undefined {
  try {
    return text ? (JSON.parse(text) as T) : undefined;
  } catch {
    return undefined;
  }
}

export async function writeAtomically(path: string, text: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, text, { mode: 0o600 });
  await rename(draft, path);
}

export async function removeTree(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 2 });
  await remove().catch(async () => {
    // Go, for one, makes the folders of its module cache read-only.
    const { execa } = await import("execa");
    await execa("chmod", ["-R", "u+rwX", path], { reject: false });
    await remove();
  });
}

/** The folders that a relative path lies in, outermost first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === "." ? [] : [...foldersAbove(parent), parent];
}

/** Whether `path` is a folder below `root` that is reached through no link. An agent can plant those. */
export async function isPlainFolder(root: string, path: string): Promise<boolean> {
  for (const folder of [...foldersAbove(path), path]) {
    if (!(await ifPresent(lstat(join(root, folder))))?.isDirectory()) return false;
  }
  return true;
}

/** Deletes what is at `path` below `root`, and makes real folders of all above it. Returns the whole path. */
export async function makeWay(root: string, path: string): Promise<string> {
  for (const folder of foldersAbove(path).map((above) => join(root, above))) {
    if ((await ifPresent(lstat(folder)))?.isDirectory()) continue;
    await rm(folder, { force: true });
    await mkdir(folder);
  }
  await removeTree(join(root, path));
  return join(root, path);
}

/** A name that is unique, sorts by age, and says how old it is. */
export function stampedName(now: number): string {
  return `${now}-${randomUUID().slice(0, 8)}`;
}

/** NaN, which is neither old nor new, for a name without a stamp. */
export function stampOf(name: string): number {
  return Number(/(\d+)-[0-9a-f]{8}$/.exec(name)?.[1]);
}

/** The paths in a folder, except for the `count` that were modified last. */
export async function listBeyondNewest(folder: string, count: number): Promise<string[]> {
  const names = await listFolder(folder);
  if (names.length <= count) return [];
  const entries = await Promise.all(
    names.map(async (name) => {
      const path = join(folder, name);
      return { path, modified: (await ifPresent(stat(path)))?.mtimeMs ?? 0 };
    }),
  );
  return entries
    .toSorted((a, b) => b.modified - a.modified)
    .slice(count)
    .map(({ path }) => path);
}
