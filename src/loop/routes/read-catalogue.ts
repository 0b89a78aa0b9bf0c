import { LoopError } from "../../core/errors.ts";
import type { Catalogue } from "../../core/model/route.ts";
import { SHIPPED } from "../../core/routes/shipped.generated.js";
import { readSettingsFile } from "../config/read-config.ts";
import { listSources } from "./files.ts";
import { type Mistake, renderMistake } from "./mistake.ts";
import type { Parsed } from "./parse-catalogue.ts";

/** The checkout's own roles and routes, and every mistake in them. Without any, no parser is loaded. */
export async function inspectCatalogue(root: string): Promise<Parsed | undefined> {
  const sources = listSources(root);
  if (sources.length === 0) return undefined;
  const { parseCatalogue } = await import("./parse-catalogue.ts");
  return parseCatalogue(
    sources,
    (file) => readSettingsFile(root, file, "Save it as a UTF-8 text file."),
    SHIPPED,
  );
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
