import type { FileDiff } from "../core/change/diff.ts";
import type { Change } from "../core/model/basics.ts";
import { readDiff } from "../git/diff.ts";
import { hasCommit } from "../git/objects.ts";
import type { LocalLoop } from "./open-loop.ts";

/** A pull request's diff, if this machine has its commits. It fetches nothing. */
export async function readChange(
  { git }: LocalLoop,
  { mergeBase, head }: Change,
): Promise<FileDiff[] | undefined> {
  return (await hasCommit(git, head)) ? readDiff(git, mergeBase, head) : undefined;
}
