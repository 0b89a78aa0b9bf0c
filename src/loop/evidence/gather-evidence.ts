import { messageOf } from "../../core/errors.ts";
import { EVIDENCE_LIMITS } from "../../core/evidence/limits.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { CheckRecord, Evidence, Shot } from "../../core/model/evidence.ts";
import { cut } from "../../core/text.ts";
import { writeGallery } from "../../git/gallery.ts";
import type { Attempt } from "../task/attempt.ts";
import type { Prepared } from "../task/prepare.ts";
import { findOwnBase } from "../task/run-check.ts";
import { boundShots } from "./bound-evidence.ts";
import { Album, capture, findTouchedPreviews } from "./capture.ts";

interface Committed {
  commit: Sha;
  checks: CheckRecord[] | undefined;
  answer: { summary: string; shots?: Shot[] };
}

/** Undefined when there is nothing to show. The work is committed by now, so no failure here may lose it. */
export async function gatherEvidence(
  attempt: Attempt,
  prepared: Prepared,
  { commit, checks, answer }: Committed,
): Promise<Evidence | undefined> {
  const { bench, task } = attempt;
  const checked = checks?.length ? { commit, checks } : undefined;
  if (!bench.config.previews?.length || task.step?.expect === "failing-test") return checked;

  const album = new Album();
  const evidence: Evidence = { commit, checks };
  try {
    const sides = { before: await findOwnBase(attempt, prepared), after: commit };
    const previews = await findTouchedPreviews(bench, sides);
    if (previews.length === 0) return checked;
    const declared = answer.shots?.length ? answer.shots : (task.evidence?.shots ?? []);
    if (declared.length > EVIDENCE_LIMITS.shots)
      album.note(`the shots after the first ${EVIDENCE_LIMITS.shots}`);
    // Redacted first: no scan would find a secret once it has been typed into a page.
    evidence.shots = await boundShots(declared, async (text, limit) =>
      cut(await attempt.redact(text), limit),
    );
    await capture(bench, { sides, previews, shots: evidence.shots ?? [], album }, attempt);
    const { images, pictures } = album;
    if (images.size > 0) evidence.gallery = { commit: await writeGallery(bench.git, images), pictures };
  } catch (error) {
    album.note(attempt.signal.aborted ? "the task was stopped first" : messageOf(error));
  }
  return { ...evidence, notes: album.notes };
}
