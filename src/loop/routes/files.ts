import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Role } from "../../core/model/basics.ts";
import type { Listing } from "../../core/model/route.ts";

export interface Source {
  what: Listing;
  name: string;
  /** From the checkout's root, or from the package's for one that is shipped. */
  file: string;
}

export const MANIFEST = ".repo-ai/components.yml";

/** What editors, merges and file managers leave beside the real files. */
const LITTER = /^[.#]|^readme\b|^(thumbs\.db|desktop\.ini)$|(~|\.(bak|orig|swp))$/i;

/** The repository's own roles and routes. A file with the wrong ending is listed, so that it is not passed over. */
export function listSources(root: string): Source[] {
  return (["roles", "routes"] as const).flatMap((what) => {
    const folder = `.repo-ai/${what}`;
    return (existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [])
      .filter((file) => !LITTER.test(file))
      .sort()
      .map((file) => ({ what, name: file.replace(/\..*/, ""), file: `${folder}/${file}` }));
  });
}

export function ownRoles(root: string): Role[] {
  return listSources(root).flatMap(({ what, name }) => (what === "roles" ? name : []));
}
