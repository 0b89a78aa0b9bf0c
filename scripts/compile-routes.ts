import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Source } from "../src/loop/routes/files.ts";
import { renderMistake } from "../src/loop/routes/mistake.ts";
import { writeIfChanged } from "./write-if-changed.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The shipped roles and routes go through the users' parser here, so that no command pays for YAML. */
export async function compileRoutes(): Promise<void> {
  const target = join(ROOT, "src/core/routes/shipped.generated.js");
  const list = (folder: string) => readdirSync(join(ROOT, folder)).sort();
  const sources = [
    // The `ai-` skills are commands for people.
    ...list("skills")
      .filter((name) => !/^(ai-|\.)/.test(name))
      .map((name): Source => ({ what: "roles", name, file: `skills/${name}/SKILL.md` })),
    ...list("routes").map(
      (file): Source => ({ what: "routes", name: file.replace(/\..*/, ""), file: `routes/${file}` }),
    ),
  ];
  // It imports the validators, which have only just been written.
  const { parseCatalogue } = await import("../src/loop/routes/parse-catalogue.ts");
  const { catalogue, mistakes } = await parseCatalogue(sources, (file) =>
    readFileSync(join(ROOT, file), "utf8"),
  );
  if (mistakes.length > 0) throw new Error(mistakes.map(renderMistake).join("\n"));
  for (const role of Object.values(catalogue.roles)) role.instructions = undefined;
  writeIfChanged(target, `export const SHIPPED = ${JSON.stringify(catalogue, null, 2)};\n`);
}
