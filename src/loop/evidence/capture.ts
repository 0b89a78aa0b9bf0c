import { pathsOf } from "../../core/change/diff.ts";
import { EVIDENCE_LIMITS as MOST } from "../../core/evidence/limits.ts";
import type { Preview } from "../../core/model/checks.ts";
import type { Picture, Shot } from "../../core/model/evidence.ts";
import { listChangedFiles } from "../../git/diff.ts";
import { type Images, isPng } from "../../git/gallery.ts";
import { touchedBy } from "../check/touches.ts";
import type { Controls, Workshop } from "../task/bench.ts";
import { runStage } from "./run-stage.ts";
import { type Sides, visitSides } from "./visit-sides.ts";

/** The images of a change as they come in, paired by caption. */
export class Album {
  readonly pictures: Picture[] = [];
  readonly images: Images = new Map();
  notes: string[] = [];

  /** The latest are kept: steps that use a new feature all fail before the change, which matters least. */
  note(text: string): void {
    this.notes = [...new Set([...this.notes, text])].slice(-MOST.notes);
  }

  add(side: keyof Sides, caption: string, bytes: Buffer): void {
    const known = this.pictures.find((picture) => picture.caption === caption);
    if (!isPng(bytes) || bytes.length > MOST.imageBytes)
      this.note(`${caption} is not a PNG file within the limit`);
    else if (!known && this.pictures.length >= MOST.pictures)
      this.note(`the views after the first ${MOST.pictures}`);
    else {
      const picture: Picture = known ?? { caption };
      if (!known) this.pictures.push(picture);
      const name = `${this.pictures.indexOf(picture) + 1}-${side}.png`;
      picture[side] = name;
      this.images.set(name, bytes);
    }
  }
}

export async function findTouchedPreviews(
  { git, config }: Workshop,
  { before, after }: Sides,
): Promise<Preview[]> {
  const changed = await listChangedFiles(git, before, after, ["--no-renames"]);
  const touches = touchedBy(changed.flatMap(pathsOf));
  return (config.previews ?? []).filter(({ paths }) => touches(paths));
}

/** Fills the album with each preview, before and after. What the app or the browser fails at is a note. */
export function capture(
  workshop: Workshop,
  { sides, previews, shots, album }: { sides: Sides; previews: Preview[]; shots: Shot[]; album: Album },
  controls: Controls,
): Promise<void> {
  return visitSides(workshop, sides, controls, async (side, worktree) => {
    for (const preview of previews) {
      const { name } = preview;
      const note = (why: string) => album.note(`${name}, ${side}: ${why}`);
      controls.onActivity(`capturing ${name}, ${side} the change`);
      const order = { preview, shots: shotsFor(preview, shots), chromium: workshop.config.chromium };
      await runStage(workshop, worktree, order, {
        signal: controls.signal,
        onEvent(event) {
          if (event.kind === "trouble") note(event.message);
          if (event.kind === "image")
            album.add(side, `${name}: ${event.caption}`, Buffer.from(event.png, "base64"));
        },
      });
      controls.signal.throwIfAborted();
    }
  });
}

function shotsFor({ name, routes = ["/"] }: Preview, shots: Shot[]): Shot[] {
  const own = shots.filter(({ preview }) => !preview || preview === name);
  return own.length > 0 ? own : routes.map((route) => ({ route }));
}
