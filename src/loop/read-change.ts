import type { FileDiff } from "../core/change/diff.ts";
import type { Change } from "../core/model/basics.ts";
import type { Gallery } from "../core/model/evidence.ts";
import { readDiff } from "../git/diff.ts";
import { readGallery } from "../git/gallery.ts";
import { hasCommit } from "../git/objects.ts";
import type { LocalLoop } from "./open-loop.ts";

/** A pull request's diff, if this machine has its commits. It fetches nothing. */
export async function readChange(
  { git }: LocalLoop,
  { mergeBase, head }: Change,
): Promise<FileDiff[] | undefined> {
  return (await hasCommit(git, head)) ? readDiff(git, mergeBase, head) : undefined;
}

/** One of its screenshots, likewise. */
export async function readScreenshot(
  { git }: LocalLoop,
  { commit }: Gallery,
  file: string,
): Promise<Buffer | undefined> {
  return (await readGallery(git, commit, [file])).get(file);
}
