import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Millis, Sha } from "../../core/model/basics.ts";
import { DAY } from "../../core/time.ts";
import type { Checkout } from "../../git/checkout.ts";
import { fetchCommits } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { gitFailed, startGit } from "../../git/process.ts";
import { pruneLeftovers } from "../../git/workspaces.ts";

/** A worker's disk: one clone for each repository, which grows by what each task fetches. */
export class Yard {
  readonly #root: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #checkedOut = new Map<string, Sha>();
  readonly #sweptAt = new Map<string, Millis>();
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(root: string, env: NodeJS.ProcessEnv) {
    this.#root = root;
    this.#env = env;
  }

  checkoutOf(repository: string, originUrl: string): Checkout {
    const root = join(this.#root, encodeURIComponent(repository), "checkout");
    return {
      root,
      gitDir: join(root, ".git"),
      worktreesDir: `${root}-worktrees`,
      originUrl,
      wronglyBare: false,
    };
  }

  /** Brings the clone's files to the default branch, where an engine's command may be. Links become plain files. */
  update(git: Git, trusted: Sha): Promise<void> {
    const { root, gitDir } = git.checkout;
    return this.inTurn(root, async () => {
      if (this.#checkedOut.get(root) === trusted) return;
      if (!existsSync(gitDir)) {
        const exit = await startGit(["init", "--quiet", root], this.#env, {});
        if (exit.code !== 0) throw gitFailed("init", exit);
      }
      await fetchCommits(git, [trusted]);
      await git
        .within({ path: root, adminDir: gitDir })
        .run(["checkout", "--quiet", "--force", "--detach", trusted], {
          settings: [["core.symlinks", "false"]],
        });
      this.#checkedOut.set(root, trusted);
    });
  }

  /** Once a day, deletes expired saves and what killed tasks left. */
  async sweep(git: Git): Promise<void> {
    const now = Date.now();
    if (now - (this.#sweptAt.get(git.checkout.root) ?? 0) < DAY) return;
    this.#sweptAt.set(git.checkout.root, now);
    await pruneLeftovers(git, now);
  }

  /** Runs `work` once all earlier work under this key is over. */
  inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.#turns.get(key) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#turns.get(key) === turn) this.#turns.delete(key);
    });
    this.#turns.set(key, turn);
    return turn;
  }
}
