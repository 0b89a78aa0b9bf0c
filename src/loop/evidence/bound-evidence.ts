import { EVIDENCE_LIMITS as MOST } from "../../core/evidence/limits.ts";
import type { Evidence, Gallery, Shot } from "../../core/model/evidence.ts";
import type { Work } from "../../core/model/ledger.ts";

/** Redacts a text and cuts it to the limit. */
type Bound = (text: string, limit: number) => Promise<string>;

const OBJECT_ID = /^[0-9a-f]{40,64}$/;
const IMAGE_NAME = /^\d\d?-(before|after)\.png$/;

/** Rebuilds a work's evidence from its known fields alone. Evidence of another commit is none. */
export async function boundEvidence(
  { commit, evidence }: Work,
  bound: Bound,
): Promise<Pick<Work, "evidence">> {
  if (evidence?.commit !== commit) return {};
  const { checks, shots, gallery, notes } = evidence;
  const bounded: Evidence = {
    commit,
    checks: await first(MOST.checks, checks, async ({ name, state, fixed }) => ({
      name: await bound(name, MOST.text),
      state,
      fixed,
    })),
    shots: await boundShots(shots, bound),
    gallery: gallery && (await boundGallery(gallery, bound)),
    notes: await first(MOST.notes, notes, (note) => bound(note, MOST.note)),
  };
  return { evidence: bounded };
}

export function boundShots(shots: Shot[] | undefined, bound: Bound): Promise<Shot[] | undefined> {
  return first(MOST.shots, shots, async ({ route, title, preview, steps }) => ({
    route: await bound(route, MOST.text),
    title: title && (await bound(title, MOST.text)),
    preview: preview && (await bound(preview, MOST.text)),
    steps: await first(MOST.steps, steps, async ({ action, target, text }) => ({
      action: await bound(action, MOST.text),
      target: await bound(target, MOST.text),
      text: text && (await bound(text, MOST.text)),
    })),
  }));
}

async function boundGallery(gallery: Gallery, bound: Bound): Promise<Gallery | undefined> {
  const image = (name = "") => (IMAGE_NAME.test(name) ? name : undefined);
  const pictures = await first(MOST.pictures, gallery.pictures, async ({ caption, before, after }) => ({
    caption: await bound(caption, MOST.text),
    before: image(before),
    after: image(after),
  }));
  return pictures && OBJECT_ID.test(gallery.commit) ? { commit: gallery.commit, pictures } : undefined;
}

async function first<T>(most: number, items: T[] | undefined, bound: (item: T) => Promise<T>) {
  return items?.length ? Promise.all(items.slice(0, most).map(bound)) : undefined;
}
