import fc from "fast-check";
import { expect, test } from "vitest";
import { generateComponents } from "../../src/core/routes/components/generate.ts";
import { divide, outsideOf, scopeOf } from "../../src/core/routes/components/ownership.ts";
import { parseManifest, renderManifest } from "../../src/loop/routes/manifest.ts";

const many = (count, name) => Array.from({ length: count }, (_, at) => name(at));
const under = (folder, count, ...more) =>
  [...many(count, (at) => `f${at}.x`), ...more].map((file) => `${folder}/${file}`);
const split = (files) =>
  Object.fromEntries(generateComponents(files).map(({ name, paths }) => [name, paths]));
const sizes = (files) => divide(generateComponents(files), files).map((share) => share.files.length);

test.each([
  ["a Node monorepo", "packages", "package.json"],
  ["a Rust workspace", "crates", "Cargo.toml"],
  ["Go modules", "services", "go.mod"],
])("%s is split into its packages", (_, folder, file) => {
  const files = [file, "README.md", ...under(`${folder}/one`, 3, file), ...under(`${folder}/two`, 12, file)];
  expect(split(files)).toEqual({
    root: ["."],
    [`${folder}-one`]: [`${folder}/one`],
    [`${folder}-two`]: [`${folder}/two`],
  });
});

test("a Python package is split into its subpackages, each with its tests", () => {
  const files = [
    "pyproject.toml",
    ...["api", "db"].flatMap((name) => [...under(`src/app/${name}`, 15), ...under(`tests/${name}`, 12)]),
  ];
  expect(split(files)).toEqual({
    root: ["."],
    "src-app-api": ["src/app/api", "tests/api"],
    "src-app-db": ["src/app/db", "tests/db"],
  });
});

test("a small or empty repository is one component", () => {
  expect([split([]), split(["a.c", "src/b.c", "src/c.c"])]).toEqual([{ root: ["."] }, { root: ["."] }]);
});

test.each([
  ["one flat folder", (at) => `file${at}.c`],
  ["5,000 packages", (at) => `packages/p${at % 5000}/${at < 5000 ? "package.json" : at}`],
  ["a deep tree", (at) => `src/main/java/${[...`${at}`].join("/")}.java`],
])("50,000 files in %s are shared evenly", (_, name) => {
  const files = many(50_000, name);
  expect(Math.max(...sizes(files))).toBeLessThan(files.length / 4);
  expect(parseManifest(() => renderManifest(generateComponents(files))).mistakes).toEqual([]);
});

test("whatever the names and their order, the manifest reads back, and each file has exactly one owner", () => {
  const name = fc.constantFrom(
    "a",
    "ab",
    "a*",
    "test",
    "1",
    "null",
    "é",
    "😀",
    " x",
    "x\n",
    "#1",
    "[id]",
    ".a",
    "..a",
    "go.mod",
  );
  const files = fc.uniqueArray(
    fc.array(name, { minLength: 1, maxLength: 4 }).map((parts) => parts.join("/")),
    { maxLength: 400, size: "max" },
  );
  fc.assert(
    fc.property(files, (files) => {
      const components = generateComponents(files);
      expect(generateComponents(files.toReversed())).toEqual(components);
      expect(parseManifest(() => renderManifest(components))).toEqual({ components, mistakes: [] });
      const shares = divide(components, files);
      expect(shares.flatMap((share) => share.files).sort()).toEqual(files.toSorted());
      for (const [at, component] of components.entries()) {
        const outside = new Set(outsideOf(scopeOf(component, components), files));
        expect(files.filter((file) => !outside.has(file))).toEqual(shares[at].files);
      }
    }),
    { seed: 8, numRuns: 60 },
  );
});

test.each([
  ["  - { name: a, paths: [src] }", 1, "no component takes the remaining files"],
  ["  - { name: a, paths: [., src] }\n  - { name: b, paths: [./src/**] }", 3, '"src" belongs to a already'],
  ["  - { name: a, paths: [.] }\n  - { name: a, paths: [src] }", 3, "the name a is used twice"],
  ["  - name: a\n    paths:\n      - .\n      - src/*.ts", 5, '"src/*.ts" is not a path'],
  ["  - { name: a, paths: [., ../x] }", 2, '"../x" is not a path'],
  ["  - { name: A b, paths: [.] }", 2, '"name" is not a valid name'],
])("a mistake in the manifest has its line: %j", (body, line, problem) => {
  expect(parseManifest(() => `components:\n${body}\n`)).toMatchObject({ mistakes: [{ line, problem }] });
});
