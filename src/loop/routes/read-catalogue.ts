import { lstatSync } from "node:fs";
import { join } from "node:path";
import { LoopError } from "../../core/errors.ts";
import type { Catalogue } from "../../core/model/route.ts";
import { SHIPPED } from "../../core/routes/shipped.generated.js";
import { readSettingsFile } from "../config/read-config.ts";
import { listSources, MANIFEST } from "./files.ts";
import type { ParsedManifest } from "./manifest.ts";
import { type Mistake, renderMistake } from "./mistake.ts";
import type { Parsed } from "./parse-catalogue.ts";

/** The checkout's own roles, routes and components, and every mistake in them. Without any, no parser is loaded. */
export async function inspectCatalogue(root: string): Promise<Parsed | undefined> {
  const sources = listSources(root);
  if (sources.length === 0 && !hasManifest(root)) return undefined;
  const { parseCatalogue } = await import("./parse-catalogue.ts");
  const { catalogue, mistakes } = await parseCatalogue(sources, readerIn(root), SHIPPED);
  const manifest = await inspectManifest(root);
  return {
    catalogue: { ...catalogue, components: manifest?.components },
    mistakes: [...mistakes, ...(manifest?.mistakes ?? [])],
  };
}

export async function inspectManifest(root: string): Promise<ParsedManifest | undefined> {
  return hasManifest(root) ? (await import("./manifest.ts")).parseManifest(readerIn(root)) : undefined;
}

function hasManifest(root: string): boolean {
  return lstatSync(join(root, MANIFEST), { throwIfNoEntry: false }) !== undefined;
}

function readerIn(root: string): (file: string) => string {
  return (file) => readSettingsFile(root, file, "Save it as a UTF-8 text file.");
}

/** Like the config, they come from the checkout and never from a work branch, and a mistake halts the loop. */
export async function readCatalogue(root: string): Promise<Catalogue | undefined> {
  const { catalogue, mistakes: [first, ...more] = [] } = (await inspectCatalogue(root)) ?? {};
  if (first) throw refusal(first, more.length);
  return catalogue;
}

function refusal(mistake: Mistake, others: number): LoopError {
  const rest = others > 0 ? ` \`repo-ai routes validate\` lists ${others} more.` : "";
  return new LoopError("routes-invalid", renderMistake(mistake), { hint: mistake.hint + rest, usage: true });
}
