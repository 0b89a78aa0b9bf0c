import type { Component } from "../../model/route.ts";
import { carve, type Piece } from "./carve.ts";
import { REST } from "./ownership.ts";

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
  return named(groups);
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

/** The nearest group in the tree that has room, else the smallest. */
function hostFor(guest: Piece[], bySize: Piece[][], limit: number): Piece[] | undefined {
  const others = bySize.filter((group) => group !== guest);
  const nearness = (group: Piece[]) => sharedFolders([...group.slice(0, 1), ...guest.slice(0, 1)]).length;
  const roomy = others.filter((group) => sizeOf(group) + sizeOf(guest) <= 1.25 * limit);
  return roomy.sort((a, b) => nearness(b) - nearness(a))[0] ?? others[0];
}

function sizeOf(group: Piece[]): number {
  return group.reduce((total, { size }) => total + size, 0);
}

function sharedFolders(pieces: Piece[]): string[] {
  const [first = [], ...others] = pieces.map(({ path }) => path.split("/"));
  const differs = first.findIndex((name, at) => others.some((other) => other[at] !== name));
  return differs < 0 ? first : first.slice(0, differs);
}

/** Each is named after its largest piece. */
function named(groups: Piece[][]): Component[] {
  const taken = new Set<string>();
  return groups
    .map((group) => ({ group, paths: group.map(({ path }) => path).sort() }))
    .sort((a, b) => (a.paths.join() < b.paths.join() ? -1 : 1))
    .map(({ group, paths }) => {
      const [largest] = group.toSorted((a, b) => b.size - a.size);
      const words = largest?.path.toLowerCase().match(/[a-z0-9]+/g) ?? [];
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
