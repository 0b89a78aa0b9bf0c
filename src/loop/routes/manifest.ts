import { stringify } from "yaml";
import schema from "../../../schema/manifest.schema.json" with { type: "json" };
import type { Component } from "../../core/model/route.ts";
import { REST } from "../../core/routes/components/ownership.ts";
import { isManifest } from "../../core/validators.generated.js";
import { MANIFEST } from "./files.ts";
import { type Flaw, type Mistake, repeats } from "./mistake.ts";
import { readText } from "./parse-catalogue.ts";
import { type Placed, parseSettings } from "./parse-settings.ts";
import { findUnseen } from "./unseen.ts";

export interface ParsedManifest {
  /** Absent if there is a mistake. */
  components?: Component[];
  mistakes: Mistake[];
}

/** They are in the ledger while a step runs. */
const MOST_PATHS = 500;
const ODD_PATH = /^$|^!|[\\?]|\*.|\/\/|(?:^|\/)\.\.?(?:\/|$)/;

const HEADER = `# The components of the audit and swarm routes. Edit it freely: \`repo-ai audit manifest\` checks it.
# A file belongs to the longest path that holds it: a folder, a file, the start of a name and *, or . for the rest.
`;

export function renderManifest(components: Component[]): string {
  return HEADER + stringify({ components }, { lineWidth: 0 });
}

export function parseManifest(read: (file: string) => string): ParsedManifest {
  const refuse = (placed: Placed[]) => ({
    mistakes: placed.map((one) => ({ file: MANIFEST, ...one })).sort((a, b) => a.line - b.line),
  });
  const text = readText(MANIFEST, read);
  const settings = typeof text === "string" ? parseSettings(text, { fits: isManifest, schema }) : text;
  if ("problem" in settings) return refuse([settings]);
  const components = settings.value.components.map(({ name, paths }) => ({ name, paths: paths.map(plain) }));
  const flaws = [...flawsIn(components)];
  return flaws.length > 0 ? refuse(flaws.map(settings.place)) : { components, mistakes: [] };
}

/** `./src/`, `/src` and `src/**` are all `src`. */
function plain(path: string): string {
  return path && (path.replace(/(?:^|\/)\*{1,2}$|\/$/, "").replace(/^\.?\//, "") || REST);
}

function* flawsIn(components: Component[]): Generator<Flaw> {
  const count = components.flatMap(({ paths }) => paths).length;
  if (count > MOST_PATHS) {
    yield {
      path: ["components"],
      problem: `it has ${count} paths`,
      hint: `Name folders, so that ${MOST_PATHS} are enough.`,
    };
    return;
  }
  yield* repeats(["components"], "name", components);
  const owners = new Map<string, string>();
  for (const [index, { name, paths }] of components.entries()) {
    const list = ["components", index, "paths"];
    yield* findUnseen(list, paths);
    for (const [at, path] of paths.entries()) {
      const flaw = (problem: string, hint: string) => ({ path: [...list, at], problem, hint });
      if (path !== REST && ODD_PATH.test(path))
        yield flaw(
          `${JSON.stringify(path)} is not a path`,
          "Write it from the root, with forward slashes, and a * only at its end.",
        );
      if (owners.has(path))
        yield flaw(`${JSON.stringify(path)} belongs to ${owners.get(path)} already`, "Keep one of the two.");
      owners.set(path, name);
    }
  }
  if (!owners.has(REST))
    yield {
      path: ["components"],
      problem: "no component takes the remaining files",
      hint: `Add the path ${REST} to one.`,
    };
}
