import type { Work } from "../../core/model/ledger.ts";
import { importBundle, writeBundle } from "../../git/bundle.ts";
import type { Git } from "../../git/git.ts";
import { vetEvidence } from "./vet-evidence.ts";

/** On the agent's machine: bundles the work's images, as far as they may be seen. Returns the work to report. */
export async function packGallery(
  git: Git,
  given: Work,
  secrets: string[],
  place: () => Promise<string>,
): Promise<Work> {
  const work = await vetEvidence(git, given, given.commit, secrets);
  const gallery = work.evidence?.gallery;
  if (gallery) await writeBundle(git, await place(), gallery.commit, []);
  return work;
}

/** On the publisher's. A bundle that is missing or unfit blocks nothing: vetting notes that the images are absent. */
export async function receiveGallery(
  git: Git,
  { evidence }: Work,
  find: () => Promise<string | undefined>,
): Promise<void> {
  const commit = evidence?.gallery?.commit;
  if (!commit) return;
  await find()
    .then((bundle) => bundle && importBundle(git, bundle, commit))
    .catch(() => {});
}
