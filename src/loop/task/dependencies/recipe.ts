import { isLockFile } from "../../../core/change/paths.ts";
import type { Sha } from "../../../core/model/basics.ts";
import { parseState } from "../../../git/files.ts";
import type { Git } from "../../../git/git.ts";
import { hashText } from "../../../git/hash-text.ts";
import { listFiles, readObjects, type TreeEntry } from "../../../git/objects.ts";

export interface Recipe {
  command: string;
  /** Differs whenever the command, the platform or a file that decides the dependencies does. */
  key: string;
}

/** The first entry whose files are all in a project's folder applies. */
type Installers = [files: string[], command: string][];

const NODE: Installers = [
  [["pnpm-lock.yaml"], "pnpm install --frozen-lockfile"],
  [["yarn.lock", ".yarnrc.yml"], "yarn install --immutable"],
  [["yarn.lock"], "yarn install --frozen-lockfile"],
  [["bun.lock"], "bun install --frozen-lockfile"],
  [["bun.lockb"], "bun install --frozen-lockfile"],
  [["package-lock.json"], "npm ci --no-audit --no-fund"],
  [["npm-shrinkwrap.json"], "npm ci --no-audit --no-fund"],
];

const PYTHON: Installers = [
  [["uv.lock"], "uv sync --frozen"],
  [["poetry.lock"], "poetry install --no-interaction"],
  [["Pipfile.lock"], "pipenv sync --dev"],
];

const OTHERS: Installers[] = [
  [[["Cargo.lock"], "cargo fetch --locked"]],
  [[["go.sum"], "go mod download"]],
  [[["Gemfile.lock"], "bundle config set --local path vendor/bundle && bundle install"]],
  [[["composer.lock"], "composer install --no-interaction"]],
];

const INSTALLER_FILES = new Set([NODE, PYTHON, ...OTHERS].flat().flatMap(([names]) => names));
const NO_PROJECT =
  /(^|\/)(\.[^/]+|(__)?(fixtures?|tests?)(__)?|testdata|e2e|examples?|samples?|demos?|templates?|docs?|bench(marks?)?|vendor|third[-_]party|node_modules)\//i;

const NODE_WITHOUT_LOCK = new Map([
  ["npm", "npm install --no-package-lock --no-audit --no-fund"],
  ["pnpm", "pnpm install --no-lockfile"],
  ["yarn", "yarn install"],
  ["bun", "bun install --no-save"],
]);
const DEPENDENCY_KEYS = ["dependencies", "devDependencies", "optionalDependencies", "workspaces"];
const REQUIREMENTS = /^((dev|test)[-_])?requirements([-_](dev|tests?))?\.txt$/;

const MANIFEST =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|pyproject\.toml|setup\.(py|cfg)|Pipfile|[\w-]*requirements[\w-]*\.txt|Cargo\.toml|go\.mod|Gemfile|composer\.json|pom\.xml|Makefile|[^/]+\.(patch|prisma|gemspec|gradle(\.kts)?))$/;

export async function readRecipe(
  git: Git,
  configured: string | undefined,
  treeish: Sha,
): Promise<Recipe | undefined> {
  const files = await listFiles(git, treeish);
  const manifest = files.find(({ path }) => path === "package.json");
  const isNeeded = manifest && configured === undefined && !choose(NODE, files);
  const packageJson = isNeeded ? (await readObjects(git, [manifest.blob])).get(manifest.blob) : undefined;
  return findRecipe(configured, files, packageJson);
}

/** Undefined when there is nothing to install. The text of `packageJson` matters only without a lock file. */
export function findRecipe(
  configured: string | undefined,
  files: TreeEntry[],
  packageJson?: string,
): Recipe | undefined {
  const command = configured ?? inferCommand(files, packageJson);
  if (!command.trim()) return undefined;
  const named = new Set(command.split(/[\s;&|<>"'=]+/).map((word) => word.replace(/^\.\//, "")));
  const inputs = files.filter(({ path }) => isLockFile(path) || MANIFEST.test(path) || named.has(path));
  const platform = [process.platform, process.arch, process.versions.modules];
  return { command, key: hashText(JSON.stringify([command, platform, inputs])) };
}

function inferCommand(files: TreeEntry[], packageJson: string | undefined): string {
  const nested = listNestedProjects(files);
  const commands = [
    choose(NODE, files) ?? inferFromPackageJson(files, packageJson) ?? chooseBelow(NODE, nested),
    choose(PYTHON, files) ?? inferFromRequirements(files) ?? chooseBelow(PYTHON, nested),
    ...OTHERS.map((installers) => choose(installers, files) ?? chooseBelow(installers, nested)),
  ];
  return commands.filter(Boolean).join(" && ");
}

/** The files of each folder that may be one of a monorepo's projects, by their names in it. */
function listNestedProjects(files: TreeEntry[]): Map<string, TreeEntry[]> {
  const projects = new Map<string, TreeEntry[]>();
  for (const file of files) {
    const [, folder, path] = /^((?:[^/]+\/){1,3})([^/]+)$/.exec(file.path) ?? [];
    if (!folder || !path || !INSTALLER_FILES.has(path) || NO_PROJECT.test(folder)) continue;
    projects.set(folder, [...(projects.get(folder) ?? []), { ...file, path }]);
  }
  return projects;
}

function chooseBelow(installers: Installers, projects: Map<string, TreeEntry[]>): string {
  const commands = [...projects].flatMap(([folder, files]) => {
    const command = choose(installers, files);
    return command ? `(cd './${folder.replaceAll("'", "'\\''")}' && ${command})` : [];
  });
  return commands.join(" && ");
}

function choose(installers: Installers, files: TreeEntry[]): string | undefined {
  return installers.find(([names]) => names.every((name) => has(files, name)))?.[1];
}

function inferFromPackageJson(files: TreeEntry[], text: string | undefined): string | undefined {
  if (has(files, "pnpm-workspace.yaml")) return NODE_WITHOUT_LOCK.get("pnpm");
  const manifest = parseState<Record<string, unknown>>(text) ?? {};
  if (!DEPENDENCY_KEYS.some((key) => Object.keys(manifest[key] ?? {}).length > 0)) return undefined;
  const [manager = ""] = String(manifest.packageManager).split("@");
  return NODE_WITHOUT_LOCK.get(manager) ?? NODE_WITHOUT_LOCK.get("npm");
}

function inferFromRequirements(files: TreeEntry[]): string | undefined {
  const lists = files.filter(({ path }) => REQUIREMENTS.test(path)).map(({ path }) => `-r ${path}`);
  if (lists.length === 0) return undefined;
  return `python3 -m venv .venv && .venv/bin/python -m pip install --disable-pip-version-check ${lists.join(" ")}`;
}

function has(files: TreeEntry[], name: string): boolean {
  return files.some(({ path }) => path === name);
}
