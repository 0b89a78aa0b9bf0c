import type { Sha } from "../../core/model/basics.ts";
import type { Evidence, Picture } from "../../core/model/evidence.ts";
import type { Work } from "../../core/model/ledger.ts";
import { readGallery, writeGallery } from "../../git/gallery.ts";
import type { Git } from "../../git/git.ts";

/**
 * The bounded work as it is published, as `commit`. Its gallery is written anew from the fit images alone,
 * so no other file, message or history can leave with it.
 */
export async function vetEvidence(git: Git, work: Work, commit: Sha, secrets: string[]): Promise<Work> {
  if (!work.evidence) return { ...work, commit };
  return { ...work, commit, evidence: await vetGallery(git, { ...work.evidence, commit }, secrets) };
}

async function vetGallery(git: Git, evidence: Evidence, secrets: string[]): Promise<Evidence> {
  const { gallery } = evidence;
  if (!gallery) return evidence;
  const names = filesOf(gallery.pictures);
  const images = await readGallery(git, gallery.commit, names);
  const leaks = [...images.values()].some((bytes) => secrets.some((one) => one && bytes.includes(one)));
  if (leaks) return withoutGallery(evidence, "an image file held a secret");
  if (names.length === 0 || images.size !== names.length)
    return withoutGallery(evidence, "the images did not arrive as PNG files within the limit");
  return { ...evidence, gallery: { ...gallery, commit: await writeGallery(git, images) } };
}

export function withoutGallery(evidence: Evidence, why: string): Evidence {
  return { ...evidence, gallery: undefined, notes: [...(evidence.notes ?? []), why] };
}

export function filesOf(pictures: Picture[]): string[] {
  return pictures.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
}
