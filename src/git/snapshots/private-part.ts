// The part of a snapshot that stays on this machine, out of every agent's reach.
import { createHash } from "node:crypto";
import { constants, createReadStream, createWriteStream } from "node:fs";
import { chmod, copyFile, lstat, mkdir, open, readlink, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Sha } from "../../core/model/basics.ts";
import { ifPresent, isPlainFolder, makeWay, readText } from "../files.ts";
import type { Git } from "../git.ts";
import { hashText } from "../hash-text.ts";
import type { Worktree } from "../worktree.ts";
import { privateFolder, type Save } from "./model.ts";

/** A path in a worktree or in its scratch. */
export interface Location {
  area: "path" | "scratch";
  path: string;
}

/** A file's content is stored under its position in the list. */
type Entry = Location &
  (
    | { kind: "file"; mode: number; hash: string }
    | { kind: "link"; target: string }
    | { kind: "folder" | "absent" }
  );

export interface PrivatePart {
  entries: Entry[];
  /** The index, when it was not that of HEAD: a tree, and the conflicts in the form of `ls-files -z --unmerged`. */
  staged?: { tree: Sha; unmerged: string };
  /** Paths that were no work, whatever .gitignore says, and must not become work by a restore. */
  installed: string[];
  copied: string[];
  permanent?: boolean;
  /** They belong with the conversation. */
  request?: string;
  question?: string;
}

const MANIFEST = "manifest";

export async function writePrivatePart(
  git: Git,
  id: string,
  worktree: Worktree,
  { locations, ...rest }: Omit<PrivatePart, "entries"> & { locations: Location[] },
): Promise<void> {
  const folder = privateFolder(git, id);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const entries: Entry[] = [];
  for (const location of locations) {
    const entry = await store(worktree, location, join(folder, String(entries.length)));
    if (entry) entries.push(entry);
  }
  const text = JSON.stringify({ ...rest, entries } satisfies PrivatePart);
  await writeFile(join(folder, MANIFEST), `${hashText(text)}\n${text}\n`);
}

/** Equal for equal private parts. */
export async function readPrivateHash(git: Git, { id }: Save): Promise<string | undefined> {
  return (await readText(join(privateFolder(git, id), MANIFEST)))?.split("\n")[0];
}

/** Reads every byte, and throws at one that is not as it was stored. */
export async function readPrivatePart(git: Git, { id, notes }: Save): Promise<PrivatePart | undefined> {
  if (notes.privateId !== id) return undefined;
  const folder = privateFolder(git, id);
  const [hash, text = ""] = (await readText(join(folder, MANIFEST)))?.split("\n") ?? [];
  if (hash !== hashText(text)) throw new Error("its list of ignored files is missing or changed");
  const part = JSON.parse(text) as PrivatePart;
  for (const [index, entry] of part.entries.entries()) {
    if (entry.kind === "file" && entry.hash !== (await ifPresent(hashFile(join(folder, String(index))))))
      throw new Error(`its copy of ${entry.path} is missing or changed`);
  }
  return part;
}

/** Replaces whatever is in the way, so take a snapshot first. */
export async function unpackPrivatePart(
  git: Git,
  { id }: Save,
  { entries }: PrivatePart,
  worktree: Worktree,
): Promise<void> {
  for (const [index, entry] of entries.entries()) {
    const target = await makeWay(worktree[entry.area], entry.path);
    if (entry.kind === "folder") await mkdir(target);
    if (entry.kind === "link") await symlink(entry.target, target);
    if (entry.kind !== "file") continue;
    await copyFile(join(privateFolder(git, id), String(index)), target, constants.COPYFILE_EXCL);
    await chmod(target, entry.mode);
  }
}

/** No link is followed, since an agent may have planted it. Sockets and pipes hold nothing. */
async function store(worktree: Worktree, location: Location, copy: string): Promise<Entry | undefined> {
  const root = worktree[location.area];
  if (!(await isPlainFolder(root, join(location.path, "..")))) return undefined;
  const source = join(root, location.path);
  const stats = await ifPresent(lstat(source));
  if (!stats) return { ...location, kind: "absent" };
  if (stats.isDirectory()) return { ...location, kind: "folder" };
  if (stats.isSymbolicLink()) return { ...location, kind: "link", target: await readlink(source) };
  if (!stats.isFile()) return undefined;
  const file = await ifPresent(
    open(source, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK),
  );
  if (!file) return undefined;
  const hash = createHash("sha256");
  const reading = file.createReadStream().on("data", (chunk) => hash.update(chunk));
  await pipeline(reading, createWriteStream(copy, { mode: 0o600 }));
  return { ...location, kind: "file", mode: stats.mode & 0o777, hash: hash.digest("hex") };
}

async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}
