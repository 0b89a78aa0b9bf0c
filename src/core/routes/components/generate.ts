import type { Component } from "../../model/route.ts";
import { carve, type Piece } from "./carve.ts";
import { REST, withoutRedundantPaths } from "./ownership.ts";

/** Each component costs an agent's run. */
const MOST_GENERATED = 12;
const SMALLEST_LIMIT = 20;
const LONGEST_NAME = 36;
const TEST_FOLDER = /(?<=^|\/)(?:tests?|specs?|__tests__)\//;

/** Splits a repository by the names of its files alone. Their order does not matter. */
export function generateComponents(files: string[]): Component[] {
  const limit = Math.max(SMALLEST_LIMIT, files.length / 8);
  const groups = withTheirTests(carve(files.toSorted(), limit));
  const isScrap = (group: Piece[]) =>
    sizeOf(group) < limit / 4 && !group.some((piece) => piece.isPackage && piece.size > 0);

  while (groups.length > 1) {
    const bySize = groups.toSorted((a, b) => sizeOf(a) - sizeOf(b));
    // A package is no home for the root's stray files.
    const strays = bySize.filter((group) => isScrap(group) && group[0]?.path !== REST);
    const [smallest] = groups.length > MOST_GENERATED ? bySize : strays;
    const host = smallest && hostFor(smallest, bySize, limit);
    if (!smallest || !host) break;
    host.push(...smallest);
    groups.splice(groups.indexOf(smallest), 1);
  }
  return withoutRedundantPaths(named(groups));
}

/** `test/parser` goes with `src/parser`, so that whoever mends the one may change the other. */
function withTheirTests(pieces: Piece[]): Piece[][] {
  const isTests = ({ path }: Piece) => TEST_FOLDER.test(path);
  const lastOf = ({ path }: Piece) => path.slice(path.lastIndexOf("/") + 1);
  const groups = new Map(pieces.map((piece) => [piece, [piece]]));
  for (const tests of pieces.filter(isTests)) {
    const home = tests.path.slice(0, tests.path.search(TEST_FOLDER));
    const [code, rival] = pieces.filter(
      (piece) => !isTests(piece) && piece.path.startsWith(home) && lastOf(piece) === lastOf(tests),
    );
    if (!code || rival) continue;
    groups.get(code)?.push(tests);
    groups.delete(tests);
  }
  return [...groups.values()];
}

/** The nearest relative in the tree that has room, a parent before a sibling. Else the smallest group. */
function hostFor(guest: Piece[], bySize: Piece[][], limit: number): Piece[] | undefined {
  const others = bySize.filter((group) => group !== guest);
  const own = foldersOf(guest);
  const [nearest] = others
    .filter((group) => sizeOf(group) + sizeOf(guest) <= 1.75 * limit)
    .map((group) => {
      const folders = foldersOf(group);
      const shared = [...folders, undefined].findIndex((name, at) => name === undefined || name !== own[at]);
      return { group, shared, depth: folders.length };
    })
    .sort((a, b) => b.shared - a.shared || a.depth - b.depth);
  return nearest?.group ?? others[0];
}

/** Where a group began. */
function foldersOf([first]: Piece[]): string[] {
  return first?.path.split("/").filter((name) => name !== REST) ?? [];
}

function sizeOf(group: Piece[]): number {
  return group.reduce((total, { size }) => total + size, 0);
}

/** Each is named after the outermost of its paths around the piece that it began with. */
function named(groups: Piece[][]): Component[] {
  const taken = new Set<string>();
  return groups
    .map((group) => ({ group, paths: group.map(({ path }) => path).sort() }))
    .sort((a, b) => (a.paths.join() < b.paths.join() ? -1 : 1))
    .map(({ group, paths }) => {
      const outermost = paths.find((path) => path === REST || `${group[0]?.path}/`.startsWith(`${path}/`));
      const words = outermost?.toLowerCase().match(/[a-z0-9]+/g) ?? [];
      const plain =
        words
          .join("-")
          .slice(-LONGEST_NAME)
          .replace(/^[^a-z]+/, "") || "root";
      let name = plain;
      for (let count = 2; taken.has(name); count++) name = `${plain}-${count}`;
      taken.add(name);
      return { name, paths };
    });
}
