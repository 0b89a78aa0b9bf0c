import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Gallery } from "../../core/model/evidence.ts";
import { fence, oneLine } from "../../core/text.ts";
import { fetchCommits } from "../../git/fetch.ts";
import { type Images, readGallery } from "../../git/gallery.ts";
import { hasCommit } from "../../git/objects.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Attempt } from "../task/attempt.ts";
import { joinSections, section } from "../task/prompts/sections.ts";
import { filesOf } from "./vet-evidence.ts";

/** Puts the images where the reviewer can read them, and returns the part of its prompt that tells of the evidence. */
export async function showReviewer(attempt: Attempt, { scratch }: Worktree): Promise<string | undefined> {
  const { evidence, head } = attempt.task;
  if (!evidence) return undefined;
  const { commit, checks = [], gallery, notes = [] } = evidence;
  const folder = join(scratch, "evidence");
  const images = gallery && (await fetchImages(attempt, gallery));
  if (images) await writeImages(folder, images);

  const place = (name = "") => (images?.has(name) ? join(folder, name) : "none");
  const lines = [
    ...checks.map(({ name, state }) => `Check ${name}: ${state}`),
    ...(gallery?.pictures ?? []).map(
      ({ caption, before, after }) => `${caption}: before ${place(before)}, after ${place(after)}`,
    ),
    ...notes.map((note) => `Not captured: ${note}`),
  ];
  return section(
    `What the loop saw of ${commit === head ? "this commit" : `the earlier commit ${commit}`} (data)`,
    joinSections([
      fence(lines.map(oneLine).join("\n")),
      !!images?.size && "Open the images, and judge whether the change looks as the issue asks.",
    ]),
  );
}

export async function writeImages(folder: string, images: Images): Promise<void> {
  await mkdir(folder, { recursive: true });
  await Promise.all([...images].map(([name, bytes]) => writeFile(join(folder, name), bytes)));
}

async function fetchImages({ bench: { git }, signal }: Attempt, { commit, pictures }: Gallery) {
  // A review goes ahead without images that cannot be had.
  if (!(await hasCommit(git, commit))) await fetchCommits(git, [commit], { signal }).catch(() => {});
  return readGallery(git, commit, filesOf(pictures));
}
