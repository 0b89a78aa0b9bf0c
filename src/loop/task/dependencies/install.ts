import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { copyFilesInto } from "../../../git/copy-files.ts";
import { listChangedFiles } from "../../../git/diff.ts";
import { foldersAbove } from "../../../git/files.ts";
import type { Git } from "../../../git/git.ts";
import { readTreeOf } from "../../../git/objects.ts";
import { emptySubmodules } from "../../../git/submodules.ts";
import { listUntracked } from "../../../git/untracked.ts";
import { readContents, restoreFiles } from "../../../git/working-files.ts";
import { readNotes, updateNotes, type Worktree } from "../../../git/worktree.ts";
import type { Controls, Workshop } from "../bench.ts";
import { type CommandFailure, runCommand } from "../command-failure.ts";
import { copyFromCache, fillCache, type Inputs } from "./cache.ts";
import { readRecipe } from "./recipe.ts";

interface Install extends Inputs {
  command: string;
  worktree: Worktree;
  /** The worktree has only ever held the base. */
  trusted: boolean;
}

/** Installs that will fill the cache. Worktrees made in the same tick wait for one instead of repeating it. */
const underWay = new Map<string, Promise<unknown>>();

/** Brings in `copyFiles`, and makes the dependencies match: by doing nothing, by a copy, or by an install. */
export async function installDependencies(
  workshop: Workshop,
  worktree: Worktree,
  controls: Controls,
): Promise<CommandFailure | undefined> {
  const { git, config, stateDir } = workshop;
  await copyFilesInto(git, worktree, config.copyFiles ?? []);
  if (config.installCommand === "") return undefined;
  const notes = await readNotes(worktree);
  // An untouched worktree holds its starting commit, so its files need not be read.
  const treeish = (!notes?.touched && notes?.start) || (await readContents(git, worktree)).tree;
  const [tree, recipe] = await Promise.all([
    readTreeOf(git, treeish),
    readRecipe(git, config.installCommand, treeish),
  ]);
  if (!recipe) return undefined;
  const { key, paths = [] } = notes?.installed ?? {};
  if (key === recipe.key && paths.every((path) => existsSync(join(worktree.path, path)))) return undefined;

  const install: Install = { ...recipe, tree, worktree, trusted: !notes?.touched };
  const id = `${stateDir}:${recipe.key}`;
  const other = underWay.get(id);
  if (other) await waitFor(other, controls.signal);
  const installing = copyOrInstall(workshop, install, controls);
  if (other || !install.trusted) return installing;
  underWay.set(id, installing);
  return installing.finally(() => underWay.delete(id));
}

async function copyOrInstall(workshop: Workshop, install: Install, controls: Controls) {
  const { git, stateDir } = workshop;
  const { worktree, command, key, trusted } = install;
  await recordInstalled(worktree, [], undefined);
  if (!workshop.sandbox.enabled && /\bsubmodule\b/.test(command)) await emptySubmodules(git, worktree);
  const copied = await copyFromCache(stateDir, install, worktree);
  if (copied) {
    await recordInstalled(worktree, copied, key);
    return undefined;
  }

  // In an untouched worktree, anything untracked was copied, or is left from an install that did not finish.
  const brought = ((await readNotes(worktree))?.copied ?? []).flatMap((path) => [
    ...foldersAbove(path),
    path,
  ]);
  const before = new Set(trusted ? brought : await listUntracked(git, worktree));
  const failure = await runCommand(
    workshop,
    worktree,
    { purpose: "install", command, trusted },
    controls,
  ).finally(() => setApart(git, install, before));
  if (failure) return failure;
  await recordInstalled(worktree, [], key);
  if (trusted) await fillCache(stateDir, install, worktree, await listCreated(git, worktree, before));
  return undefined;
}

/** Keeps what an install did out of the work: its new files are noted, and its edits are undone. */
async function setApart(git: Git, { worktree, tree }: Install, before: Set<string>): Promise<void> {
  await recordInstalled(worktree, await listCreated(git, worktree, before), undefined);

  const changes = await listChangedFiles(git, tree, (await readContents(git, worktree)).tree, [
    "--no-renames",
  ]);
  const edited = changes.filter((file) => file.before).map(({ path }) => path);
  await restoreFiles(git, worktree, tree, edited);
  // These are inside folders that were untracked already, such as a package that the agent added.
  const added = changes
    .filter((file) => !file.before)
    .map(({ path }) => path.replace(/(\/node_modules)\/.*/, "$1"));
  await recordInstalled(worktree, added, undefined);
}

async function listCreated(git: Git, worktree: Worktree, before: Set<string>): Promise<string[]> {
  return (await listUntracked(git, worktree)).filter((path) => !before.has(path));
}

async function recordInstalled(worktree: Worktree, added: string[], key: string | undefined): Promise<void> {
  const known = (await readNotes(worktree))?.installed?.paths ?? [];
  // An empty folder is left out, since whatever comes to lie in it is work.
  const paths = [...new Set([...known, ...added])].filter(
    (path) => !path.endsWith("/") && existsSync(join(worktree.path, path)),
  );
  await updateNotes(worktree, { installed: { paths, key } });
}

async function waitFor(other: Promise<unknown>, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await Promise.race([other.catch(() => {}), once(signal, "abort")]);
  signal.throwIfAborted();
}
