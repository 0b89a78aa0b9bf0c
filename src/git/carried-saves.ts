import { join } from "node:path";
import type { Sha } from "../core/model/basics.ts";
import { LOOP_IDENTITY } from "./commit.ts";
import { stampedName } from "./files.ts";
import type { Git } from "./git.ts";
import { readObjects, type TreeEntry } from "./objects.ts";
import type { Save, SaveNotes } from "./saves.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";

/** Files a save from another machine among this one's, and returns its id. */
export async function adoptSave(git: Git, workspace: string, commit: Sha): Promise<string> {
  const id = `${workspace}/${stampedName(Date.now())}`;
  await git.run(["update-ref", `refs/ai-loop/saves/${id}`, commit]);
  return id;
}

export async function dropSave(git: Git, id: string): Promise<void> {
  await git.attempt(["update-ref", "-d", `refs/ai-loop/saves/${id}`]);
}

/**
 * The files of a save as plain edits on top of `start`, without its commits. `rewrite` gives the new text
 * of each of `files`, or nothing to leave it as it is.
 */
export async function flattenSave(
  git: Git,
  { save, notes, files }: { save: Save; notes: SaveNotes & { start: Sha }; files: TreeEntry[] },
  rewrite: (text: string) => Promise<string | undefined>,
): Promise<Sha> {
  const texts = await readObjects(
    git,
    files.map(({ blob }) => blob),
  );
  const tree = await withTemporaryFolder(git, async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await git.run(["read-tree", save.tree], { env });
    for (const { path, mode, blob } of files) {
      const input = await rewrite(texts.get(blob) ?? "");
      if (input === undefined) continue;
      const rewritten = await git.run(["hash-object", "-w", "--stdin"], { input });
      await git.run(["update-index", "-z", "--index-info"], {
        env,
        input: `${mode} ${rewritten}\t${path}\0`,
      });
    }
    return git.run(["write-tree"], { env });
  });
  const parents = [notes.start, ...save.parents.slice(1)].flatMap((parent) => ["-p", parent]);
  return git.run(["commit-tree", "--no-gpg-sign", ...parents, tree], {
    env: LOOP_IDENTITY,
    input: `Save ${save.workspace}\n\n${JSON.stringify(notes)}\n`,
  });
}
