import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { EVIDENCE_LIMITS } from "../core/evidence/limits.ts";
import type { Millis, Sha } from "../core/model/basics.ts";
import { DAY, MINUTE } from "../core/time.ts";
import { LOOP_IDENTITY } from "./commit.ts";
import { stampOf } from "./files.ts";
import { type Git, ORIGIN } from "./git.ts";
import { hasCommit, listFiles, readSizes } from "./objects.ts";
import { pushRefs, type RefUpdate } from "./push.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";

/** PNG files by name. */
export type Images = Map<string, Buffer>;

const PREFIX = "refs/ai-loop/evidence/";
const LIFE = 90 * DAY;
const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");

export function isPng(bytes: Buffer): boolean {
  return bytes.subarray(0, PNG_SIGNATURE.length).equals(PNG_SIGNATURE);
}

/** A parentless commit of the images. No ref moves. */
export async function writeGallery(git: Git, images: Images): Promise<Sha> {
  const names = [...images.keys()];
  const blobs = await withTemporaryFolder(git, async (folder) => {
    await Promise.all([...images].map(([name, bytes]) => writeFile(join(folder, name), bytes)));
    return git.run(["hash-object", "-w", "--no-filters", "--", ...names.map((name) => join(folder, name))]);
  });
  const entries = blobs.split("\n").map((blob, index) => `100644 blob ${blob}\t${names[index]}\n`);
  const tree = await git.run(["mktree"], { input: entries.join("") });
  return git.run(["commit-tree", "--no-gpg-sign", "-m", "Screenshots", tree], { env: LOOP_IDENTITY });
}

/** Those of the named files that are PNGs within the limit. Anyone may have written the commit. */
export async function readGallery(git: Git, commit: Sha, names: string[]): Promise<Images> {
  const images: Images = new Map();
  if (!(await hasCommit(git, commit))) return images;
  const files = (await listFiles(git, commit)).filter(({ path }) => names.includes(path));
  const sizes = await readSizes(
    git,
    files.map(({ blob }) => blob),
  );
  for (const { path, blob } of files) {
    if (!(Number(sizes.get(blob)) <= EVIDENCE_LIMITS.imageBytes)) continue;
    const { bytes } = await git.attempt(["cat-file", "blob", blob]);
    if (isPng(bytes)) images.set(path, bytes);
  }
  return images;
}

/** The ref keeps the commit on the remote, and its name says how old it is. */
export function galleryUpdate(commit: Sha, now: Millis): RefUpdate {
  return { ref: `${PREFIX}${Math.floor(now)}-${commit.slice(0, 8)}`, from: undefined, to: commit };
}

/** A gallery that cannot be listed or deleted is only kept for longer. */
export async function pruneGalleries(git: Git, now: Millis): Promise<void> {
  const { stdout } = await git.contact(["ls-remote", "--", ORIGIN, `${PREFIX}*`], { timeout: MINUTE });
  const old = [...stdout.matchAll(/^(\w+)\t(.+)$/gm)]
    .map(([, from, ref = ""]) => ({ ref, from, to: undefined }))
    .filter(({ ref }) => ref.startsWith(PREFIX) && now - stampOf(ref) > LIFE);
  if (old.length > 0) await pushRefs(git, old, { timeout: MINUTE });
}
