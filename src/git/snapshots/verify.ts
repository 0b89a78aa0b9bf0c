import { LoopError, messageOf } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import { listChangedFiles } from "../diff.ts";
import type { Git } from "../git.ts";
import type { Save } from "./model.ts";
import { type PrivatePart, readPrivatePart } from "./private-part.ts";

/**
 * Throws unless `save` can be written over files that are as in `present`, and those can be brought back.
 * Only what differs is read, since nothing else is written. Returns the private part.
 */
export async function verifySnapshot(git: Git, save: Save, present?: Sha): Promise<PrivatePart | undefined> {
  try {
    const [head] = save.parents;
    if (!head) throw new Error("its commit cannot be read");
    const part = await readPrivatePart(git, save);
    const differences = await Promise.all([
      listChangedFiles(git, present ?? head, save.tree, ["--no-renames"]),
      part?.staged ? listChangedFiles(git, head, part.staged.tree, ["--no-renames"]) : [],
    ]);
    const blobs = differences
      .flat()
      .flatMap(({ before, after }) => [before, after])
      .flatMap((file) => (file && file.mode !== "160000" ? file.blob : []));
    await Promise.all([
      git.run(["rev-list", "--objects", "--verify-objects", "--quiet", "--stdin"], {
        input: blobs.map((blob) => `${blob}\n`).join(""),
      }),
      git.run(["rev-list", "--objects", "--filter=tree:1", "--no-walk", "--quiet", ...save.parents]),
    ]);
    return part;
  } catch (error) {
    throw new LoopError(
      "snapshot-damaged",
      `Snapshot ${save.id} is damaged, so nothing was changed: ${messageOf(error)}`,
      { hint: `\`repo-ai workspace snapshots ${save.workspace}\` lists the others.`, cause: error },
    );
  }
}
