import type { Preview } from "../../core/model/checks.ts";
import type { Shot } from "../../core/model/evidence.ts";

/** What the stage, a program inside the sandbox, reads on stdin. It starts the app, then serves or captures it. */
export type StageOrder = { preview: Preview } & (
  | { tunnelPort: number }
  | { shots: Shot[]; chromium?: string }
);

/** One line of its stdout. The app's own code runs beside it and could write these, so none is trusted. */
export type StageEvent =
  | { kind: "serving" }
  /** `png` is base64. */
  | { kind: "image"; caption: string; png: string }
  | { kind: "trouble"; message: string };

export type Tell = (event: StageEvent) => void;
