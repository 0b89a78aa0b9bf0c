import { execSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Nine tenths of node_modules. A package that is not named here is installed, so a new one breaks nothing. */
const NOT_FOR_THE_BUILD = [
  "@actions/expressions",
  "@biomejs/biome",
  "@octokit/fixtures",
  "@octokit/graphql-schema",
  "@octokit/openapi",
  "axe-core",
  "fast-check",
  "nock",
  "publint",
  "ts-json-schema-generator",
  "typescript",
  "vitest",
];

/**
 * Installs what the build needs into the working folder, at the lock file's versions. npm cannot leave out
 * single packages, so it is given a shorter manifest in a folder of its own.
 */
export function installBuildTools() {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of NOT_FOR_THE_BUILD) delete manifest.devDependencies[name];
  const folder = mkdtempSync(".build-tools-");
  try {
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
    copyFileSync("package-lock.json", join(folder, "package-lock.json"));
    // Under `npm install --global`, that setting is inherited.
    execSync(
      "npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts --no-audit --no-fund",
      { cwd: folder, stdio: ["ignore", process.stderr, process.stderr] },
    );
    rmSync("node_modules", { recursive: true, force: true });
    renameSync(join(folder, "node_modules"), "node_modules");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
