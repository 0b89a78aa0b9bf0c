import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { LoopError } from "../../core/errors.ts";
import { generateComponents } from "../../core/routes/components/generate.ts";
import { divide, outsideOf, REST } from "../../core/routes/components/ownership.ts";
import { writeAtomically } from "../../git/files.ts";
import { listTrackedFiles } from "../../git/tracked-files.ts";
import type { Project } from "../project.ts";
import { MANIFEST } from "./files.ts";
import { renderManifest } from "./manifest.ts";
import { inspectManifest } from "./read-catalogue.ts";

/** Never over a person's edits, unless forced. */
export async function writeManifest({ checkout, env }: Project, force: boolean): Promise<void> {
  const files = await listTrackedFiles(checkout, env);
  const components = generateComponents(files.filter((file) => file !== MANIFEST));
  const existing = await inspectManifest(checkout.root);
  if (isDeepStrictEqual(existing?.components, components)) return;
  if (existing && !force)
    throw new LoopError("manifest-exists", `${MANIFEST} exists, and differs from what would be generated.`, {
      hint: "Edit it, or add --force to replace it.",
      usage: true,
    });
  await writeAtomically(join(checkout.root, MANIFEST), renderManifest(components));
}

/** Each component with the number of its files, and with its paths that hold none. */
export async function surveyComponents({ checkout, env }: Project) {
  const manifest = await inspectManifest(checkout.root);
  if (!manifest)
    throw new LoopError("no-manifest", `There is no ${MANIFEST}.`, {
      hint: "Run `repo-ai audit manifest --generate`, and commit the file.",
      usage: true,
    });
  const shares = divide(manifest.components ?? [], await listTrackedFiles(checkout, env));
  const components = shares.map(({ name, paths, files }) => ({
    name,
    paths,
    files: files.length,
    emptyPaths: paths.filter(
      (path) => path !== REST && outsideOf({ paths: [path], except: [] }, files).length === files.length,
    ),
  }));
  return { file: MANIFEST, valid: manifest.mistakes.length === 0, components, mistakes: manifest.mistakes };
}
