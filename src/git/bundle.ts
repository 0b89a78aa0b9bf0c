import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { Sha } from "../core/model/basics.ts";
import { MINUTE } from "../core/time.ts";
import { listFolder } from "./files.ts";
import type { Git } from "./git.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";

/** A bundle names its commits by ref. Ours have this one. */
const REF = "refs/ai-loop/bundle";

/** Writes `commit`, without the history of `published`. Its ref is in a git folder of its own, so calls may overlap. */
export async function writeBundle(git: Git, file: string, commit: Sha, published: Sha[]): Promise<void> {
  await withTemporaryFolder(git, async (gitDir) => {
    await mkdir(dirname(join(gitDir, REF)), { recursive: true });
    await writeFile(join(gitDir, REF), `${commit}\n`);
    await writeFile(join(gitDir, "HEAD"), `ref: ${REF}\n`);
    await git.run([`--git-dir=${gitDir}`, "bundle", "create", "--quiet", file, REF, "--not", ...published], {
      env: {
        GIT_OBJECT_DIRECTORY: join(git.checkout.gitDir, "objects"),
        GIT_SHALLOW_FILE: join(git.checkout.gitDir, "shallow"),
      },
    });
  });
}

/**
 * Takes in a bundle that anyone may have written, and returns its one commit. It is unpacked aside and
 * checked there, since git before 2.46 ignores `fetch.fsckObjects` for bundles. Only objects that the
 * commit reaches enter the repository, and no ref moves.
 */
export async function importBundle(git: Git, file: string, expected?: Sha): Promise<Sha> {
  return withTemporaryFolder(git, async (quarantine) => {
    const objects = join(git.checkout.gitDir, "objects");
    const check = async (args: string[], input?: string) => {
      const env = { GIT_OBJECT_DIRECTORY: quarantine, GIT_ALTERNATE_OBJECT_DIRECTORIES: objects };
      const { code, stdout, stderr } = await git.attempt(args, { env, input, timeout: 2 * MINUTE });
      if (code !== 0) throw badBundle(stderr);
      return stdout.trim();
    };
    await mkdir(join(quarantine, "pack"));

    const [commit = "", ...rest] = (await check(["bundle", "unbundle", file])).split(" ");
    if (rest.join() !== REF || commit !== (expected ?? commit))
      throw badBundle("it does not hold exactly the expected commit");
    const packs = (await listFolder(join(quarantine, "pack"))).filter((name) => name.endsWith(".pack"));
    for (const pack of packs)
      await check(["index-pack", "--strict", "-o", join(quarantine, "idx"), join(quarantine, "pack", pack)]);
    if ((await check(["cat-file", "-t", commit])) !== "commit") throw badBundle("it names no commit");
    await check(
      ["pack-objects", "--quiet", "--revs", "--local", join(objects, "pack", "pack")],
      `${commit}\n`,
    );
    return commit;
  });
}

function badBundle(why: string): LoopError {
  return new LoopError("bad-bundle", `The git bundle was refused: ${why}`, {
    hint: "Read the log of the job that made it.",
  });
}
