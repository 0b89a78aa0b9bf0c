import { existsSync } from "node:fs";
import { mkdir, rename, utimes } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import type { Sha } from "../core/model/basics.ts";
import { listBeyondNewest, removeTree } from "./files.ts";
import { type Git, ORIGIN } from "./git.ts";
import { parseSettings } from "./process.ts";
import { toHttpUrl } from "./remote.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";

interface Pin {
  /** The path of the submodule that it is in, or "". */
  parent: string;
  /** Its path from there. */
  name: string;
  commit: Sha;
}

const COMMITS_KEPT = 200;

/** A folder of git objects that has the commit: that of the user's own copy, or else one fetched for it. */
export async function findSubmoduleObjects(git: Git, pin: Pin): Promise<string | undefined> {
  const own = join(git.checkout.root, pin.parent, pin.name, ".git");
  if (existsSync(own)) {
    const args = ["rev-parse", "--path-format=absolute", "--git-path", "objects", `${pin.commit}^{tree}`];
    const { code, stdout } = await git.attempt([`--git-dir=${own}`, ...args]);
    if (code === 0) return stdout.split("\n")[0];
  }
  const store = join(git.stateDir, "submodules", pin.commit);
  if (!existsSync(store) && !git.guest) await fetchInto(git, pin, store);
  if (!existsSync(store)) return undefined;
  await utimes(store, new Date(), new Date());
  return store;
}

async function fetchInto(git: Git, pin: Pin, store: string): Promise<void> {
  const url = await readUrl(git, pin);
  if (!url) return;
  await withTemporaryFolder(git, async (gitDir) => {
    const format = pin.commit.length === 64 ? "sha256" : "sha1";
    await git.run([`--git-dir=${gitDir}`, "init", "--bare", "--template=", `--object-format=${format}`]);
    const { code } = await git.contact(
      ["fetch", "--quiet", "--no-tags", "--depth=1", "--", ORIGIN, pin.commit],
      {
        gitDir,
        url,
        // As for git's own submodules, this rules out local paths and helper programs unless the user allows them.
        env: { GIT_PROTOCOL_FROM_USER: "0" },
      },
    );
    if (code !== 0) return;
    await mkdir(dirname(store), { recursive: true });
    // It fails when another process has just fetched the same commit, which is as good.
    await rename(join(gitDir, "objects"), store).catch(() => {});
  });
  for (const old of await listBeyondNewest(dirname(store), COMMITS_KEPT)) await removeTree(old);
}

/** From the user's checkout, so that no branch decides where the loop connects. */
async function readUrl(git: Git, { parent, name }: Pin): Promise<string | undefined> {
  const { root, originUrl = "" } = git.checkout;
  const file = join(root, parent, ".gitmodules");
  const settings = parseSettings((await git.attempt(["config", "-z", "--file", file, "--list"])).stdout);
  const pathKey = settings.find(([key, value]) => key.endsWith(".path") && value === name)?.[0];
  const url = settings.find(([key]) => key === pathKey?.replace(/path$/, "url"))?.[1];
  if (!url || !/^\.\.?\//.test(url)) return url;
  if (parent) return undefined;
  const origin = toHttpUrl(originUrl);
  return origin ? new URL(url, `${origin}/`).href : posix.join(originUrl, url);
}
