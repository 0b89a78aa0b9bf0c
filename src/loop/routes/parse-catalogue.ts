import { LoopError } from "../../core/errors.ts";
import type { Catalogue } from "../../core/model/route.ts";
import type { Source } from "./files.ts";
import type { Mistake } from "./mistake.ts";
import { parseRole } from "./parse-role.ts";
import { type KnownRoles, parseRoute } from "./parse-route.ts";
import { NAME_HINT, type Placed } from "./parse-settings.ts";

export interface Parsed {
  /** What has no mistake. */
  catalogue: Catalogue;
  mistakes: Mistake[];
}

const ENDINGS = { roles: [".md"], routes: [".yml", ".yaml"] };

/** Routes may name the roles of `base` too. */
export async function parseCatalogue(
  sources: Source[],
  read: (file: string) => string,
  base?: Catalogue,
): Promise<Parsed> {
  const catalogue: Catalogue = { roles: {}, routes: {} };
  const mistakes: Mistake[] = [];
  // A role with a mistake still exists, or each route that names it would seem to have one too.
  const roles: KnownRoles = new Map(Object.entries(base?.roles ?? {}));

  // Roles sort before routes, which name them.
  for (const source of sources.toSorted((a, b) => a.what.localeCompare(b.what))) {
    const { what, name, file } = source;
    const text = refuseName(source, sources) ?? readText(file, read);
    const parsed =
      typeof text !== "string"
        ? [text]
        : what === "roles"
          ? await parseRole(source, text)
          : parseRoute(source, text, roles);
    if (Array.isArray(parsed))
      mistakes.push(...parsed.map((placed) => ({ file, ...placed })).sort((a, b) => a.line - b.line));
    else if ("steps" in parsed) catalogue.routes[name] = parsed;
    else catalogue.roles[name] = parsed;
    if (what === "roles") roles.set(name, "tools" in parsed ? parsed : undefined);
  }
  return { catalogue, mistakes };
}

function refuseName(source: Source, sources: Source[]): Placed | undefined {
  const { what, name, file } = source;
  const refuse = (problem: string, hint: string) => ({ line: 1, problem, hint });
  if (!ENDINGS[what].some((ending) => file.replace(/^.*\/[^.]*/, "").toLowerCase() === ending))
    return refuse(
      "the file has the wrong ending",
      `Name it ${name}${ENDINGS[what][0]}, or move it elsewhere.`,
    );
  if (!/^[a-z][a-z0-9-]{0,39}$/.test(name)) return refuse("the file's name is not valid", NAME_HINT);
  const first = sources.find((other) => other.what === what && other.name === name);
  return first === source ? undefined : refuse(`${first?.file} has the same name`, "Keep one of the two.");
}

export function readText(file: string, read: (file: string) => string): string | Placed {
  try {
    const text = read(file).replace(/\r\n?/g, "\n");
    if (!text.includes("\0")) return text;
    return { line: 1, problem: "the file is not UTF-8 text", hint: "Save it as a UTF-8 text file." };
  } catch (error) {
    if (!(error instanceof LoopError)) throw error;
    return {
      line: 1,
      problem: error.message.replace(file, "the file").replace(/\.$/, ""),
      hint: error.details.hint,
    };
  }
}
