import { mkdtemp, readdir, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { EVIDENCE_LIMITS } from "../../core/evidence/limits.ts";
import type { Shot } from "../../core/model/evidence.ts";
import { runShell } from "./app.ts";
import type { Tell } from "./order.ts";

/** Each PNG file that the command writes is a view, named as the file is. */
export async function captureByCommand(
  command: string,
  { url, shots }: { url?: string; shots: Shot[] },
  tell: Tell,
): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "shots-"));
  try {
    const env = { SHOT_DIR: folder, SHOTS: JSON.stringify(shots), PREVIEW_URL: url };
    const { code, error } = await runShell(command, env);
    if (code !== 0) throw error;
    const names = (await readdir(folder)).filter((name) => name.endsWith(".png")).toSorted();
    if (names.length === 0) throw new Error("the command wrote no PNG file into $SHOT_DIR");
    for (const name of names) {
      const [file, caption] = [join(folder, name), basename(name, ".png")];
      if ((await stat(file)).size > EVIDENCE_LIMITS.imageBytes)
        tell({ kind: "trouble", message: `${name} is too large` });
      else tell({ kind: "image", caption, png: await readFile(file, "base64") });
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
