import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Site } from "./engine.ts";

/**
 * Writes a file into a part of the scratch space that an agent could write before, and so may have left links in.
 * Whatever is in the way is removed, never followed.
 */
export function plant({ scratch }: Site, path: string, text: string): void {
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  let folder = scratch;
  for (const name of relative(scratch, dirname(path)).split(sep)) {
    folder = join(folder, name);
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    rmSync(folder, { force: true });
    mkdirSync(folder);
  }
  rmSync(path, { recursive: true, force: true });
  writeFileSync(path, text, { flag: "wx", mode: 0o600 });
}
