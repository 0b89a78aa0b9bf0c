import type { Sha } from "../core/model/basics.ts";
import type { Git } from "./git.ts";
import { gitFailed, splitFields } from "./process.ts";

export interface TreeEntry {
  path: string;
  mode: string;
  blob: Sha;
}

export interface CommitNode {
  commit: Sha;
  parents: Sha[];
}

export async function hasCommit(git: Git, commit: string): Promise<boolean> {
  if (!/^[0-9a-f]{40,64}$/.test(commit)) return false;
  return (await git.attempt(["cat-file", "-t", commit])).stdout === "commit\n";
}

export async function isAncestor(git: Git, ancestor: Sha, descendant: Sha): Promise<boolean> {
  return (await git.attempt(["merge-base", "--is-ancestor", ancestor, descendant])).code === 0;
}

export async function readBranchHead(git: Git, branch: string): Promise<Sha | undefined> {
  return (await git.attempt(["rev-parse", "--verify", `refs/heads/${branch}`])).stdout.trim() || undefined;
}

export function readTreeOf(git: Git, commit: Sha): Promise<Sha> {
  return git.run(["rev-parse", "--verify", `${commit}^{tree}`]);
}

/** The commits that `head` has and none of `known` has, parents first. */
export async function listCommits(git: Git, head: Sha, known: Sha[]): Promise<CommitNode[]> {
  const output = await git.run([
    "rev-list",
    "--parents",
    "--topo-order",
    "--reverse",
    head,
    "--not",
    ...known,
  ]);
  return (output.match(/.+/g) ?? []).map((line) => {
    const [commit = "", ...parents] = line.split(" ");
    return { commit, parents };
  });
}

export async function listSubjects(git: Git, head: Sha, count: number): Promise<string[]> {
  return splitFields(
    await git.run(["log", "-z", "--no-merges", `--max-count=${count}`, "--format=%s", head, "--"]),
  );
}

export async function listFiles(git: Git, treeish: Sha): Promise<TreeEntry[]> {
  return splitFields(await git.run(["ls-tree", "-r", "-z", "--full-tree", treeish])).map((field) => {
    const tab = field.indexOf("\t");
    const [mode = "", , blob = ""] = field.slice(0, tab).split(" ");
    return { path: field.slice(tab + 1), mode, blob };
  });
}

export async function readSizes(git: Git, objects: Sha[]): Promise<Map<Sha, number>> {
  if (objects.length === 0) return new Map();
  const sizes = (await git.run(["cat-file", "--batch-check=%(objectsize)"], { input: lines(objects) })).split(
    "\n",
  );
  return new Map(objects.map((object, index) => [object, Number(sizes[index])]));
}

/** The contents of blobs or commits, read by one process. */
export async function readObjects(git: Git, objects: Sha[]): Promise<Map<Sha, string>> {
  const contents = new Map<Sha, string>();
  if (objects.length === 0) return contents;
  const unique = [...new Set(objects)];
  const exit = await git.attempt(["cat-file", "--batch=%(objectsize)"], { input: lines(unique) });
  let offset = 0;
  for (const object of unique) {
    const start = exit.bytes.indexOf("\n", offset) + 1;
    const size = Number(exit.bytes.toString("utf8", offset, start));
    if (exit.code !== 0 || Number.isNaN(size)) throw gitFailed(`cat-file ${object}`, exit);
    contents.set(object, exit.bytes.toString("utf8", start, start + size));
    offset = start + size + 1;
  }
  return contents;
}

function lines(objects: Sha[]): string {
  return `${objects.join("\n")}\n`;
}
