import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { findCheckout } from "../../src/git/checkout.ts";
import { LOOP_IDENTITY } from "../../src/git/commit.ts";
import { openGit } from "../../src/git/git.ts";
import { openWorktree } from "../../src/git/open-worktree.ts";
import { restoreSnapshot } from "../../src/git/snapshots/restore.ts";
import { takeSnapshot } from "../../src/git/snapshots/take.ts";
import { multiplyWorkspace } from "../../src/loop/workspaces/multiply.ts";
import { writeFiles } from "../../test/world/agents.ts";
import { renderRatio, renderSample, sample, seededRandom, time } from "../measure.ts";

const EDITS = 20;
const FORKS = 3;
const pathOf = (index) => `packages/${index % 50}/src/${((index / 50) % 20) | 0}/${index}.js`;

/** Input for `git fast-import`, which makes the commit without writing its files. */
function renderHistory(count, random) {
  const files = Array.from({ length: count }, (_, index) => {
    const text = `export const value = ${random.below(1e9)};\n`.repeat(1 + random.below(60));
    return `M 100644 inline ${pathOf(index)}\ndata ${text.length}\n${text}\n`;
  });
  return `commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 0\n${files.join("")}`;
}

/** Each floor is the fewest git commands that do the same to the tracked and untracked files, and verify nothing. */
export async function snapshots(report, { full, seed, files = 50_000 }) {
  report.heading(`snapshots of a repository of ${files} files, ${EDITS} of them edited`);
  const home = realpathSync(mkdtempSync(join(tmpdir(), "repo-ai-bench-")));
  const root = join(home, "project");
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1", ...LOOP_IDENTITY };
  const run = async (cwd, args, input?) =>
    (await execa("git", args, { cwd, env, extendEnv: false, input })).stdout;
  const random = seededRandom(seed);
  const compare = (what, ours, floor, target) => {
    const ratio = ours.median / floor.median;
    const figure = `${renderSample(ours)}; ${renderRatio(ratio)} git's own ${renderSample(floor)}`;
    report.check(what, figure, `at most ${target}×`, ratio <= target);
  };
  try {
    mkdirSync(root);
    await run(root, ["init", "--initial-branch=main"]);
    await run(root, ["fast-import", "--quiet"], renderHistory(files, random));
    const head = await run(root, ["rev-parse", "main"]);
    const git = openGit({ checkout: await findCheckout(root, env), env, token: async () => "" });
    const worktree = await openWorktree(git, "ours", head);
    const plain = join(home, "plain");
    await run(root, ["worktree", "add", "--detach", plain, head]);
    const afterEdits = (folder, work) =>
      sample(full ? 11 : 5, () => {
        const edit = (_, index) => [pathOf(index), `// ${random.below(1e9)}\n`];
        writeFiles(folder, Object.fromEntries(Array.from({ length: EDITS }, edit)));
        return time(work);
      });
    const commitAll = async () => {
      await run(plain, ["add", "--all"]);
      const commit = await run(plain, [
        "commit-tree",
        "-p",
        head,
        "-m",
        "Save",
        await run(plain, ["write-tree"]),
      ]);
      await run(plain, ["update-ref", "refs/floor", commit]);
      return commit;
    };
    const take = () => takeSnapshot(git, worktree, "manual");
    compare("snapshot", await afterEdits(worktree.path, take), await afterEdits(plain, commitAll), 2);

    const [save, commit] = [await take(), await commitAll()];
    const resetPlain = async () => {
      await commitAll();
      await run(plain, ["read-tree", "--reset", "-u", commit]);
      await run(plain, ["read-tree", "--reset", head]);
    };
    const restores = await afterEdits(worktree.path, () => restoreSnapshot(git, save));
    compare("restore, with the snapshot that undoes it", restores, await afterEdits(plain, resetPlain), 2);

    const workshop = { git, config: {}, stateDir: git.stateDir };
    const forking = (prefix, make) =>
      sample(full ? 3 : 1, (round) =>
        time(() => make(Array.from({ length: FORKS }, (_, at) => `${prefix}-${round}-${at}`))),
      );
    const forks = await forking("fork", async (names) => {
      const made = await multiplyWorkspace(workshop, { save, names, baseHead: head }, {});
      const failed = made.find(({ state }) => state === "failed");
      if (failed) throw new Error(failed.detail);
    });
    const added = await forking("added", async (names) => {
      for (const name of names) await run(root, ["worktree", "add", "--detach", join(home, name), commit]);
    });
    compare(`fork into ${FORKS}`, forks, added, 1.5);
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
