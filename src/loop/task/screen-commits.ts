import { capList } from "../../core/change/paths.ts";
import type { Sha } from "../../core/model/basics.ts";
import { listCopiedFiles } from "../../git/copy-files.ts";
import { listNewFiles, type NewFile } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { isLfsPointer, listKnownBlobs } from "../../git/lfs.ts";
import { listCommits, readObjects, readSizes } from "../../git/objects.ts";
import { type FoundSecret, findSecrets, redact } from "./secrets.ts";

export interface Refusal {
  reason: "secret-found" | "unpublishable";
  detail: string;
}

const MEGABYTE = 1024 * 1024;
export const PUBLISH_LIMITS = { fileBytes: 10 * MEGABYTE, totalBytes: 100 * MEGABYTE, commits: 250 };

/** Looks at every commit that pushing `head` would add to `published`, not only at the last. */
export async function screenCommits(
  git: Git,
  head: Sha,
  published: Sha[],
  secrets: string[],
): Promise<Refusal | undefined> {
  const commits = await listCommits(git, head, published);
  if (commits.length > PUBLISH_LIMITS.commits) {
    return refuse(
      "unpublishable",
      [`${commits.length} commits, of ${PUBLISH_LIMITS.commits} allowed`],
      secrets,
    );
  }
  const files: NewFile[] = [];
  for (const { commit, parents } of commits) files.push(...(await listNewFiles(git, commit, parents)));

  const unfit = await findUnfitFiles(git, files);
  if (unfit.length > 0) return refuse("unpublishable", unfit, secrets);
  const ids = commits.map(({ commit }) => commit);
  const texts = await readObjects(git, [...files.flatMap(newContent).map(({ blob }) => blob), ...ids]);
  const dangling = await findDanglingPointers(git, files, texts, published);
  if (dangling.length > 0) return refuse("unpublishable", dangling, secrets);
  const leaks = [
    ...(await findInFiles(git, files, texts, secrets)),
    ...(await findInCommits(ids, texts, secrets)),
  ];
  return leaks.length > 0 ? refuse("secret-found", leaks, secrets) : undefined;
}

async function refuse(reason: Refusal["reason"], problems: string[], secrets: string[]): Promise<Refusal> {
  const lines = capList([...new Set(problems)], 10).map((problem) => `- ${problem}`);
  // A path can hold a secret too.
  return { reason, detail: await redact(lines.join("\n"), secrets) };
}

async function findUnfitFiles(git: Git, files: NewFile[]): Promise<string[]> {
  const nested = files.filter(({ after }) => after?.mode === "160000");
  if (nested.length > 0) return nested.map(({ path }) => `${path} is a nested repository or a submodule`);

  const copied = await listCopiedFiles(git);
  const brought = files.filter(({ path, before }) => !before && copied.has(path));
  if (brought.length > 0)
    return brought.map(({ path }) => `${path} is one of "copyFiles", which are never published`);

  const written = files.flatMap(newContent);
  const sizes = await readSizes(
    git,
    written.map(({ blob }) => blob),
  );
  const over = (bytes: number, limit: number) =>
    `${(bytes / MEGABYTE).toFixed(1)} MB, over the limit of ${limit / MEGABYTE} MB`;
  const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  return [
    ...written.flatMap(({ path, blob }) => {
      const size = sizes.get(blob) ?? 0;
      return size > PUBLISH_LIMITS.fileBytes ? [`${path} is ${over(size, PUBLISH_LIMITS.fileBytes)}`] : [];
    }),
    ...(total > PUBLISH_LIMITS.totalBytes
      ? [`the files add up to ${over(total, PUBLISH_LIMITS.totalBytes)}`]
      : []),
  ];
}

async function findDanglingPointers(git: Git, files: NewFile[], texts: Map<Sha, string>, published: Sha[]) {
  const pointers = files.flatMap(newContent).filter(({ blob }) => isLfsPointer(texts.get(blob) ?? ""));
  const known = await listKnownBlobs(git, pointers.length > 0 ? published : []);
  return pointers
    .filter(({ blob }) => !known.has(blob))
    .map(({ path }) => `${path} is a new Git LFS file, and the loop does not upload to Git LFS`);
}

/** A secret that the file had before is public already, or is found in the commit that added it. */
async function findInFiles(
  git: Git,
  files: NewFile[],
  texts: Map<Sha, string>,
  secrets: string[],
): Promise<string[]> {
  const leaks: string[] = [];
  const newPaths = files.filter(({ path, before }) => before?.path !== path).map(({ path }) => path);
  const names = newPaths.join("\n");
  for (const secret of await findSecrets(names, secrets)) {
    leaks.push(`the path ${newPaths[lineOf(names, secret) - 1]} holds a secret (${secret.kind})`);
  }

  for (const { path, blob, formerBlobs } of files.flatMap(newContent)) {
    const text = texts.get(blob) ?? "";
    const found = await findSecrets(text, secrets);
    const former = found.length > 0 ? [...(await readObjects(git, formerBlobs)).values()] : [];
    const added = found.filter(
      ({ start, end }) => !former.some((old) => old.includes(text.slice(start, end))),
    );
    leaks.push(
      ...added
        .slice(0, 10)
        .map((secret) => `${path}:${lineOf(text, secret)} holds a secret (${secret.kind})`),
    );
  }
  return leaks;
}

async function findInCommits(commits: Sha[], texts: Map<Sha, string>, secrets: string[]): Promise<string[]> {
  const leaks: string[] = [];
  for (const commit of commits) {
    const [secret] = await findSecrets(texts.get(commit) ?? "", secrets);
    if (secret) leaks.push(`the message of commit ${commit.slice(0, 7)} holds a secret (${secret.kind})`);
  }
  return leaks;
}

/** Nothing for a file that was only renamed, or only changed its mode. */
function newContent({
  path,
  after,
  formerBlobs,
}: NewFile): { path: string; blob: Sha; formerBlobs: Sha[] }[] {
  return after && !formerBlobs.includes(after.blob) ? [{ path, blob: after.blob, formerBlobs }] : [];
}

function lineOf(text: string, { start }: FoundSecret): number {
  return text.slice(0, start).split("\n").length;
}
