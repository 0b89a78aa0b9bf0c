import { REST } from "./ownership.ts";

/** A path of a manifest, and how many files it holds. */
export interface Piece {
  path: string;
  size: number;
  isPackage?: boolean;
}

const PACKAGE_FILE = /^(?:package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml)$/;
/** Packages in these are samples or other people's. */
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|third_party|fixtures|__fixtures__|testdata|examples?)\//;
/** A manifest could not name it. */
const UNNAMEABLE = /[*?\\\p{C}“”‘’]|(?! )\p{Z}|^[ !]| $/u;

/** Cuts a tree into pieces of at most about `limit` files: along packages, then folders, then first letters. */
export function carve(files: string[], limit: number): Piece[] {
  const least = Math.max(2, limit / 20);
  const packages = new Set(
    files
      .filter((file) => PACKAGE_FILE.test(file.slice(file.lastIndexOf("/") + 1)) && !NOT_OURS.test(file))
      .map((file) => file.slice(0, file.lastIndexOf("/") + 1)),
  );
  const abovePackages = new Set([...packages].flatMap(foldersAbove));

  function carveFolder(folder: string, inside: string[]): Piece[] {
    const piece = { path: folder.slice(0, -1) || REST, isPackage: packages.has(folder) };
    const isLarge = inside.length > limit;
    const children = groupBy(inside, (file) => file.slice(0, file.indexOf("/", folder.length) + 1));
    const apart = [...children].filter(([child, { length }]) => {
      if (child === "" || UNNAMEABLE.test(child.slice(0, -1))) return false;
      const holdsPackage = packages.has(child) || abovePackages.has(child);
      return length >= least && (holdsPackage || isLarge);
    });
    for (const [child] of apart) children.delete(child);
    const { pieces, size } = carveNames(folder, [...children.values()].flat());
    return [{ ...piece, size }, ...pieces, ...apart.flatMap(([child, own]) => carveFolder(child, own))];
  }

  /** For a flat folder. `size` counts the files that no piece takes. */
  function carveNames(prefix: string, inside: string[]): { pieces: Piece[]; size: number } {
    if (inside.length <= 2 * limit) return { pieces: [], size: inside.length };
    const groups = [...groupBy(inside, (file) => /^./u.exec(file.slice(prefix.length))?.[0] ?? "/")].filter(
      ([letter, { length }]) => letter !== "/" && !UNNAMEABLE.test(letter) && length >= least,
    );
    const pieces = groups.flatMap(([letter, own]) => {
      const { pieces, size } = carveNames(prefix + letter, own);
      return [{ path: `${prefix}${letter}*`, size }, ...pieces];
    });
    return { pieces, size: groups.reduce((left, [, own]) => left - own.length, inside.length) };
  }

  return carveFolder("", files).filter(({ path, size }) => size > 0 || path === REST);
}

/** `a/b/` has `a/` above it. */
function foldersAbove(folder: string): string[] {
  return [...folder.slice(0, -1).matchAll(/\//g)].map(({ index }) => folder.slice(0, index + 1));
}

function groupBy(files: string[], keyOf: (file: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const file of files) {
    const key = keyOf(file);
    const group = groups.get(key) ?? [];
    group.push(file);
    groups.set(key, group);
  }
  return groups;
}
