import { existsSync } from "node:fs";
import { lstat, mkdir, readdir, rename, utimes, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Sha } from "../../../core/model/basics.ts";
import {
  foldersAbove,
  ifPresent,
  listBeyondNewest,
  parseState,
  readText,
  removeTree,
  stampedName,
} from "../../../git/files.ts";
import type { Worktree } from "../../../git/worktree.ts";
import { copy } from "./copy.ts";
import { orderSpare, takeSpare } from "./spare.ts";

/** What an install's result depends on. */
export interface Inputs {
  key: string;
  tree: Sha;
}

/** Describes an entry, whose folder `files` holds each path under its position in the list. */
interface Manifest {
  /** One that ends in a slash is an empty folder. */
  paths: string[];
  keepsSpare: boolean;
}

const ENTRIES_KEPT = 3;
/** An install with fewer files is copied in no time. */
const FEWEST_FILES_FOR_SPARE = 1000;

/** An install that put these in its home folder is not complete without them. */
const NEEDED_AT_HOME = [
  ...["ms-playwright", "Cypress", "puppeteer", "pypoetry"].flatMap((name) => [
    `.cache/${name}`,
    `Library/Caches/${name}`,
  ]),
  ...[".local/lib", ".local/share/virtualenvs", ".yarn/berry", ".cargo/registry", ".m2/repository", "go/pkg"],
];

/** Puts a cached install into the worktree. Returns the paths that it made, or undefined for a miss. */
export async function copyFromCache(
  stateDir: string,
  inputs: Inputs,
  worktree: Worktree,
): Promise<string[] | undefined> {
  for (const name of [inputs.key, exactName(inputs)]) {
    const entry = join(stateDir, "dependencies", name);
    const manifest = parseState<Manifest>(await readText(join(entry, "manifest.json")));
    if (!manifest || !(await liesWithin(worktree, manifest.paths))) continue;
    await ifPresent(utimes(entry, new Date(), new Date()));
    if (!(await unpack(stateDir, entry, manifest, worktree))) continue;
    if (manifest.keepsSpare) await orderSpare(entry, join(entry, "files"));
    return manifest.paths;
  }
  return undefined;
}

async function unpack(stateDir: string, entry: string, { paths }: Manifest, worktree: Worktree) {
  const spare = draftPath(stateDir);
  await mkdir(dirname(spare), { recursive: true });
  const hasSpare = await takeSpare(entry, spare);
  try {
    for (const [index, path] of paths.entries()) {
      const target = join(worktree.path, path);
      await mkdir(folderOf(target), { recursive: true });
      if (path.endsWith("/")) continue;
      await removeTree(target);
      if (hasSpare && (await move(join(spare, String(index)), target))) continue;
      if (await copy(join(entry, "files", String(index)), target)) continue;
      const made = paths.slice(0, index + 1).filter((other) => !other.endsWith("/"));
      await Promise.all(made.map((other) => removeTree(join(worktree.path, other))));
      return false;
    }
    return true;
  } finally {
    await removeTree(spare);
  }
}

/** False when the two are on different file systems. */
function move(from: string, to: string): Promise<boolean> {
  return rename(from, to).then(
    () => true,
    () => false,
  );
}

/** Only for an install of an untouched base, before anything else has run in its worktree. */
export async function fillCache(
  stateDir: string,
  inputs: Inputs,
  worktree: Worktree,
  paths: string[],
): Promise<void> {
  if (!isPortable(worktree, paths)) return;
  // Anything else that an install makes, such as a build, may depend on any file.
  const name = paths.every((path) => basename(path) === "node_modules") ? inputs.key : exactName(inputs);
  const folder = join(stateDir, "dependencies");
  const [draft, entry] = [draftPath(stateDir), join(folder, name)];
  const files = join(draft, "files");
  await Promise.all([folder, files].map((path) => mkdir(path, { recursive: true })));
  let isWhole = true;
  for (const [index, path] of paths.entries()) {
    isWhole &&= path.endsWith("/") || (await copy(join(worktree.path, path), join(files, String(index))));
  }
  const manifest: Manifest = { paths, keepsSpare: await holdsAtLeast(files, FEWEST_FILES_FOR_SPARE) };
  await writeFile(join(draft, "manifest.json"), JSON.stringify(manifest));
  // The move fails when another process has just filled the same entry, which is as good.
  if (isWhole && (await move(draft, entry)) && manifest.keepsSpare)
    await orderSpare(entry, join(entry, "files"));
  await removeTree(draft);

  for (const old of await listBeyondNewest(folder, ENTRIES_KEPT)) {
    // Moved first, so that a copy in progress fails instead of coming out incomplete.
    const doomed = draftPath(stateDir);
    await ifPresent(rename(old, doomed));
    await removeTree(doomed);
  }
}

function exactName({ key, tree }: Inputs): string {
  return `${key}-${tree}`;
}

function draftPath(stateDir: string): string {
  return join(stateDir, "tmp", stampedName(Date.now()));
}

/** A Python environment names its own folder, so a copy would run the first worktree's code. */
function isPortable({ path: root, scratch }: Worktree, paths: string[]): boolean {
  const anchors = [
    ...paths.map((path) => join(root, path, "pyvenv.cfg")),
    ...NEEDED_AT_HOME.map((path) => join(scratch, "home", path)),
  ];
  return paths.length > 0 && !anchors.some(existsSync);
}

/** An agent can replace a folder with a link, to have the loop write somewhere else. */
async function liesWithin(worktree: Worktree, paths: string[]): Promise<boolean> {
  const folders = new Set(paths.map(folderOf).flatMap((folder) => [...foldersAbove(folder), folder]));
  const found = await Promise.all(
    [...folders].map((folder) => ifPresent(lstat(join(worktree.path, folder)))),
  );
  return found.every((stats) => stats?.isDirectory() ?? true);
}

/** The folder that has to exist for one of a manifest's paths. */
function folderOf(path: string): string {
  return path.endsWith("/") ? path.slice(0, -1) : dirname(path);
}

async function holdsAtLeast(root: string, count: number): Promise<boolean> {
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (++seen >= count) return true;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
    }
  }
  return false;
}
