import { randomUUID } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { Millis, Sha } from "../core/model/basics.ts";
import { HOUR, MINUTE } from "../core/time.ts";
import { LOOP_IDENTITY } from "./commit.ts";
import { fetchCommits } from "./fetch.ts";
import { listFolder, parseState, readText, removeTree, writeAtomically } from "./files.ts";
import { galleryUpdate, pruneGalleries } from "./gallery.ts";
import type { Git } from "./git.ts";
import { isAncestor } from "./objects.ts";
import { pushRefs, type RefUpdate } from "./push.ts";

export const LEDGER_REF = "refs/ai-loop/ledger";
const LEDGER_FILE = "ledger.json";

export interface StoredLedger {
  commit: Sha;
  text: string;
}

export interface LedgerPush {
  /** The ledger commit that this one replaces; undefined when there is none yet. */
  expected: Sha | undefined;
  text: string;
  /** Published with the ledger or not at all. `from` is undefined for a new branch. */
  branch?: { name: string; commit: Sha; from: Sha | undefined };
  /** The branch's screenshots, which go with it. */
  gallery?: { commit: Sha; now: Millis };
}

export type LedgerPushOutcome =
  | { state: "landed"; commit: Sha }
  | { state: "lost" }
  | { state: "branch-moved" }
  | { state: "refused"; ref: "ledger" | "branch"; detail: string }
  /** It may have landed: read the ledger again. */
  | { state: "unsure"; detail: string };

/** Undefined only when the remote really has no ledger. A failed read throws. */
export async function fetchLedger(git: Git): Promise<StoredLedger | undefined> {
  const env = await openObjectStore(git);
  const fetched = await fetchCommits(git, [LEDGER_REF], {
    env,
    timeout: MINUTE,
    // A ledger has no history to have in common, so negotiating would only cost round trips.
    settings: [["fetch.negotiationAlgorithm", "noop"]],
  });
  const commit = fetched?.[0];
  if (!commit) {
    await rm(lastSeenPath(git), { force: true });
    return undefined;
  }
  const last = await readLastLedger(git);
  if (last?.commit === commit) return last;

  const { code, stdout } = await git.attempt(["cat-file", "blob", `${commit}:${LEDGER_FILE}`], { env });
  if (code !== 0) {
    throw new LoopError("ledger-unreadable", `${LEDGER_REF} on origin holds no ${LEDGER_FILE}.`, {
      hint: `If no other tool uses that ref, delete it: \`git push origin :${LEDGER_REF}\`.`,
    });
  }
  return remember(git, { commit, text: stdout });
}

/** The last ledger that this checkout fetched or pushed. No network is involved. */
export async function readLastLedger(git: Git): Promise<StoredLedger | undefined> {
  return parseState<StoredLedger>(await readText(lastSeenPath(git)));
}

export async function pushLedger(
  git: Git,
  { expected, text, branch, gallery }: LedgerPush,
): Promise<LedgerPushOutcome> {
  // A lease permits any update, so it is up to this check that work branches only move forward.
  if (branch?.from && !(await isAncestor(git, branch.from, branch.commit))) {
    return {
      state: "refused",
      ref: "branch",
      detail: `${branch.commit} does not descend from ${branch.from}.`,
    };
  }
  const env = await openObjectStore(git);
  const commit = await writeLedgerCommit(git, text, env);
  const updates: RefUpdate[] = [{ ref: LEDGER_REF, from: expected, to: commit }];
  if (branch) updates.push({ ref: `refs/heads/${branch.name}`, from: branch.from, to: branch.commit });
  if (gallery) updates.push(galleryUpdate(gallery.commit, gallery.now));

  const outcome = await pushRefs(git, updates, { env, timeout: branch ? undefined : MINUTE });
  switch (outcome.state) {
    case "landed":
      await remember(git, { commit, text });
      if (gallery) await pruneGalleries(git, gallery.now).catch(() => {});
      return { state: "landed", commit };
    case "stale":
      return { state: outcome.ref === LEDGER_REF ? "lost" : "branch-moved" };
    case "refused": {
      // A remote that turns both down does not say why. Pushing the ledger alone will tell.
      const ref = outcome.refs.every((name) => name === LEDGER_REF) ? "ledger" : "branch";
      return { state: "refused", ref, detail: outcome.detail };
    }
    case "unsure":
      return outcome;
  }
}

async function writeLedgerCommit(git: Git, text: string, env: Record<string, string>): Promise<Sha> {
  const blob = await git.run(["hash-object", "-w", "--stdin"], { env, input: text });
  const tree = await git.run(["mktree"], { env, input: `100644 blob ${blob}\t${LEDGER_FILE}\n` });
  // Pushing the commit that a ref already has succeeds under any lease, so no two may be alike.
  const input = `Ledger ${randomUUID()}\n`;
  return git.run(["commit-tree", "--no-gpg-sign", tree], { env: { ...env, ...LOOP_IDENTITY }, input });
}

/**
 * Every swap orphans the ledger before it. So ledgers stay out of the user's object store, in one
 * folder for each hour, and old folders are simply deleted.
 */
async function openObjectStore(git: Git): Promise<Record<string, string>> {
  const stores = join(git.stateDir, "ledger-objects");
  const hour = Math.floor(Date.now() / HOUR);
  const current = join(stores, String(hour));
  if (await mkdir(current, { recursive: true })) {
    const old = (await listFolder(stores)).filter((name) => Math.abs(hour - Number(name)) > 1);
    await Promise.all(old.map((name) => removeTree(join(stores, name))));
  }
  // Quoted, because a colon in the path would otherwise separate two folders.
  const shared = JSON.stringify(join(git.checkout.gitDir, "objects"));
  return { GIT_OBJECT_DIRECTORY: current, GIT_ALTERNATE_OBJECT_DIRECTORIES: shared };
}

async function remember(git: Git, ledger: StoredLedger): Promise<StoredLedger> {
  await writeAtomically(lastSeenPath(git), JSON.stringify(ledger));
  return ledger;
}

function lastSeenPath(git: Git): string {
  return join(git.stateDir, "last-ledger.json");
}
